import numpy as np
import pytest

OPINIONS = (
    ["is awful :(", "is terrible", "is the worst, I hate it", "was horrible #fail", "is broken and useless"],
    ["opens on Monday", "is in the report", "starts at nine", "was moved to the hall", "is listed on page two"],
    ["is wonderful :)", "is great", "is the best, I love it", "was excellent #happy", "is lovely and brilliant"],
)
SUBJECTS = ["phone", "film", "train", "concert", "lecture", "match", "museum", "menu"]
PLACES = ["Leeds", "Porto", "Lagos", "Quito", "Osaka", "Perth", "Turin", "Delhi", "Oslo", "Lima"]


@pytest.fixture(scope="session")
def make_tweets():
    """Model-written tweets, as many negative (0) as neutral (1) and positive (2)."""

    def make(count, seed=0):
        random = np.random.default_rng(seed)
        y = np.arange(count) % 3
        return [
            f"The {random.choice(SUBJECTS)} in {random.choice(PLACES)} {random.choice(OPINIONS[label])} {number}"
            for label, number in zip(y, random.integers(10**5, size=count), strict=True)
        ], y

    return make
