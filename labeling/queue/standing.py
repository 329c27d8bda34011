"""How many more votes a question needs, and what its votes say. Labels are any values; None is "not this entity"."""

from collections import Counter
from collections.abc import Hashable, Sequence

WINNING_LEAD = 2


def lead(labels: Sequence[Hashable]) -> int:
    """How many votes the most frequent label is ahead of the next."""
    first, second, *_ = [*sorted(Counter(labels).values(), reverse=True), 0, 0]
    return first - second


def missing_on_demand(labels: Sequence[Hashable], max_votes: int) -> int:
    """The fewest further votes that could give one label a lead of two, within the maximum."""
    return max(0, min(WINNING_LEAD - lead(labels), max_votes - len(labels)))


def is_dismissed(labels: Sequence[Hashable]) -> bool:
    """Whether a majority says that the target is not this entity."""
    return 2 * labels.count(None) > len(labels)
