from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from labeling.entities import tasks
from labeling.entities.catalogue import describe
from labeling.entities.forms import DiscoveryForm
from labeling.entities.proposals import accept_proposals, edit_proposal, examples_of, merge_proposals, set_rejected
from labeling.entities.views import concepts_of, latest_job, ticked_ids
from labeling.errors import Refusal
from labeling.models import Member, Role
from labeling.web.access import FORM, POST, for_members

# Each row is three form fields, and Django takes 1,000.
SHOWN = 200


@for_members(Role.MANAGER, FORM)
def discover(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    form = DiscoveryForm(request.POST or None)
    if form.is_valid():
        tasks.discover.enqueue(study, member, **form.cleaned_data)
        return redirect("discover", study.slug)
    rejected = "rejected" in request.GET
    proposals = list(study.proposals.filter(rejected=rejected).order_by("-count", "pk")[:SHOWN])
    examples = examples_of(proposals)
    context = {
        "form": form,
        "job": latest_job(study, tasks.discover),
        "rows": [(proposal, examples[proposal.pk]) for proposal in proposals],
        "rejected": rejected,
        "total": study.proposals.filter(rejected=rejected).count(),
        "rejected_count": study.proposals.filter(rejected=True).count(),
        "concepts": concepts_of(study),
    }
    return render(request, "entities/discover.html", context)


@for_members(Role.MANAGER, POST)
def decide(request: HttpRequest, member: Member) -> HttpResponse:
    """Whichever button was pressed, the names and concepts typed into the table are saved."""
    study, given = member.study, request.POST
    for proposal in study.proposals.filter(rejected=False):
        edit_proposal(
            proposal,
            given.get(f"name{proposal.pk}", proposal.name),
            given.get(f"concept{proposal.pk}", proposal.concept),
        )
    ticked = list(study.proposals.filter(pk__in=ticked_ids(request)).order_by("pk"))
    action = given.get("action")
    if action != "save" and not ticked:
        raise Refusal("Tick one or more proposals first.")
    if action == "accept":
        messages.success(request, f"Listed {describe(accept_proposals(study, ticked, member))}.")
        tasks.match.enqueue(study, member)
    elif action == "merge":
        messages.success(request, f'Merged into "{merge_proposals(ticked).name}".')
    elif action in ("reject", "restore"):
        set_rejected(ticked, action == "reject")
    return redirect("discover", study.slug)
