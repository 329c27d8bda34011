"""Made-up tweets whose label follows from one word, and helpers to train on them."""

import random

from labeling.jobs.running import run_now
from labeling.models import Decision, Question, Route, Study, Tweet
from labeling.queue.settling import settle_all
from labeling.queue.starting import catch_up
from labeling.training import tasks

CUES = {
    "negative": ["hate", "awful", "broken"],
    "neutral": ["saw", "ordered", "scheduled"],
    "positive": ["love", "great", "wonderful"],
}
FILLERS = [first + second for first in "bdfgklmprstv" for second in ("aro", "elu", "imo", "ota", "uni")]


def made_up(count, seed=0):
    rng = random.Random(seed)
    cues = [cue for round_ in zip(*CUES.values(), strict=True) for cue in round_]
    return [f"{cues[number % len(cues)]} {' '.join(rng.sample(FILLERS, 4))}" for number in range(count)]


def truth(text):
    return next(label for label, cues in CUES.items() if set(cues) & set(text.split()))


def decide(tweets, in_sample=True, label_of=truth):
    """Imported labels, written in bulk."""
    study = tweets[0].study
    labels = {label.name: label for label in study.labels.all()}
    questions = Question.objects.bulk_create(Question(study=study, tweet=t, route=Route.IMPORTED) for t in tweets)
    Decision.objects.bulk_create(
        Decision(study=study, question=question, label=labels[label_of(question.tweet.text)]) for question in questions
    )
    Tweet.objects.filter(pk__in=[tweet.pk for tweet in tweets]).update(route=Route.IMPORTED, in_sample=in_sample)
    settle_all(study, Question.objects.filter(pk__in=[question.pk for question in questions]))
    catch_up(study)
    return questions


def train(study, **params):
    number = run_now(tasks.train, Study.objects.get(pk=study.pk), **params)["run"]
    return number and study.runs.get(number=number)
