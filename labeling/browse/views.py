from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from labeling.browse.actions import ACTIONS, act_on_tweets, set_target_excluded
from labeling.browse.describing import linked_filters
from labeling.browse.entity_figures import figures_of
from labeling.browse.filters import TELLING, Filters, read_filters
from labeling.browse.labels import show_tweets
from labeling.browse.listing import find_tweets
from labeling.browse.search import searched_spans
from labeling.entities.views import ticked_ids
from labeling.errors import Refusal
from labeling.models import Entity, Member, Question, Role, Route, Tweet
from labeling.queue.blindness import reveal
from labeling.web.access import FORM, POST, for_members
from labeling.web.paging import PAGE_SIZE, page_of

ENTITIES_IN_MENU = 1000


@for_members(Role.REVIEWER)
def tweet_list(request: HttpRequest, member: Member) -> HttpResponse:
    study, filters = member.study, read_filters(request.GET)
    entities = Entity.objects.listed(study).values_list("pk", "name")
    offered = {*entities[:ENTITIES_IN_MENU], *entities.filter(pk=filters.get("entity", 0))}
    context = {
        "filters": filters,
        "linked": list(linked_filters(study, filters)),
        "finished_only": filters.keys() & TELLING,
        "entities": sorted(offered, key=lambda entity: entity[1].casefold()),
        "labels": study.labels.all(),
        "routes": Route.values,
        "states": Question.State.choices,
    }
    return render(request, "browse/tweets.html", context | _listed(request, member, filters))


def _listed(request: HttpRequest, member: Member, filters: Filters) -> dict[str, Any]:
    after = request.GET.get("after", "")
    tweets = find_tweets(member.study, filters, int(after) if after.isdecimal() and len(after) < 19 else 0, PAGE_SIZE)
    page = page_of(request, tweets.defer("extra"), newest_first=False)
    shown = show_tweets(member, [tweet.pk for tweet in page.rows])
    rows = []
    for tweet in page.rows:
        targets = [one.question for one in shown[tweet.pk] if one.question.entity_id == filters.get("entity", 0)]
        marked = searched_spans(filters.get("q", ""), tweet.text) + [span for one in targets for span in one.spans]
        rows.append((tweet, marked, shown[tweet.pk]))
    return {"page": page, "rows": rows}


@for_members(Role.MANAGER, POST)
def act(request: HttpRequest, member: Member) -> HttpResponse:
    action = request.POST.get("action", "")
    if action not in ACTIONS:
        raise Refusal(f"Choose one of: {', '.join(ACTIONS)}.")
    messages.success(request, act_on_tweets(member, action, ticked_ids(request)))
    back = request.POST.get("back", "")
    in_study = back.startswith(reverse("home", args=[member.study.slug])) and back.isprintable()
    return redirect(back) if in_study else redirect("tweets", member.study.slug)


@for_members(Role.REVIEWER, FORM)
def tweet_page(request: HttpRequest, member: Member, tweet_id: int) -> HttpResponse:
    """A POST asks to see the votes on the unfinished questions too."""
    tweet = get_object_or_404(Tweet.objects.visible(member.study).select_related("source"), pk=tweet_id)
    if request.method == "POST":
        reveal(member, tweet.questions.exclude(route="").values_list("pk", flat=True))
        return redirect("tweet", member.study.slug, tweet.pk)
    shown = show_tweets(member, [tweet.pk])[tweet.pk]
    context = {
        "tweet": tweet,
        "shown": shown,
        "spans": [span for one in shown if not one.question.excluded for span in one.question.spans],
        "any_hidden": any(one.hidden and one.question.route for one in shown),
        "columns": sorted((tweet.extra or {}).items()),
    }
    return render(request, "browse/tweet.html", context)


@for_members(Role.MANAGER, POST)
def exclude_target(request: HttpRequest, member: Member, target_id: int) -> HttpResponse:
    targets = Question.objects.visible(member.study).filter(entity__isnull=False, merged_into=None)
    target = get_object_or_404(targets, pk=target_id)
    set_target_excluded(member, target, "include" not in request.POST)
    return redirect("tweet", member.study.slug, target.tweet_id)


@for_members(Role.REVIEWER)
def entity_page(request: HttpRequest, member: Member, entity_id: int) -> HttpResponse:
    study = member.study
    entity = get_object_or_404(Entity.objects.listed(study), pk=entity_id)
    figures, differs = figures_of(study, entity), "differs" in request.GET
    filters: Filters = {"entity": entity.pk, "differs": True} if differs else {"entity": entity.pk}
    context = {
        "entity": entity,
        "figures": figures,
        "differs": differs,
        "gold": sum(figures["labels"].values()),
        "labels": [(label, figures["labels"].get(label.name, 0)) for label in study.labels.all()],
        "states": [(Question.State(state), count) for state, count in figures["states"].items()],
    }
    return render(request, "browse/entity.html", context | _listed(request, member, filters))
