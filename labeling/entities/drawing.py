"""Preview, make and clear a study's draw. Call these in a job with the lock "tweets"."""

from collections import defaultdict
from dataclasses import asdict
from typing import Any

from labeling.entities.recipe import Recipe, Stratum, choose_entities, draw_tweets
from labeling.errors import Refusal
from labeling.models import Entity, Event, Member, Question, Study, Tweet
from labeling.models.bulk import chunks
from labeling.queue.sample import restart_sample
from labeling.queue.settling import CHUNK
from labeling.queue.starting import catch_up


def plan_draw(study: Study, recipe: Recipe) -> tuple[set[int], dict[str, Any]]:
    """The tweets that the recipe gives, and an account of them. The same recipe and tweets give the same draw."""
    pool = set(Tweet.objects.included(study).filter(is_copy=False).values_list("pk", flat=True))
    mentions = _tweets_by_entity(study, pool)
    if not mentions:
        raise Refusal("No tweet has a target yet. Add or discover entities first.")
    entities = Entity.objects.listed(study).values_list("pk", "name", "concept")
    strata = [Stratum(name, concept, mentions[pk]) for pk, name, concept in entities if pk in mentions]
    chosen = choose_entities(recipe, strata)
    plain = draw_tweets(recipe, chosen, list(pool.difference(*mentions.values())))
    drawn = set(plain).union(*(stratum.drawn for stratum in chosen))
    if not drawn:
        raise Refusal("This recipe draws no tweets. Ask for at least one entity, or for tweets without any.")
    rows = [
        {"entity": s.name, "concept": s.concept, "band": s.band, "tweets": len(s.tweets), "drawn": len(s.drawn)}
        for s in chosen
    ]
    totals = {"without_entities": len(plain), "drawn": len(drawn), "pool": len(pool)}
    return drawn, {"recipe": asdict(recipe), "entities": rows, **totals}


def _tweets_by_entity(study: Study, pool: set[int]) -> dict[int, list[int]]:
    targets = Question.objects.included(study).exclude(entity=None).exclude(state=Question.State.DISMISSED)
    tweets = defaultdict(list)
    for entity, tweet in targets.values_list("entity", "tweet"):
        if tweet in pool:
            tweets[entity].append(tweet)
    return tweets


def make_draw(study: Study, recipe: Recipe, by: Member | None) -> dict[str, Any]:
    drawn, account = plan_draw(study, recipe)
    _serve_from(study, drawn, account)
    Event.record(study, by, "settings", f"Drew {len(drawn):,} tweets to label, with seed {recipe.seed}.")
    return account


def clear_draw(study: Study, by: Member | None) -> None:
    _serve_from(study, set(), None)
    Event.record(study, by, "settings", "Cleared the draw.")


def _serve_from(study: Study, drawn: set[int], account: dict[str, Any] | None) -> None:
    before = set(study.tweets.filter(drawn=True).values_list("pk", flat=True))
    _mark(study, sorted(drawn - before), True)
    study.draw = account
    study.save(update_fields=["draw"])
    _mark(study, sorted(before - drawn), False)
    restart_sample(study)
    catch_up(study)


def _mark(study: Study, ids: list[int], drawn: bool) -> None:
    for chunk in chunks(ids, CHUNK):
        with study.locked():
            Tweet.objects.filter(pk__in=chunk).update(drawn=drawn)
