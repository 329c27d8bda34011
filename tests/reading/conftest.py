import pytest

from labeling.reading.archives import unpacked
from labeling.reading.choices import Choices
from labeling.reading.tables import open_table
from labeling.reading.tweets import TweetReader

SCHEME = ["negative", "neutral", "positive", "mixed", "other"]


@pytest.fixture
def read_path():
    def read_path(path, scheme=SCHEME, **given):
        choices, rows = Choices(**given), []
        with unpacked([path]) as files:
            for file in files:
                with open_table(file, choices) as table:
                    rows += TweetReader(table, choices, scheme)
        return rows

    return read_path


@pytest.fixture
def read(write, read_path):
    """The rows of a file with this content, those left out included."""
    return lambda content, name="tweets.csv", **given: read_path(write(content, name), **given)
