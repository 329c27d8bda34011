"""What a run is unsure of, for the queue, and what it doubts, for review."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from labeling.models import Study, Tweet
from labeling.queue.sample import has_unasked_question
from labeling.training.fitting import Fitted
from labeling.training.levels import Level
from learning.evaluation import doubted
from learning.selection import next_batch, uncertainty

LINEUP_SIZE = 100
MAX_DOUBTS = 200


def uncertain_tweets(study: Study, fits: Mapping[Level, Fitted], number: int) -> list[int]:
    """Tweet ids in the order to serve them, by the models of the levels that the study asks."""
    tweets = fits.get(Level.TWEET) if study.asks_tweets else None
    targets = fits.get(Level.TARGET) if study.asks_targets else None
    chooser = tweets or targets
    if chooser is None:
        return []
    labelled, unlabelled = chooser.material.labelled, chooser.material.unlabelled
    rows = np.flatnonzero(~unlabelled["started"] & ~np.isin(unlabelled["group"], labelled.groups))
    tweet_ids = unlabelled["tweet"][rows]
    target_doubts = _target_doubts(targets, tweet_ids) if tweets and targets else None
    rng = np.random.default_rng([study.seed, number])
    batch = next_batch(chooser.model, chooser.examples[len(labelled) + rows], LINEUP_SIZE, rng, target_doubts)
    chosen = list(dict.fromkeys(tweet_ids[batch].tolist()))
    unasked = Tweet.objects.filter(has_unasked_question(study.asks_tweets, study.asks_targets), pk__in=chosen)
    askable = set(unasked.values_list("pk", flat=True))
    return [pk for pk in chosen if pk in askable]


def _target_doubts(targets: Fitted, tweet_ids: np.ndarray) -> np.ndarray:
    """For each tweet, the greatest uncertainty about one of its unlabelled targets."""
    doubts = uncertainty(targets.held_out[len(targets.material.labelled) :])
    tweets = targets.material.unlabelled["tweet"][: len(doubts)]
    rising = np.argsort(doubts)
    greatest = dict(zip(tweets[rising].tolist(), doubts[rising].tolist(), strict=True))
    return np.array([greatest.get(pk, 0.0) for pk in tweet_ids.tolist()])


def doubts_of(fitted: Fitted) -> list[dict[str, Any]]:
    """Labelled questions on which a model that did not see them is sure of another label, surest first."""
    labelled, held_out = fitted.material.labelled, fitted.labelled_held_out
    return [
        {
            "question": int(labelled.rows["question"][row]),
            "label": int(held_out[row].argmax()),
            "confidence": float(held_out[row].max()),
        }
        for row in doubted(labelled.votes, held_out)[:MAX_DOUBTS]
    ]
