from typing import Any

from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from labeling.agreement.stored import headline
from labeling.home.advice import next_steps
from labeling.home.progress import Progress, progress_of
from labeling.models import Card, Job, Member, Role
from labeling.training.runs import latest_summary
from labeling.web.access import for_anyone, for_members

JOBS_SHOWN = 3


@for_members(Role.ANNOTATOR)
def home(request: HttpRequest, member: Member) -> HttpResponse:
    """Annotators see how far the work is. They get no figure from which another's vote could be worked out."""
    study, progress = member.study, progress_of(member.study)
    context: dict[str, Any] = {"progress": progress, "done": member.cards.filter(state=Card.State.ANSWERED).count()}
    if member.is_reviewer:
        level = "tweet" if study.asks_tweets else "target"
        context |= {"level": level, "alpha": (headline(study) or {}).get(level)}
    if member.is_manager:
        context |= _for_manager(member, progress, context["alpha"]["verdict"] if context["alpha"] else "")
    return render(request, "home/home.html", context)


def _for_manager(member: Member, progress: Progress, verdict: str) -> dict[str, Any]:
    study = member.study
    # The demo's two simulated annotators have voted already, and stand in for colleagues.
    team = study.members.labelling().count() + study.members.filter(simulated=True).count()
    return {
        "steps": list(next_steps(member, progress, team, verdict)),
        "run": latest_summary(study),
        "jobs": study.jobs.filter(state=Job.State.RUNNING, created_by__isnull=False)[:JOBS_SHOWN],
    }


@for_anyone()
def healthz(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return HttpResponse("ok", content_type="text/plain")
