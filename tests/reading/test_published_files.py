from collections import Counter

import pytest

from labeling.reading.records import LeftOut


@pytest.mark.parametrize(
    ("name", "tweets", "left_out"),
    [
        ("sanders-full-corpus.csv", 5113, []),
        ("testdata.manual.2009.06.14.csv", 498, []),
        ("twitter-2014sarcasm-A.tsv", 86, []),
        ("api-v1.json", 25, []),
        ("api-v2-pages.jsonl", 100, []),
        ("api-v2-stream.jsonl", 7, [8]),
        ("tweets.js", 3, []),
        ("doccano-classes.jsonl", 3, []),
        ("doccano-spans.jsonl", 3, []),
        ("label-studio.json", 1, []),
    ],
)
def test_a_published_file_reads_as_it_is(read_path, data_dir, name, tweets, left_out):
    rows = read_path(data_dir / "as-published" / name, scheme=None)
    assert len({row.id for row in rows if not isinstance(row, LeftOut)}) == tweets
    assert [row.line for row in rows if isinstance(row, LeftOut)] == left_out


def test_ss_tweet_has_the_label_counts_of_the_sts_gold_paper(read_path, data_dir):
    rows = read_path(data_dir / "as-published/twitter4242.txt", encoding="windows-1252")
    assert len({row.id for row in rows}) == 4240
    assert Counter(row.label for row in rows) == {"negative": 1037, "neutral": 1953, "positive": 1252}


def test_the_published_debate_file_has_the_votes_of_the_converted_one(read_path, data_dir):
    def votes(name):
        return [(row.id, who[-1], label) for row in read_path(data_dir / name) for who, label in row.votes]

    assert votes("as-published/debate08_sentiment_tweets.tsv") == votes("votes/debate.csv")
