from collections.abc import Iterable

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from labeling.entities import tasks
from labeling.entities.catalogue import Entry, add_entities, describe, edit_entity
from labeling.entities.changes import ACTIONS, request_change
from labeling.entities.forms import EntityForm, NewEntityForm, RecipeForm
from labeling.entities.lists import read_upload
from labeling.entities.spelling import fold
from labeling.entities.targets import count_targets
from labeling.errors import Refusal
from labeling.jobs.kinds import JobKind
from labeling.models import Entity, Job, Member, Role, Study
from labeling.web.access import FORM, POST, for_members
from labeling.web.forms import cleaned, showing_refusals

PAGE_SIZE = 100


def latest_job(study: Study, *kinds: JobKind) -> Job | None:
    return study.jobs.filter(kind__in=[kind.name for kind in kinds]).order_by("pk").last()


def ticked_ids(request: HttpRequest) -> list[int]:
    return [int(value) for value in request.POST.getlist("ids") if value.isdecimal() and len(value) < 19]


def concepts_of(study: Study) -> list[str]:
    concepts = Entity.objects.listed(study).exclude(concept="").values_list("concept", flat=True)
    return sorted(concepts.distinct())


@for_members(Role.MANAGER, FORM)
def entity_list(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    form = NewEntityForm(request.POST or None)
    if form.is_valid():
        with showing_refusals(form):
            return _add(request, member, [form.entry()])
    entities = Entity.objects.listed(study).order_by(Lower("name"), "pk")
    query = request.GET.get("q", "").strip()
    page = Paginator(_fitting(entities, query) if query else entities, PAGE_SIZE).get_page(request.GET.get("page"))
    counts = count_targets(study, list(page))
    context = {
        "form": form,
        "page": page,
        "query": query,
        "rows": [(entity, counts[entity.pk]) for entity in page],
        "concepts": concepts_of(study),
        "job": latest_job(study, tasks.match, tasks.change),
    }
    return render(request, "entities/list.html", context)


def _fitting(entities: Iterable[Entity], query: str) -> list[Entity]:
    """Not in SQL: SQLite knows the case of ASCII letters only, and stores the aliases' other letters as escapes."""
    wanted = fold(query)
    return [one for one in entities if wanted == fold(one.concept) or any(wanted in fold(name) for name in one.names)]


@for_members(Role.MANAGER, POST)
def upload(request: HttpRequest, member: Member) -> HttpResponse:
    files = request.FILES.getlist("file")
    if not files:
        raise Refusal("Choose a file with the columns entity, concept and aliases.")
    return _add(request, member, read_upload(files[0]))


def _add(request: HttpRequest, member: Member, entries: list[Entry]) -> HttpResponse:
    messages.success(request, f"Listed {describe(add_entities(member.study, entries, member))}.")
    tasks.match.enqueue(member.study, member)
    return redirect("entities", member.study.slug)


@for_members(Role.MANAGER, POST)
def change(request: HttpRequest, member: Member) -> HttpResponse:
    action = request.POST.get("action", "")
    if action not in ACTIONS:
        raise Refusal(f"Choose one of: {', '.join(ACTIONS)}.")
    request_change(member, action, ticked_ids(request), request.POST.get("into", "").strip())
    return redirect("entities", member.study.slug)


@for_members(Role.MANAGER, FORM)
def edit(request: HttpRequest, member: Member, entity_id: int) -> HttpResponse:
    study = member.study
    entity = get_object_or_404(Entity.objects.listed(study), pk=entity_id)
    lines = {"aliases": "\n".join(entity.aliases), "case_sensitive": "\n".join(entity.case_sensitive)}
    initial = {"name": entity.name, "concept": entity.concept, "matched": entity.matched, **lines}
    form = EntityForm(request.POST or None, initial=initial)
    if form.is_valid():
        with showing_refusals(form):
            entry = form.entry()
            if "case_sensitive" not in form.changed_data:
                entry.case_sensitive = None
            edit_entity(entity, entry, form.cleaned_data["matched"], member)
            tasks.match.enqueue(study, member)
            return redirect("entities", study.slug)
    return render(
        request, "entities/edit.html", {"form": form, "name": initial["name"], "concepts": concepts_of(study)}
    )


@for_members(Role.MANAGER, FORM)
def draw(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    if request.method == "POST":
        if "clear" in request.POST:
            tasks.undraw.enqueue(study, member)
        else:
            kind = tasks.draw if "draw" in request.POST else tasks.preview_draw
            kind.enqueue(study, member, **cleaned(RecipeForm(request.POST)))
        return redirect("draw", study.slug)
    job = latest_job(study, tasks.preview_draw, tasks.draw, tasks.undraw)
    preview = job.result if job and job.kind == tasks.preview_draw.name else None
    form = RecipeForm(initial=(job and job.params) or (study.draw or {}).get("recipe"))
    return render(request, "entities/draw.html", {"form": form, "job": job, "preview": preview})
