"""Give a study the cards, slots and votes that months of labelling would leave. Runs inside an installation."""

import itertools
import json
import random
from collections import defaultdict
from typing import Any

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.utils import timezone

from benchmarks.suite.corpus import LABELS, mood_of
from labeling.models import Card, Member, Question, Role, Route, Slot, Study, Tweet, Vote
from labeling.models.bulk import among, insert, room_for_bulk_work
from labeling.queue.starting import catch_up
from labeling.studies.members import join
from tests.installation import PASSWORD

ANNOTATORS = 20
AGREEING = 0.8


@room_for_bulk_work()
def add_history(slug: str, votes: int) -> None:
    study = Study.objects.get(slug=slug)
    manager = join(study, User.objects.create_superuser("manager", password=PASSWORD), Role.MANAGER, None)
    accounts = [User.objects.create(username=f"annotator{number}") for number in range(1, ANNOTATORS + 1)]
    team = [manager, *(join(study, account, Role.ANNOTATOR, None) for account in accounts)]
    with transaction.atomic():
        _answer(study, team, _start_tweets(study, votes // study.overlap))
    catch_up(study)
    # The first card walks the random order past the started tweets, which is not part of an ordinary answer.
    for source in study.imports.all():
        last = source.tweets.filter(started=True).order_by("position").last()
        study.imports.filter(pk=source.pk).update(reached=last.position)


def _start_tweets(study: Study, wanted: int) -> dict[int, str]:
    """Start tweets in their random order until they have this many questions. Returns their texts."""
    with_target = set(study.questions.values_list("tweet", flat=True))
    order = Tweet.objects.eligible(study).filter(source=study.imports.get()).order_by("position")
    texts = {}
    for pk, text in order.values_list("pk", "text")[:wanted]:
        if wanted <= 0:
            break
        texts[pk] = text
        wanted -= 1 + (pk in with_target)
    Tweet.objects.filter(pk__in=among(texts)).update(started=True, in_sample=True, route=Route.RANDOM)
    insert(Question, "study_id tweet_id spans", [(study.pk, pk, "[]") for pk in texts])
    Study.objects.filter(pk=study.pk).update(served=len(texts))
    return texts


def _answer(study: Study, team: list[Member], texts: dict[int, str]) -> None:
    rng = random.Random(0)
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    label_ids = dict(study.labels.values_list("name", "pk"))
    questions, on_tweet = Question.objects.filter(tweet__in=among(texts)), defaultdict(list)
    for pk, tweet in questions.values_list("pk", "tweet"):
        on_tweet[tweet].append(pk)
    cards: list[Any] = []
    slots: list[Any] = []
    votes: list[Any] = []
    given = defaultdict(set)
    for tweet, text in texts.items():
        members = rng.sample(team, study.overlap)
        cards += [
            (member.pk, tweet, json.dumps(on_tweet[tweet]), "regular", "answered", "", now, now) for member in members
        ]
        for (number, member), question in itertools.product(enumerate(members, 1), on_tweet[tweet]):
            label = mood_of(text) if rng.random() < AGREEING else rng.choice(LABELS)
            given[question].add(label)
            slots.append((study.pk, question, number, member.pk))
            votes.append((study.pk, question, member.pk, label_ids[label], "random", 1, rng.uniform(2, 9), now))
    insert(Card, "member_id tweet_id question_ids kind state note leased_until dealt_at", cards)
    insert(Slot, "study_id question_id number member_id", slots)
    insert(Vote, "study_id question_id member_id label_id route guidelines_version seconds cast_at", votes)
    questions.update(route=Route.RANDOM, complete=True, state=Question.State.AGREED)
    disputed = [question for question, labels in given.items() if len(labels) > 1]
    Question.objects.filter(pk__in=among(disputed)).update(state=Question.State.DISPUTED)
