import pytest

from tests.builders import add_decision, add_tweets

OPINIONS = {"negative": "is awful, I hate it", "neutral": "opens on Monday", "positive": "is great, I love it"}


@pytest.fixture
def make_rows():
    def make(count, subject="Museum"):
        labels = [list(OPINIONS)[number % 3] for number in range(count)]
        return [(f"{subject} {number} {OPINIONS[label]}", label) for number, label in enumerate(labels)]

    return make


@pytest.fixture
def tweets(study, make_rows):
    """36 labelled tweets, and then 6 unlabelled."""
    rows = make_rows(42)
    added = add_tweets(study, [text for text, _ in rows])
    for tweet, (_, label) in zip(added[:36], rows, strict=False):
        add_decision(tweet, label)
    return added


@pytest.fixture
def write_csv(tmp_path):
    def write(name, rows):
        path = tmp_path / name
        path.write_text("text,label\n" + "".join(f'"{text}",{label}\n' for text, label in rows))
        return path

    return write
