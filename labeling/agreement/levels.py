"""Alpha at STS-Gold's three levels: the tweet, the target in a tweet, and the entity overall."""

from dataclasses import asdict
from typing import Any

import numpy as np

from labeling.agreement.alpha import estimate
from labeling.agreement.entity_level import entity_estimate
from labeling.agreement.table import NO_ENTITY, NO_LABEL, Units

LEVELS = ("tweet", "target")
MIN_SAMPLE = 30
VOTES_ON_DEMAND_USED = 2


def three_levels(votes: np.ndarray, *, ordinal: bool = False) -> dict[str, dict[str, Any]]:
    """For each level: alpha, low, high, units, basis, and the reason if alpha is undefined."""
    levels = {}
    for level, usable in usable_votes(votes).items():
        basis, chosen = basis_of(usable)
        units = Units(chosen)
        levels[level] = asdict(estimate(units.counts, units.tweets, ordinal=ordinal)) | {"basis": basis}
        if level == "target":
            levels["entity"] = asdict(entity_estimate(chosen, ordinal=ordinal)) | {"basis": basis}
    return levels


def usable_votes(votes: np.ndarray) -> dict[str, np.ndarray]:
    """The votes that alpha may use, on tweets and on targets."""
    usable = (votes["label"] != NO_LABEL) & ~_late_on_demand(votes)
    on_tweet = votes["entity"] == NO_ENTITY
    return {"tweet": votes[usable & on_tweet], "target": votes[usable & ~on_tweet]}


def basis_of(votes: np.ndarray) -> tuple[str, np.ndarray]:
    """The random sample's votes or, while it is too small, all."""
    _, sizes = np.unique(votes["question"][votes["in_sample"]], return_counts=True)
    return ("sample", votes[votes["in_sample"]]) if (sizes >= 2).sum() >= MIN_SAMPLE else ("all", votes)


def _late_on_demand(votes: np.ndarray) -> np.ndarray:
    """Asking until annotators agree inflates alpha, so only the votes that were certain to be asked for are used."""
    rows = np.flatnonzero(votes["on_demand"])
    rows = rows[np.argsort(votes["question"][rows], kind="stable")]
    questions = votes["question"][rows]
    late = np.zeros(len(votes), bool)
    late[rows] = np.arange(len(rows)) - np.searchsorted(questions, questions) >= VOTES_ON_DEMAND_USED
    return late
