import json

import pytest

from benchmarks.agreement import REFERENCE_ALPHAS, public_alpha, replay_weather
from benchmarks.simulated_studies import Design, alphas_with_a_model, coverage


@pytest.mark.parametrize("name", REFERENCE_ALPHAS)
def test_public_votes_give_their_reference_alpha(data_dir, name):
    assert public_alpha(name) == pytest.approx(REFERENCE_ALPHAS[name], abs=1e-6)


def test_the_command_gives_the_debates_alpha(installation, data_dir):
    installation.run("import", "debate", data_dir / "votes" / "debate.csv")
    levels = json.loads(installation.run("agreement", "debate", "--json").stdout)
    assert (round(levels["tweet"]["alpha"], 6), levels["tweet"]["basis"]) == (0.356089, "sample")
    assert [(levels[name]["alpha"], levels[name]["units"]) for name in ("target", "entity")] == [(None, 0)] * 2
    assert installation.run("agreement", "debate").stdout.startswith("tweet: 0.356 (95% interval 0.3")


def test_the_interval_holds_the_true_alpha_in_95_studies_of_100():
    assert 0.93 <= coverage(Design(100, 0.8), 1000) <= 0.97


def test_a_model_that_picks_hard_tweets_biases_all_tweets_but_not_the_headline():
    design = Design(3000, 0.8)
    headline, overall = alphas_with_a_model(design, 600, 100)
    assert headline.mean() == pytest.approx(design.alpha, abs=0.01)
    assert overall.mean() < design.alpha - 0.1


def test_votes_on_demand_beat_a_fixed_overlap_of_six_with_fewer_votes(data_dir):
    accuracy, votes = replay_weather(200)
    assert accuracy >= 0.82
    assert votes <= 3.5
    assert replay_weather(200, overlap=6)[0] < accuracy
