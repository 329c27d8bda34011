"""Fixes what a comparison is run on, so that votes which arrive meanwhile favour no method."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from labeling.compare.held_out import HeldOut
from labeling.compare.learners import learners
from labeling.errors import Refusal
from labeling.models import Comparison, Label, Study, Tweet
from labeling.models.bulk import among, chunks
from labeling.reading.duplicates import group_of
from labeling.training.labelled import Labelled, read_labelled
from labeling.training.levels import IDS_PER_QUERY, Level, polarities_of
from labeling.training.pool import read_pool

SURVEY_SHARES = (0.01, 0.05, 0.1, 0.2, 0.4, 1.0)
MAX_SHARES = 10
MIN_TWEETS = 10
UNLABELLED_POOL = 3000


def plan_comparison(
    study: Study, names: Sequence[str] = (), shares: Sequence[float] = (), tests: Sequence[HeldOut] = ()
) -> Comparison:
    """By default every method, with all the labels, cross-validated."""
    if len(set(shares)) > MAX_SHARES or not all(0 < share <= 1 for share in shares):
        raise Refusal(f"Give at most {MAX_SHARES} shares, each above 0 and up to 1: 0.05 is 5% of the labels.")
    labels = list(study.labels.all())
    labelled = read_labelled(study, Level.TWEET, labels)
    tested = {group_of(text) for test in tests for text in test.texts}
    kept = ~_is_tested(labelled.keys, tested)
    _check_size(labelled, kept, has_tests=bool(tests))
    chosen = [learner for learner in learners(study).values() if learner.name in names or not names]
    return study.comparisons.create(
        labels=[label.name for label in labels],
        tests=[test.name for test in tests],
        shares=sorted(set(shares)) or [1.0],
        labelled=kept.sum(),
        scored=sum(len(test.texts) for test in tests) or labelled.scored.sum(),
        basis="tests" if tests else "sample" if labelled.is_representative else "all",
        withheld=(~kept).sum(),
        inputs=_inputs(study, labels, labelled, kept, tests) | _unlabelled(study, labelled, tested),
        pending=[learner.name for learner in chosen if not learner.obstacle],
        obstacles={learner.name: learner.obstacle for learner in chosen if learner.obstacle},
    )


def _check_size(labelled: Labelled, kept: np.ndarray, *, has_tests: bool) -> None:
    usable = len(set(labelled.groups[kept if has_tests else labelled.scored]))
    if usable < MIN_TWEETS:
        which = "labelled tweets that are not in a test file" if has_tests else "labelled tweets"
        raise Refusal(f"Comparing methods needs {MIN_TWEETS} different {which}, and this study has {usable}.")


def _inputs(
    study: Study, labels: list[Label], labelled: Labelled, kept: np.ndarray, tests: Sequence[HeldOut]
) -> dict[str, Any]:
    def counted(test: HeldOut) -> list[list[int]]:
        return [[names.count(label.name) for label in labels] for names in test.labels]

    return {
        "language": study.language,
        "polarities": polarities_of(labels),
        "tweets": labelled.keys[kept].tolist(),
        "votes": labelled.votes[kept].tolist(),
        "groups": labelled.groups[kept].tolist(),
        "scored": labelled.scored[kept].tolist(),
        "tests": [{"texts": test.texts, "votes": counted(test)} for test in tests],
    }


def _unlabelled(study: Study, labelled: Labelled, tested: set[int]) -> dict[str, list[int]]:
    """A random pool for the semi-supervised methods, with no copy of a labelled or a tested tweet."""
    keys = read_pool(study, Level.TWEET, len(labelled) + 2 * UNLABELLED_POOL)["key"]
    keys = keys[~np.isin(keys, labelled.keys)][:UNLABELLED_POOL]
    groups = dict(Tweet.objects.filter(pk__in=keys.tolist()).values_list("pk", "group"))
    taken = tested | set(labelled.groups.tolist())
    free = {key: groups[key] for key in keys.tolist() if key in groups and groups[key] not in taken}
    return {"pool": list(free), "pool_groups": list(free.values())}


def _is_tested(keys: np.ndarray, tested: set[int]) -> np.ndarray:
    """Which tweets are in a test file, by their own wording or by that of the group they were put in."""
    found = []
    for ids in chunks(keys.tolist() if tested else [], IDS_PER_QUERY):
        rows = Tweet.objects.filter(pk__in=among(ids))
        found += [pk for pk, text, group in rows.values_list("pk", "text", "group") if tested & {group, group_of(text)}]
    return np.isin(keys, found)
