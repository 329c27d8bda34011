import csv
import random

import numpy as np
import pytest

from labeling.studies.lifecycle import create_study
from learning.statistics import maxent_baseline, vocabulary_of
from tests.builders import add_decision, add_member, add_tweets, api_client, page_client, run_jobs


def test_vocabulary_and_sparsity_follow_the_papers_formula():
    vocabulary = vocabulary_of(["Good good day :)", "bad day"])
    assert (vocabulary.size, vocabulary.sparsity) == (4, 1 - (3 + 2) / (2 * 4))
    assert vocabulary_of([]).sparsity is None


def test_the_baseline_needs_ten_tweets_of_each_label():
    texts = [f"{word} {number}" for word in ("good", "bad") for number in range(10)]
    truth = [text.startswith("good") for text in texts]
    assert maxent_baseline(texts, truth, range(20)).accuracy == 100
    assert maxent_baseline(texts[1:], truth[1:], range(19)) is None
    assert maxent_baseline([], [], []) is None


def test_the_baseline_gains_nothing_from_duplicates():
    truth = random.Random(0).choices([True, False], k=100)
    texts = [f"word{number}" for number in range(100)]
    assert maxent_baseline(texts * 5, truth * 5, texts * 5).accuracy < 65


def test_the_baseline_is_close_to_the_papers_on_sts_gold(data_dir):
    with (data_dir / "sts-gold/sts_gold_tweet.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter=";"))
    texts = [row["tweet"] for row in rows]
    baseline = maxent_baseline(texts, [row["polarity"] == "4" for row in rows], texts)
    assert baseline.accuracy == pytest.approx(85.69, abs=1.5)


def test_only_the_studies_that_one_manages_are_compared(study, manager):
    sizes = {"one": 2, "two": 3, "three": 7, "reviewed": 4}
    for name, size in sizes.items():
        other = create_study(name, None)
        add_member(other, "manager", "reviewer" if name == "reviewed" else "manager")
        for tweet in add_tweets(other, [f"word{number} " * 2 + name[: number + 1] for number in range(size)]):
            add_decision(tweet, "positive")
    page, api, url = page_client(manager), api_client(manager), "/api/studies/demo/statistics/"
    assert "Not computed yet" in page.get("/studies/demo/gold/statistics/").text
    page.post("/studies/demo/gold/statistics/")
    run_jobs()

    compared = api.get(url).json()
    figures = {
        row["slug"]: (row["statistics"]["tweets"], row["statistics"]["vocabulary"]) for row in compared["studies"]
    }
    assert figures == {"demo": (0, 0), "one": (2, 4), "two": (3, 6), "three": (7, 12)}
    pearson = np.corrcoef([2, 3, 7], [4, 6, 12])[0, 1]
    assert compared["correlations"][0]["pearson"] == pytest.approx(pearson)
    shown = page.get("/studies/demo/gold/statistics/").text
    assert f"{pearson:.2f}" in shown and "reviewed" not in shown and "Compute them" not in shown
    assert api.get(url, {"study": ["one", "two", "reviewed"]}).json()["correlations"][0]["pearson"] is None
    assert [len(api.post(url, {"rule": rule}).json()) for rule in ("unanimous", "majority")] == [0, 4]
