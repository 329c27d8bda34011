from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from labeling.compare.charts import CHARTS
from labeling.compare.forms import ComparisonForm
from labeling.compare.held_out import read_uploads
from labeling.compare.learners import learners, use_learner
from labeling.compare.planning import SURVEY_SHARES
from labeling.compare.report import report, share_name
from labeling.compare.running import running_job, start_comparison
from labeling.compare.tables import download
from labeling.models import Comparison, Member, Role
from labeling.web.access import FORM, POST, for_members
from labeling.web.charts import chart_response
from labeling.web.forms import cleaned, showing_refusals
from learning.methods import DEFAULT, METHODS, SURVEY

HISTORY = 10


@for_members(Role.MANAGER, FORM)
def compare(request: HttpRequest, member: Member, comparison_id: int | None = None) -> HttpResponse:
    study = member.study
    form = ComparisonForm(request.POST if request.method == "POST" else None)
    if form.is_bound:
        with showing_refusals(form):
            chosen, tests = cleaned(form), read_uploads(study, request.FILES.getlist("tests"))
            start_comparison(member, chosen["methods"], SURVEY_SHARES * chosen["curve"], tests)
            return redirect("compare", study.slug)
    history = list(study.comparisons.defer("inputs").order_by("-pk")[:HISTORY])
    shown = _find(member, comparison_id) if comparison_id is not None else next(iter(history), None)
    context: dict[str, Any] = {"form": form, "learners": learners(study), "history": history, "job": running_job(study)}
    if shown:
        context |= _results(shown)
    return render(request, "compare/compare.html", context)


@for_members(Role.MANAGER, POST)
def delete(request: HttpRequest, member: Member, comparison_id: int) -> HttpResponse:
    _find(member, comparison_id).delete()
    return redirect("compare", member.study.slug)


@for_members(Role.MANAGER, POST)
def choose_learner(request: HttpRequest, member: Member) -> HttpResponse:
    use_learner(member, request.POST.get("learner", ""))
    messages.success(request, f"The study's learner is now {member.study.learner}. Its next run will use it.")
    return redirect("compare", member.study.slug)


@for_members(Role.MANAGER)
def table(request: HttpRequest, member: Member, comparison_id: int, extension: str) -> HttpResponse:
    return download(_find(member, comparison_id), extension)


@for_members(Role.MANAGER)
def chart(request: HttpRequest, member: Member, comparison_id: int, name: str) -> HttpResponse:
    if name not in CHARTS:
        raise Http404("There is no such chart.")
    return chart_response(CHARTS[name](report(_find(member, comparison_id))))


def _results(comparison: Comparison) -> dict[str, Any]:
    scores = report(comparison)
    for method in scores["methods"]:
        # In a template, a label named "values" would hide the dictionary's method.
        method["by_label"] = list(method["label_f1"].values())
    of_survey = {METHODS[method["name"]].paper == SURVEY for method in scores["methods"] if method["name"] != DEFAULT}
    return {
        "comparison": comparison,
        "report": scores,
        "shares": list(map(share_name, comparison.shares)),
        "has_survey_curves": True in of_survey,
        "has_other_curves": False in of_survey,
    }


def _find(member: Member, comparison_id: int) -> Comparison:
    return get_object_or_404(member.study.comparisons.defer("inputs"), pk=comparison_id)
