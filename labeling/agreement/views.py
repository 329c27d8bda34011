from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from labeling.agreement.drawing import CHARTS, SHOWN
from labeling.agreement.headline import Levels
from labeling.agreement.levels import LEVELS
from labeling.agreement.presenting import Presenter, narrowed, tweets_at
from labeling.agreement.report import MIN_DETAILS
from labeling.agreement.stored import REPORT, report_snapshot
from labeling.agreement.tasks import catch_up_on
from labeling.models import Member, Role, Study
from labeling.web.access import for_members
from labeling.web.charts import chart_response
from labeling.web.paging import PAGE_SIZE

TITLES = {"tweet": "Tweets", "target": "Targets", "entity": "Entities overall"}
LISTS = ("annotators", "pairs", "entities")


@for_members(Role.REVIEWER)
def agreement(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    snapshot = report_snapshot(study)
    context = {"snapshot": snapshot, "job": catch_up_on(study, snapshot), "min_details": MIN_DETAILS, "shown": SHOWN}
    figures = _figures(study, snapshot.data, request.GET.get("level", "")) if snapshot else {}
    return render(request, "agreement/agreement.html", context | figures)


def _figures(study: Study, report: dict[str, Any], wanted: str) -> dict[str, Any]:
    cards, levels = _cards(study, report["headline"]), [level for level in LEVELS if report[level]]
    if not levels:
        return {"cards": cards}
    level = wanted if wanted in levels else levels[0]
    details = Presenter(study, level, report[level]).page()
    return {"cards": cards, "levels": levels, "level": level, "details": report[level], **details}


def _cards(study: Study, headline: Levels) -> list[dict[str, Any]]:
    cards = []
    for name, title in TITLES.items():
        level, figure = "tweet" if name == "tweet" else "target", headline[name]
        if figure["units"] or (study.asks_tweets if level == "tweet" else study.asks_targets):
            tweets = narrowed(tweets_at(study, level), figure["basis"])
            cards.append(figure | {"level": name, "title": title, "tweets": tweets})
    return cards


@for_members(Role.REVIEWER)
def full_list(request: HttpRequest, member: Member, level: str, part: str) -> HttpResponse:
    """All annotators, pairs or entities, where the main page shows only the first."""
    if level not in LEVELS or part not in LISTS:
        raise Http404
    snapshot = report_snapshot(member.study)
    if not (details := snapshot and snapshot.data[level]):
        return redirect("agreement", member.study.slug)
    page = Paginator(details[part], PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"level": level, "part": part, "page": page, part: Presenter(member.study, level, details).linked(page)}
    return render(request, "agreement/list.html", context)


@for_members(Role.REVIEWER)
def chart(request: HttpRequest, member: Member, level: str, name: str) -> HttpResponse:
    """Drawn from the very figures that the page showed, even if a vote has come in since."""
    snapshot = member.study.snapshots.filter(name=REPORT).first() or report_snapshot(member.study)
    if not (snapshot and level in LEVELS and name in CHARTS and snapshot.data[level]):
        raise Http404
    return chart_response(CHARTS[name](snapshot.data[level]))
