from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django_htmx.http import HttpResponseClientRefresh

from labeling.agreement.stored import headline
from labeling.models import Member, Role, Run, Study
from labeling.queue.lineup import pick
from labeling.studies.scheme import Scheme
from labeling.training import export, tasks
from labeling.training.activity import activity_in
from labeling.training.asking import MAX_TEXT_LENGTH, ask_for_predictions
from labeling.training.charts import CHARTS
from labeling.training.levels import Level
from labeling.training.opinions import doubts_in, least_sure, send_doubts, show_doubts
from labeling.training.reports import encoder_note, figures_of
from labeling.training.runs import labels_of, latest_model, latest_summary, levels_of, require_model
from labeling.web.access import FORM, POST, for_members
from labeling.web.charts import chart_response
from labeling.web.forms import cleaned
from labeling.web.paging import page_of

ENTITIES_SHOWN = 100


class TrialForm(forms.Form):
    text = forms.CharField(max_length=MAX_TEXT_LENGTH)
    target = forms.CharField(max_length=200, required=False)


def _context(request: HttpRequest, study: Study, tab: str) -> dict[str, Any]:
    """What every tab has: the state of the jobs and, once there is a model, the chosen level of its figures."""
    run = latest_model(study)
    context = {"tab": tab, "run": run, "summary": latest_summary(study), "activity": activity_in(study)}
    if run is None:
        return context
    level = _level(request, run)
    return context | {
        "level": level.value,
        "levels": [level.value for level in levels_of(run)],
        "scores": run.scores[level],
        "figures": figures_of(run, level),
        "labels": labels_of(run),
    }


def _level(request: HttpRequest, run: Run) -> Level:
    levels = levels_of(run)
    return next((level for level in levels if level == request.GET.get("level")), levels[0])


@for_members(Role.MANAGER)
def model(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    context = _context(request, study, "scores")
    if run := context["run"]:
        rows = context["figures"]["labels"]
        context |= {
            "note": encoder_note(run),
            "agreement": (headline(study) or {}).get(context["level"]),
            "by_label": list(zip(context["labels"], rows, strict=True)),
            "scarce": [row for row in rows if row["examples"] < 2],
            "least_sure": least_sure(study),
            "doubts": len(doubts_in(run)),
        }
    return render(request, "training/model.html", context)


@for_members(Role.MANAGER)
def status(request: HttpRequest, member: Member) -> HttpResponse:
    """Polled by each tab. The first run reloads the page; a later one is only offered, so as not to disturb."""
    summary, shown = latest_summary(member.study), request.GET.get("run", "")
    if summary and summary.level and not shown:
        return HttpResponseClientRefresh()
    is_outdated = summary and summary.level and str(summary.number) != shown
    context = {"summary": summary, "activity": activity_in(member.study), "is_outdated": is_outdated}
    return render(request, "training/status.html", context)


@for_members(Role.MANAGER, POST)
def train_now(request: HttpRequest, member: Member) -> HttpResponse:
    tasks.train.enqueue(member.study, member)
    messages.success(request, "A worker will train the model, unless nothing has changed since the last run.")
    return redirect("model", member.study.slug)


@for_members(Role.MANAGER, POST)
def serve_least_sure(request: HttpRequest, member: Member) -> HttpResponse:
    pick(member.study, [tweet.pk for tweet in least_sure(member.study)])
    messages.success(request, "The tweets that the model was least sure of are next in line.")
    return redirect("model", member.study.slug)


@for_members(Role.MANAGER)
def shares(request: HttpRequest, member: Member) -> HttpResponse:
    context = _context(request, member.study, "shares")
    if run := context["run"]:
        entities = run.figures.get(Level.TARGET, {}).get("entities", [])
        context |= {
            "by_label": list(zip(context["labels"], context["figures"]["shares"]["labels"], strict=False)),
            "entities": entities[:ENTITIES_SHOWN],
            "more_entities": len(entities[ENTITIES_SHOWN:]),
        }
    return render(request, "training/shares.html", context)


@for_members(Role.MANAGER)
def chart(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    run = latest_model(member.study)
    if run is None or name not in CHARTS:
        raise Http404("There is no such chart.")
    return chart_response(CHARTS[name](run, _level(request, run)))


@for_members(Role.MANAGER, FORM)
def doubts(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        chosen = {int(pk) for pk in request.POST.getlist("question") if pk.isdecimal() and len(pk) < 19}
        messages.success(request, f"Sent {send_doubts(member, require_model(member.study), chosen):,} to review.")
        return redirect("model-doubts", member.study.slug)
    context = _context(request, member.study, "doubts")
    context["doubts"] = show_doubts(member, context["run"]) if context["run"] else []
    return render(request, "training/doubts.html", context)


@for_members(Role.MANAGER)
def runs(request: HttpRequest, member: Member) -> HttpResponse:
    page = page_of(request, member.study.runs.defer("figures", "workings"))
    return render(request, "training/runs.html", _context(request, member.study, "runs") | {"page": page})


@for_members(Role.MANAGER, POST)
def try_text(request: HttpRequest, member: Member) -> HttpResponse:
    job = ask_for_predictions(member, [cleaned(TrialForm(request.POST))])
    return redirect("model-trial", member.study.slug, job.pk)


@for_members(Role.MANAGER)
def trial(request: HttpRequest, member: Member, job_id: int) -> HttpResponse:
    job = get_object_or_404(member.study.jobs, pk=job_id, kind=tasks.predict.name, created_by=member)
    context: dict[str, Any] = {"job": job}
    if job.result:
        prediction = job.result["predictions"][0]
        likeliest_first = sorted(prediction["probabilities"].items(), key=lambda pair: -pair[1])
        label = Scheme(member.study).find(prediction["label"])
        context |= {"prediction": prediction, "label": label, "probabilities": likeliest_first}
    template = "training/trial.html#result" if request.htmx else "training/trial.html"  # type: ignore[attr-defined]
    return render(request, template, context)


@for_members(Role.MANAGER, FORM)
def predictions(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        export.start_export(member, confirmed="stop_labelling" in request.POST)
        return redirect("model-predictions", member.study.slug)
    job = export.latest_export(member.study)
    is_offered = job and export.is_ready(job) and export.may_download(member, job)
    context = _context(request, member.study, "predictions") | {"export": job, "is_offered": is_offered}
    return render(request, "training/predictions.html", context)


@for_members(Role.MANAGER)
def download_predictions(request: HttpRequest, member: Member) -> HttpResponseBase:
    return export.download(member)
