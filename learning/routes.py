"""When the random route gets its turn. The live queue and the simulator both ask here."""

RANDOM_START = 100
RANDOM_PERCENT = 30


def is_random_turn(served: int, start: int = RANDOM_START, percent: int = RANDOM_PERCENT) -> bool:
    """Whether the tweet that follows `served` others is a random one. The turns are evenly spaced."""
    since_start = served - start
    return since_start < 0 or (since_start + 1) * percent // 100 > since_start * percent // 100
