import json

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from labeling.entities.catalogue import Entry
from labeling.entities.commands import draw
from labeling.entities.recipe import Recipe, Stratum, choose_entities, draw_tweets
from tests.builders import add_tweets, api_client, page_client, run_jobs

RECIPE = {"concepts": 1, "frequent": 1, "mid_frequent": 0, "per_entity": 3, "without_entities": 2, "seed": 7}


@pytest.fixture
def stocked(study, listed):
    add_tweets(
        study, [f"{word} {n}" for word, count in [("Obama", 9), ("Paris", 4), ("plain", 8)] for n in range(count)]
    )
    listed(Entry("Obama", "Person"), Entry("Paris", "City"))


def drawn(study):
    return list(study.tweets.filter(drawn=True).order_by("pk").values_list("text", flat=True))


def test_mid_frequent_entities_come_from_the_middle_of_those_that_can_fill_their_quota():
    people = [Stratum(f"p{n}", "Person", list(range(n))) for n in [900, 800, 700, 600, 500, 400, 300, 200, 3, 2, 1]]
    cities = [Stratum(f"c{n}", "City", list(range(n))) for n in [150, 120, 30, 20, 10]]
    chosen = choose_entities(Recipe(concepts=2), [Stratum("rare", "Band", [1]), *cities, *people])
    assert [stratum.name for stratum in chosen] == ["p900", "p800", "p500", "p400", "c150", "c120", "c30", "c20"]


@given(st.lists(st.sets(st.integers(0, 30)), max_size=5), st.integers(0, 10), st.integers(0, 99))
def test_no_tweet_is_drawn_twice_and_a_quota_is_short_only_when_nothing_is_left(mentions, quota, seed):
    strata = [Stratum(str(n), "", list(tweets)) for n, tweets in enumerate(mentions)]
    draw_tweets(Recipe(per_entity=quota, seed=seed), strata, [])
    taken = [tweet for stratum in strata for tweet in stratum.drawn]
    assert len(taken) == len(set(taken))
    for stratum in strata:
        assert set(stratum.drawn) <= set(stratum.tweets)
        assert len(stratum.drawn) == quota or set(stratum.tweets) <= set(taken)


def test_only_the_draw_is_served_until_it_is_cleared(study, manager, stocked):
    client = api_client(manager)

    def label_everything():
        served, card = [], client.post("/api/studies/demo/next/").data
        while card:
            served.append(card["tweet"]["text"])
            answer = {
                "card": card["card"],
                "label": "neutral",
                "targets": {t["id"]: "neutral" for t in card["targets"]},
            }
            card = client.post("/api/studies/demo/answers/", answer).json()["next"]
        return served

    client.post("/api/studies/demo/draw/", RECIPE)
    run_jobs()
    assert [text.split()[0] for text in drawn(study)] == ["Obama"] * 3 + ["plain"] * 2
    assert sorted(label_everything()) == drawn(study)

    client.delete("/api/studies/demo/draw/")
    run_jobs()
    assert (client.get("/api/studies/demo/draw/").json(), drawn(study)) == ({"draw": None}, [])
    assert len(label_everything()) == 16


def test_the_preview_changes_nothing_and_is_what_gets_drawn(study, manager, stocked):
    client = page_client(manager)
    client.post("/studies/demo/entities/draw/", RECIPE)
    run_jobs()
    page = client.get("/studies/demo/entities/draw/")
    assert "Preview: 5 of 21 tweets" in page.text
    assert drawn(study) == []

    client.post("/studies/demo/entities/draw/", RECIPE | {"draw": ""})
    run_jobs()
    study.refresh_from_db()
    assert study.draw == page.context["preview"]


def test_the_seed_decides_the_draw(study, stocked):
    draws = []
    for seed in ("1", "2", "1"):
        result = CliRunner().invoke(
            draw, ["demo", "--per-entity", "3", "--without-entities", "2", "--seed", seed, "--json"]
        )
        assert json.loads(result.stdout)["drawn"] == 8
        draws.append(drawn(study))
    assert draws[0] == draws[2] != draws[1]


def test_a_draw_without_targets_says_what_to_do(study):
    add_tweets(study, 3)
    assert "Add or discover entities" in str(CliRunner().invoke(draw, ["demo"]).exception)
