"""How each annotator, and each pair of them, agrees."""

from collections.abc import Iterator

import numpy as np

from labeling.agreement.alpha import nominal_alpha, nominal_terms, sum_rows
from labeling.agreement.breakdown import MIN_GROUP, Row, defined
from labeling.agreement.table import Units, tally

# Pairs grow with the square of the team, so in a crowd only the most active are paired.
MAX_PAIRED = 120


def by_annotator(units: Units) -> list[Row]:
    """Those with enough votes, most active first. `agreement` is how often a colleague's vote matches theirs."""
    members, who = np.unique(units.votes["annotator"], return_inverse=True)
    labels, counts = units.votes["label"], units.counts
    mix = tally(who, labels, counts.shape[1])
    colleagues = counts.sum(axis=1)[units.of_vote] - 1
    matches = (counts[units.of_vote, labels] - 1) / np.maximum(colleagues, 1)
    votes, shared, matched = np.bincount(who), np.bincount(who, colleagues > 0), np.bincount(who, matches)
    without = _alpha_without(units, who)
    seconds = np.split(units.votes["seconds"][np.argsort(who, kind="stable")], votes.cumsum())
    return [
        {
            "annotator": int(members[n]),
            "votes": int(votes[n]),
            "mix": (mix[n] / votes[n]).tolist(),
            "seconds": _median(seconds[n]),
            "shared": int(shared[n]),
            "agreement": float(matched[n] / shared[n]) if shared[n] >= MIN_GROUP else None,
            "alpha_without": defined(without[n]),
        }
        for n in np.argsort(-votes, kind="stable")
        if votes[n] >= MIN_GROUP
    ]


def _alpha_without(units: Units, who: np.ndarray) -> np.ndarray:
    """Taking a vote away changes only its own question's terms, and votes for one label change them alike."""
    terms, labels = nominal_terms(units.counts), units.votes["label"]
    sums = np.tile(terms.sum(axis=0), (who.max() + 1, 1))
    for label in np.unique(labels):
        rows, voters = units.of_vote[labels == label], who[labels == label]
        fewer = units.counts[rows]
        fewer[:, label] -= 1
        change = sum_rows(nominal_terms(fewer) - terms[rows], voters)
        sums[: len(change)] += change
    return nominal_alpha(sums)


def _median(seconds: np.ndarray) -> float | None:
    timed = seconds[~np.isnan(seconds)]
    return float(np.median(timed)) if len(timed) else None


def by_pair(units: Units) -> list[Row]:
    """Alpha for each two annotators, over the questions that both answered. Most shared first."""
    members, sizes = np.unique(units.votes["annotator"], return_counts=True)
    members = np.sort(members[np.argsort(-sizes, kind="stable")[:MAX_PAIRED]])
    votes = units.votes[np.isin(units.votes["annotator"], members)]
    votes = votes[np.lexsort((votes["annotator"], votes["question"]))]
    who, labels = np.searchsorted(members, votes["annotator"]), votes["label"].copy()
    sums = np.zeros((len(members) ** 2, 1 + units.counts.shape[1]))
    for first, second in _pairs_of_votes(votes["question"].copy()):
        cells = (who[first] * len(members) + who[second]) * sums.shape[1]
        mismatched = cells[labels[first] != labels[second]]
        added = np.concatenate([mismatched, mismatched, cells + 1 + labels[first], cells + 1 + labels[second]])
        sums += np.bincount(added, minlength=sums.size).reshape(sums.shape)
    shared, alphas = sums[:, 1:].sum(axis=1) / 2, nominal_alpha(sums)
    return [
        {
            "annotator": int(members[pair // len(members)]),
            "partner": int(members[pair % len(members)]),
            "shared": int(shared[pair]),
            "agreement": float(1 - sums[pair, 0] / 2 / shared[pair]),
            "alpha": defined(alphas[pair]),
        }
        for pair in np.argsort(-shared, kind="stable")[: (shared >= MIN_GROUP).sum()]
    ]


def _pairs_of_votes(questions: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The rows of every two votes on one question: neighbours first, then those two rows apart, and so on."""
    rows = np.arange(len(questions))
    for distance in range(1, MAX_PAIRED):
        rows = rows[rows + distance < len(questions)]
        rows = rows[questions[rows] == questions[rows + distance]]
        if not len(rows):
            return
        yield rows, rows + distance
