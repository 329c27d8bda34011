"""The probabilities that the weighted rule goes by."""

from array import array
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import repeat
from typing import Any

from labeling.gold.rules import Ballot, Rule

DIGITS = 4
NO_LEVEL = -1


def weigh(ballots: Iterable[Ballot], rule: Rule, labels: Sequence[Hashable]) -> Iterator[dict[Any, float] | None]:
    """Each ballot's probabilities in turn; None under another rule, or where no vote names a label.

    Tweets and targets are fitted apart, since annotators confuse different labels on each.
    """
    if rule != Rule.WEIGHTED:
        return repeat(None)
    from labeling.gold.dawid_skene import dawid_skene  # Loads numpy.

    codes = {label: code for code, label in enumerate(labels)}
    annotators: dict[Hashable, int] = {}
    votes, sizes, levels = (array("i"), array("i")), [0, 0], array("b")
    for ballot in ballots:
        level = int(ballot.is_target)
        cast = [vote for vote in zip(ballot.annotators, ballot.labels, strict=True) if vote[1] is not None]
        for annotator, label in cast:
            votes[level].extend((sizes[level], annotators.setdefault(annotator, len(annotators)), codes[label]))
        levels.append(level if cast else NO_LEVEL)
        sizes[level] += bool(cast)
    rows = [iter(dawid_skene(triples, len(labels)).round(DIGITS)) for triples in votes]
    return (None if n == NO_LEVEL else dict(zip(labels, next(rows[n]).tolist(), strict=True)) for n in levels)
