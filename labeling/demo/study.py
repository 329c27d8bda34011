"""Build the demo study, ready for the visitor to be its third annotator."""

import csv
import random
from dataclasses import asdict
from importlib.resources import files
from operator import itemgetter

from django.db import transaction

from labeling.entities.catalogue import Entry, add_entities
from labeling.entities.targets import find_targets
from labeling.intake.loading import Report
from labeling.jobs.kinds import silently
from labeling.models import NOT_THIS_ENTITY, Import, Member, Question, Route, Study, Tweet, Vote
from labeling.queue.sample import rewind
from labeling.queue.settling import settle_all
from labeling.reading.duplicates import group_of
from labeling.studies.lifecycle import create_study
from labeling.studies.scheme import Scheme

SEED = 1
# The file opens with tweets that each show off one part of the protocol.
TWEETS_KEPT_IN_ORDER = 10

# How often a simulated annotator gives another answer than the file's, and which ones.
SLIPS = {
    "negative": (0.06, ["neutral", "mixed"]),
    "positive": (0.06, ["neutral", "mixed"]),
    "neutral": (0.14, ["positive", "negative", "other"]),
    "mixed": (0.3, ["negative", "positive"]),
    "other": (0.25, ["neutral"]),
    NOT_THIS_ENTITY: (0.2, ["neutral"]),
}


@transaction.atomic
def add_demo() -> None:
    if Study.objects.filter(is_demo=True).exists():
        return
    chance = random.Random(SEED)
    study = create_study("Demo study", None, is_demo=True)
    rows = _read("tweets.csv")
    rows[TWEETS_KEPT_IN_ORDER:] = chance.sample(rows[TWEETS_KEPT_IN_ORDER:], len(rows) - TWEETS_KEPT_IN_ORDER)
    _add_tweets(study, [row["text"] for row in rows])
    entities = map(itemgetter("entity", "concept", "aliases"), _read("entities.csv"))
    add_entities(study, [Entry(name, concept, aliases.split()) for name, concept, aliases in entities], None)
    find_targets(study, silently)
    study.questions.update(route=Route.RANDOM)
    _simulate_votes(study, {row["text"]: _answers(row) for row in rows}, chance)
    settle_all(study, study.questions.order_by("pk"))
    rewind(study)


def _read(name: str) -> list[dict[str, str]]:
    with files(__package__).joinpath(name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def _answers(row: dict[str, str]) -> dict[str | None, str]:
    answers: dict[str | None, str] = {None: row["label"]}
    for target in filter(None, row["targets"].split(";")):
        entity, label = target.split("=")
        answers[entity] = label
    return answers


def _add_tweets(study: Study, texts: list[str]) -> None:
    source = study.imports.create(
        name="Model-written tweets", state=Import.State.DONE, report=asdict(Report(tweets=len(texts)))
    )
    tweets = Tweet.objects.bulk_create(
        Tweet(
            study=study,
            source=source,
            external_id=f"demo-{number}",
            text=text,
            extra={"origin": "model-written"},
            group=group_of(text),
            position=number / (len(texts) + 1),
            started=True,
            in_sample=True,
            route=Route.RANDOM,
        )
        for number, text in enumerate(texts, start=1)
    )
    Question.objects.bulk_create(Question(study=study, tweet=tweet) for tweet in tweets)


def _simulate_votes(study: Study, answers: dict[str, dict[str | None, str]], chance: random.Random) -> None:
    scheme = Scheme(study)
    annotators = [Member.objects.create(study=study, name=name, simulated=True) for name in ("sim-1", "sim-2")]
    votes = []
    for pk, text, entity in study.questions.order_by("tweet", "pk").values_list("pk", "tweet__text", "entity__name"):
        intended = answers[text][entity]
        rate, mistakes = SLIPS[intended]
        for member in annotators:
            label = scheme.require(chance.choice(mistakes) if chance.random() < rate else intended, for_target=True)
            votes.append(
                Vote(study=study, question_id=pk, member=member, label=label, route=Route.RANDOM, guidelines_version=1)
            )
    Vote.objects.bulk_create(votes)
