from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from labeling.intake import uploads
from labeling.intake.forms import COLUMN_ROLES, ENCODINGS, choices_from
from labeling.intake.preview import Preview, preview_of
from labeling.intake.tasks import start_import, start_undo, undo_import
from labeling.models import Import, Member, Role
from labeling.reading.choices import Choices
from labeling.reading.delimited import SEPARATORS
from labeling.studies.scheme import Scheme
from labeling.web.access import FORM, POST, for_members
from labeling.web.paging import page_of


@for_members(Role.MANAGER, FORM)
def import_list(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    if request.method == "POST":
        return redirect("import", study.slug, uploads.receive(member, request.FILES.getlist("file")).pk)
    page = page_of(request, study.imports.defer("made", "choices"))
    undoing = study.jobs.filter(kind=undo_import.name).order_by("pk").last()
    return render(request, "intake/list.html", {"page": page, "undoing": undoing})


@for_members(Role.MANAGER, FORM)
def import_page(request: HttpRequest, member: Member, import_id: int) -> HttpResponse:
    """The preview until the import starts, then its progress, then its report."""
    source = get_object_or_404(member.study.imports.select_related("job"), pk=import_id)
    if source.state not in uploads.WAITING:
        left_out = page_of(request, source.left_out.all(), newest_first=False)
        return render(request, "intake/report.html", {"source": source, "page": left_out})

    choices = choices_from(request.POST) if request.POST else Choices(**source.choices)
    preview = preview_of(source, choices)
    if "start" in request.POST and preview.is_ready:
        start_import(source, member, choices)
        return redirect("import", member.study.slug, source.pk)
    context = _preview_context(source, preview, choices) | {"more_codes": request.POST.get("more_codes", "")}
    fragment = "#reading" if "HX-Request" in request.headers else ""
    return render(request, f"intake/preview.html{fragment}", context)


def _preview_context(source: Import, preview: Preview, choices: Choices) -> dict[str, Any]:
    roles = preview.files[0].roles if preview.files else None
    return {
        "source": source,
        "preview": preview,
        "choices": choices,
        "scheme": Scheme(source.study),
        "table": preview.files[0].table if preview.files else None,
        "label_columns": preview.label_columns,
        "gold_columns": {*preview.gold_columns, *choices.gold},
        "column_roles": [
            {"name": name, "title": title, "chosen": getattr(choices, name), "found": getattr(roles, name, "")}
            for name, title in COLUMN_ROLES.items()
        ],
        "encodings": ENCODINGS,
        "separators": SEPARATORS,
    }


@for_members(Role.MANAGER, POST)
def remove_import(request: HttpRequest, member: Member, import_id: int) -> HttpResponse:
    source = get_object_or_404(member.study.imports, pk=import_id)
    if source.state in uploads.WAITING:
        uploads.discard(source)
    else:
        start_undo(source, member)
    return redirect("imports", member.study.slug)
