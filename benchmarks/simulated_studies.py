"""Studies whose true alpha is known.

Each question has a true label and a clarity. A vote is the true label with that probability, and otherwise a fresh
draw from the labels' shares. Two votes then agree beyond chance only when both are true, so alpha is the mean of
clarity squared.
"""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from labeling.agreement.alpha import estimate
from labeling.agreement.entity_level import entity_estimate
from labeling.agreement.levels import three_levels
from labeling.agreement.table import VOTE, Units
from labeling.queue.standing import missing_on_demand
from learning.routes import is_random_turn

SHARES = (0.35, 0.3, 0.25, 0.07, 0.03)
SPREAD = 4


@dataclass(frozen=True)
class Design:
    tweets: int
    clarity: float
    overlap: int = 3
    shares: Sequence[float] = SHARES
    missing: float = 0
    # The targets of one tweet share its label and its clarity, as they tend to.
    targets: int = 0

    @property
    def alpha(self) -> float:
        return self.clarity**2 + self.clarity * (1 - self.clarity) / (SPREAD + 1)

    def clarities(self, rng: np.random.Generator) -> np.ndarray:
        return rng.beta(SPREAD * self.clarity, SPREAD * (1 - self.clarity), self.tweets)

    def votes(self, rng: np.random.Generator, clarities: np.ndarray) -> np.ndarray:
        per_tweet = self.overlap * max(self.targets, 1)
        votes = np.zeros(self.tweets * per_tweet, VOTE)
        row = votes["id"] = np.arange(len(votes))
        votes["question"], votes["annotator"] = np.divmod(row, self.overlap)
        tweets = votes["tweet"] = row // per_tweet
        votes["entity"] = self.targets and 1 + votes["question"] % self.targets
        truth, guess = (rng.choice(len(self.shares), size, p=self.shares) for size in (self.tweets, len(votes)))
        votes["label"] = np.where(rng.random(len(votes)) < clarities[tweets], truth[tweets], guess)
        votes["in_sample"] = True
        return votes[rng.random(len(votes)) >= self.missing]


def coverage(design: Design, studies: int) -> float:
    """The share of studies whose 95% interval holds the true alpha."""
    rng, covered = np.random.default_rng(1), 0
    for _ in range(studies):
        figure = three_levels(design.votes(rng, design.clarities(rng)))["target" if design.targets else "tweet"]
        covered += figure["alpha"] is not None and figure["low"] <= design.alpha <= figure["high"]
    return covered / studies


def entity_coverage(design: Design, entities: int, studies: int) -> float:
    """The entity level has no closed form, so the truth is the mean over studies of this size, on the same entities."""
    rng, figures = np.random.default_rng(4), []
    leanings = rng.integers(3, size=entities)
    for _ in range(studies):
        votes = design.votes(rng, design.clarities(rng))
        about = rng.integers(entities, size=design.tweets)[votes["tweet"]]
        votes["entity"] = 1 + about
        # Nearly half of what is said of an entity follows its leaning.
        votes["label"] = np.where(np.isin(votes["label"], (0, 3, 4)), leanings[about], votes["label"])
        figures.append(entity_estimate(votes))
    truth = np.mean([figure.alpha for figure in figures])
    return float(np.mean([figure.low <= truth <= figure.high for figure in figures]))


def alphas_with_a_model(design: Design, served: int, studies: int) -> tuple[np.ndarray, np.ndarray]:
    """Each study's headline, and its alpha over all tweets, while a model serves those that look least clear."""
    rng, headline, overall = np.random.default_rng(2), [], []
    for _ in range(studies):
        clarities = design.clarities(rng)
        started, sampled = _serve(np.argsort(clarities + rng.normal(0, 0.2, design.tweets)), served)
        votes = design.votes(rng, clarities)
        votes["in_sample"] = votes["tweet"] < sampled
        votes = votes[started[votes["tweet"]]]
        headline.append(three_levels(votes)["tweet"]["alpha"])
        overall.append(estimate(Units(votes).counts).alpha)
    return np.array(headline), np.array(overall)


def _serve(hardest_first: np.ndarray, served: int) -> tuple[np.ndarray, int]:
    """Which tweets are started, and how far the random order, which is that of their numbers, has reached."""
    started, sampled = np.zeros(len(hardest_first), bool), 0
    in_order, by_doubt = iter(range(len(started))), iter(hardest_first)
    for turn in range(served):
        tweet = next(tweet for tweet in (in_order if is_random_turn(turn) else by_doubt) if not started[tweet])
        started[tweet] = True
        sampled = tweet + 1 if is_random_turn(turn) else sampled
    return started, sampled


def replay(
    votes: Mapping[str, list[str]], truth: Mapping[str, str], replays: int, overlap: int | None = None
) -> tuple[float, float]:
    """Accuracy and votes a tweet, from votes in a random order: on demand, or else `overlap` of them.

    The most frequent label wins, and a tie is broken at random.
    """
    rng, right, used = random.Random(3), 0, 0
    for _ in range(replays):
        for tweet, available in votes.items():
            waiting = rng.sample(available, len(available))
            asked = waiting[:overlap] if overlap else _on_demand(waiting)
            counts = Counter(asked)
            most = max(counts.values())
            right += rng.choice([label for label, count in counts.items() if count == most]) == truth[tweet]
            used += len(asked)
    return right / replays / len(votes), used / replays / len(votes)


def _on_demand(waiting: list[str]) -> list[str]:
    asked = 0
    while missing := missing_on_demand(waiting[:asked], max_votes=min(9, len(waiting))):
        asked += missing
    return waiting[:asked]
