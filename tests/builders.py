"""Small studies for tests, written straight into the database."""

import random
from itertools import count

from django.contrib.auth.models import User
from django.test import Client
from rest_framework.test import APIClient

from labeling.accounts.tokens import issue_token
from labeling.jobs.kinds import load_job_kinds
from labeling.jobs.running import run_queued
from labeling.models import Decision, Entity, Import, Job, Question, Route, Tweet, Vote
from labeling.queue.settling import settle
from labeling.queue.starting import catch_up
from labeling.studies.members import join

serial = count(1)


def add_member(study, name, role="annotator"):
    user = User.objects.filter(username=name).first() or User.objects.create_user(name, password="a long password")
    return join(study, user, role, None)


def add_tweets(study, texts):
    """One finished import of these texts, or of that many numbered ones."""
    if isinstance(texts, int):
        texts = [f"tweet number {number}" for number in range(texts)]
    source = Import.objects.create(study=study, name="tweets.csv", state=Import.State.DONE)
    order = random.Random(len(texts))
    Tweet.objects.bulk_create(
        Tweet(study=study, source=source, external_id=str(n), text=text, group=n, position=order.random())
        for text, n in zip(texts, serial, strict=False)
    )
    catch_up(study)
    return list(source.tweets.order_by("pk"))


def add_target(tweet, name):
    entity, _ = Entity.objects.get_or_create(study=tweet.study, name=name)
    start = tweet.text.find(name)
    spans = [[start, start + len(name)]] if start >= 0 else []
    return Question.objects.create(study=tweet.study, tweet=tweet, entity=entity, spans=spans)


def add_votes(subject, labels, route=Route.RANDOM):
    """Votes on a tweet or a target from {member: label name, or None for "not this entity"}."""
    question = _asked(subject, route)
    for member, name in labels.items():
        label = name and question.study.labels.get(name=name)
        Vote.objects.create(study=question.study, question=question, member=member, label=label, route=route)
    return _settled(question)


def add_decision(subject, name, route=Route.IMPORTED):
    question = _asked(subject, route)
    Decision.objects.create(study=question.study, question=question, label=question.study.labels.get(name=name))
    return _settled(question)


def _asked(subject, route):
    question = subject
    if isinstance(subject, Tweet):
        question, _ = Question.objects.get_or_create(study=subject.study, tweet=subject, entity=None)
    Question.objects.filter(pk=question.pk, route="").update(route=route)
    Tweet.objects.filter(pk=question.tweet_id, route="").update(
        route=route, started=route != Route.IMPORTED, in_sample=route in (Route.RANDOM, Route.IMPORTED)
    )
    return question


def _settled(question):
    settle(question.study, [question.pk])
    question.study.touch()
    return Question.objects.get(pk=question.pk)


def page_client(member):
    client = Client()
    client.force_login(member.user)
    return client


def api_client(member):
    return APIClient(headers={"Authorization": f"Token {issue_token(member.user, 'tests')[1]}"})


def run_jobs():
    """Run the queued jobs here, as a worker would."""
    load_job_kinds()
    for _ in range(100):
        job = Job.objects.filter(state=Job.State.QUEUED).order_by("run_after", "pk").first()
        if job is None:
            return
        run_queued(job.pk)
    raise AssertionError("The jobs keep enqueueing more jobs.")
