"""Time agreement, review and quality in a study of 300,000 votes, 110 annotators and 1,000 entities.

Runs inside an installation. Pages are timed through Django's test client, so without the network.
"""

import statistics
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from django.db import connection, transaction
from django.test import Client
from django.utils import timezone

from benchmarks.simulated_studies import Design
from labeling.agreement.headline import current_headline
from labeling.agreement.stored import refresh
from labeling.models import Entity, Member, Question, Study, Tweet, Vote
from labeling.models.bulk import insert
from labeling.studies.lifecycle import create_study
from tests.builders import add_member, add_tweets, page_client

ANNOTATORS, ENTITIES, OVERLAP = 110, 1000, 3
PAGES = [
    *("agreement/", "agreement/?level=target", "agreement/target/pairs/", "agreement/target/entities/"),
    *("agreement/target/labels.svg", "agreement/target/pairs.svg", "review/", "review/?queue=flagged", "quality/"),
]


def crowd_study(name: str, votes: int) -> Study:
    """Half of the votes are on tweets and half on targets. A third of the tweets are outside the sample."""
    study, rng = create_study(name, None), np.random.default_rng(0)
    tweets = [tweet.pk for tweet in add_tweets(study, votes // OVERLAP // 2)]
    team = Member.objects.bulk_create(Member(study=study, name=f"annotator{n}") for n in range(ANNOTATORS))
    entities = Entity.objects.bulk_create(Entity(study=study, name=f"Brand {n}") for n in range(ENTITIES))
    design = Design(2 * len(tweets), 0.8)
    labels = design.votes(rng, design.clarities(rng))["label"].reshape(-1, OVERLAP).tolist()
    subjects = [(tweet, entity) for tweet in tweets for entity in (None, entities[rng.integers(ENTITIES)].pk)]
    questions = [
        (study.pk, *subject, "[]", "uncertain" if subject[0] % 3 == 0 else "random", True, _state(given))
        for subject, given in zip(subjects, labels, strict=True)
    ]
    scheme, now = list(study.labels.all()), connection.ops.adapt_datetimefield_value(timezone.now())
    with transaction.atomic():
        insert(Question, "study_id tweet_id entity_id spans route complete state", questions)
        ids = study.questions.order_by("pk").values_list("pk", flat=True)
        rows = [
            (study.pk, pk, team[who].pk, scheme[label].pk, "random", 1 + 3 * n // len(labels), rng.uniform(2, 9), now)
            for n, (pk, given) in enumerate(zip(ids, labels, strict=True))
            for who, label in zip(rng.choice(ANNOTATORS, OVERLAP, replace=False), given, strict=True)
        ]
        insert(Vote, "study_id question_id member_id label_id route guidelines_version seconds cast_at", rows)
        Tweet.objects.filter(study=study, questions__route="random").update(in_sample=True)
        study.tweets.update(started=True)
    return study


def _state(labels: list[int]) -> str:
    return Question.State.AGREED if len(set(labels)) == 1 else Question.State.DISPUTED


def report(name: str, work: Callable[[], object], repeats: int) -> None:
    timings = []
    for _ in range(repeats):
        start = time.perf_counter(), time.process_time()
        work()
        timings.append((time.perf_counter() - start[0], time.process_time() - start[1]))
    wall, processor = (1000 * statistics.median(column) for column in zip(*timings, strict=True))
    print(f"{name:45} {wall:7.0f} ms, {processor:7.0f} ms of this process's CPU")


def fetch(client: Client, address: str) -> None:
    response = client.get(address, follow=True, HTTP_HOST="localhost")
    assert response.status_code == 200, (address, response.status_code)


def measure() -> None:
    small = crowd_study("small", 3000)
    client = page_client(add_member(small, "manager", "manager"))
    report(
        "3,000 votes: agreement/ after a new vote",
        lambda: (small.touch(), fetch(client, "/studies/small/agreement/")),
        5,
    )
    large = crowd_study("large", 300_000)
    add_member(large, "manager", "manager")
    report("300,000 votes: the three alphas", partial(current_headline, large), 3)
    report("300,000 votes: every figure", partial(refresh, large), 3)
    for page in PAGES:
        report(f"300,000 votes: {page}", partial(fetch, client, f"/studies/large/{page}"), 7)
