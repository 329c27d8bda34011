from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse

from labeling.gold import downloads, statistics, tasks
from labeling.gold.export import stored
from labeling.gold.export.options import Options
from labeling.gold.export.tables import Row
from labeling.gold.forms import ExportForm, ReleaseForm, RuleForm
from labeling.gold.releases.making import delete_release
from labeling.gold.rules import MEANINGS, Outcome, Rule
from labeling.intake.pseudonyms import pseudonym_of
from labeling.models import Job, Member, Question, Release, Role, Study
from labeling.web.access import FORM, POST, for_members
from labeling.web.forms import cleaned, showing_refusals
from labeling.web.paging import page_of

ENTITIES_SHOWN, PSEUDONYMS_SHOWN = 100, 200


@for_members(Role.MANAGER, FORM)
def gold(request: HttpRequest, member: Member) -> HttpResponseBase:
    study, form = member.study, ExportForm(request.POST or None)
    if form.is_valid():
        with showing_refusals(form):
            answer = downloads.download_or_job(member, Options(**form.cleaned_data))
            return redirect("gold", study.slug) if isinstance(answer, Job) else answer
    preview, preview_job = tasks.current_preview(member)
    export_job = downloads.exports_of(member).order_by("pk").last()
    context = {
        "form": form,
        "preview_job": preview_job,
        "export_job": export_job,
        "export_is_ready": export_job and stored.is_ready(export_job),
        "has_open_questions": _has_open_questions(member),
        "pseudonyms": [(one, pseudonym_of(one)) for one in study.members.order_by("pk")[:PSEUDONYMS_SHOWN]],
    }
    return render(request, "gold/export.html", context | (_shown(study, preview) if preview else {}))


def _shown(study: Study, preview: Row) -> Row:
    rules = []
    for counts in preview["rules"]:
        totals = {outcome: counts["tweets"][outcome] + counts["targets"][outcome] for outcome in counts["tweets"]}
        kept = totals[Outcome.DECISION] + totals[Outcome.VOTES]
        rules.append(counts | totals | {"kept": kept, "meaning": MEANINGS[counts["rule"]]})
    labels = {label.name: label for label in study.labels.all()}
    by_label = {
        level: [row | {"chip": labels.get(row["label"])} for row in _in_use(preview["labels"][level])]
        for level in ("tweets", "targets")
    }
    entities = _in_use(preview["entities"])
    return {"rules": rules, "by_label": by_label, "entities": entities[:ENTITIES_SHOWN], "entity_count": len(entities)}


def _in_use(rows: list[Row]) -> list[Row]:
    return [row for row in rows if any(rule["kept"] or rule["dropped"] for rule in row["rules"])]


def _has_open_questions(member: Member) -> bool:
    return member.is_labelling and member.study.questions.filter(state=Question.State.OPEN).exists()


@for_members(Role.MANAGER)
def export_file(request: HttpRequest, member: Member, job_id: int) -> HttpResponseBase:
    return downloads.download_export(member, job_id)


@for_members(Role.MANAGER, FORM)
def releases(request: HttpRequest, member: Member) -> HttpResponse:
    study, form = member.study, ReleaseForm(request.POST or None)
    if form.is_valid():
        with showing_refusals(form):
            tasks.start_release(member, **form.cleaned_data)
            return redirect("releases", study.slug)
    context = {
        "form": form,
        "job": study.jobs.filter(kind=tasks.release_job.name).order_by("pk").last(),
        "page": page_of(request, Release.objects.kept().filter(study=study)),
        "has_open_questions": _has_open_questions(member),
    }
    return render(request, "gold/releases.html", context)


@for_members(Role.MANAGER, POST)
def release_file(request: HttpRequest, member: Member, number: int) -> HttpResponseBase:
    """A POST, since it reveals votes to the member."""
    return downloads.download_release(member, number)


@for_members(Role.MANAGER, POST)
def remove_release(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    delete_release(downloads.release_or_404(member, number), member)
    messages.success(request, f"Release {number} is deleted. Copies that were downloaded are beyond Goldfinch's reach.")
    return redirect("releases", member.study.slug)


@for_members(Role.MANAGER, FORM)
def dataset_statistics(request: HttpRequest, member: Member) -> HttpResponse:
    rule = Rule(cleaned(RuleForm({"rule": request.GET.get("rule", Rule.UNANIMOUS)}))["rule"])
    if request.method == "POST":
        tasks.start_statistics(member, rule)
        return redirect(f"{reverse('statistics', args=[member.study.slug])}?{request.GET.urlencode()}")
    context = statistics.side_by_side(member, rule, request.GET.getlist("study"))
    stale = [row["slug"] for row in context["studies"] if not row["current"]]
    jobs = Job.objects.filter(study__slug__in=stale, kind=tasks.statistics_job.name).select_related("study")
    context |= {
        "form": RuleForm(initial={"rule": rule}),
        "is_stale": bool(stale),
        "job": jobs.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING]).order_by("pk").first()
        or jobs.order_by("pk").last(),
    }
    return render(request, "gold/statistics.html", context)
