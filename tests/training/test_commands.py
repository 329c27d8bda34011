import csv
import io
import json

import httpx
import pytest
from click.testing import CliRunner

from labeling.errors import Refusal
from labeling.intake.commands import import_
from labeling.training import commands
from tests.builders import add_decision, add_target, add_tweets
from tests.installation import wait_for
from tests.training.texts import made_up, truth


def invoke(command, *arguments):
    return CliRunner().invoke(command, [str(argument) for argument in arguments], catch_exceptions=False)


def write_csv(path, header, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def labelled_file(path, count, seed):
    return write_csv(path, ["text", "label"], [(text, truth(text)) for text in made_up(count, seed)])


def test_train_and_predict_say_what_is_missing(study, tmp_path):
    with pytest.raises(Refusal, match="no labels to learn from"):
        invoke(commands.train, "demo")
    with pytest.raises(Refusal, match="no labels to learn from"):
        invoke(commands.predict, "demo", labelled_file(tmp_path / "new.csv", 3, 0))


def test_train_reports_its_score_and_what_it_lacks(tweets):
    result = invoke(commands.train, "demo")
    assert "Run 1 learned from 60 tweets" in result.stdout
    assert "lexicon and n-gram features only" in result.stderr
    assert '"mixed" has no example' in result.stderr


def test_predict_keeps_rows_and_ids_and_guards_formulas(run, tmp_path):
    ids = ["1234567890123456789", "007", "-12", "=1+1", "007"]
    file = write_csv(tmp_path / "new.csv", ["id", "text", "label"], [(each, "love it", "unheard of") for each in ids])

    header, *rows = csv.reader(io.StringIO(invoke(commands.predict, "demo", file).stdout))

    assert header == ["id", "label", "confidence"]
    assert [row[0] for row in rows] == ["1234567890123456789", "007", "-12", "'=1+1", "007"]
    assert all(label == "positive" and 0.5 < float(confidence) <= 1 for _, label, confidence in rows)


def test_predict_answers_for_the_target_where_the_file_has_one(study, tweets, tmp_path):
    for tweet in tweets[:60]:
        add_decision(add_target(tweet, "Acme"), truth(tweet.text))
    invoke(commands.train, "demo")
    text = "love the phone, but hate the carrier"
    rows = [(1, text, "phone", 9, 14), (1, text, "carrier", 29, 36), (2, "ordered", "", "", "")]
    file = write_csv(tmp_path / "new.csv", ["id", "text", "target", "start", "end"], rows)

    predicted = csv.DictReader(io.StringIO(invoke(commands.predict, "demo", file).stdout))

    assert [row["label"] for row in predicted] == ["positive", "negative", "neutral"]


def test_predict_without_a_file_trains_if_it_must_and_covers_the_study(study, tweets):
    add_tweets(study, 2)
    assert len(invoke(commands.predict, "demo").stdout.splitlines()) == 1 + 152


def test_predict_has_a_row_for_each_row_with_its_id_as_it_came(run, write):
    file = write("id,text\n1.4E+18,love café\n2,\nNA,hate it\n4,a, b\n".encode("cp1252"))
    result = invoke(commands.predict, "demo", file, "--encoding", "cp1252")
    predicted = [(row["id"], row["label"]) for row in csv.DictReader(io.StringIO(result.stdout))]
    assert predicted == [("1.4E+18", "positive"), ("2", ""), ("NA", "negative"), ("4", "")]
    assert "line 3: It has no text." in result.stderr


def test_predict_trains_again_only_after_a_change(study, tweets, tmp_path):
    file = labelled_file(tmp_path / "new.csv", 9, 5)
    invoke(commands.predict, "demo", file)
    invoke(commands.predict, "demo", file)
    assert study.jobs.filter(kind="train").count() == 1
    invoke(import_, "demo", file)
    invoke(commands.predict, "demo", file)
    assert study.runs.count() == 2


def test_importing_the_predictions_makes_no_gold_of_them(study, run, tmp_path):
    path = tmp_path / "predictions.csv"
    path.write_bytes(invoke(commands.predict, "demo").stdout_bytes)

    invoke(import_, "demo", path)

    assert (study.tweets.count(), study.decisions.count(), study.votes.count()) == (150, 60, 0)


def test_shares_trains_first(tweets):
    assert json.loads(invoke(commands.shares, "demo", "--json").stdout)["tweet"]["sampled"] == 60
    assert "All tweets: 150, of which 60 sampled" in invoke(commands.shares, "demo").stdout


@pytest.mark.parametrize("method", ["default", "char-ngrams"])
def test_simulate_averages_over_its_test_files(tmp_path, encoder, embedded, settings, method):
    settings.HOME = tmp_path
    pool, right = labelled_file(tmp_path / "pool.csv", 130, 0), labelled_file(tmp_path / "right.csv", 30, 1)
    wrong = write_csv(tmp_path / "wrong.csv", ["text", "label"], [("love great", "NEG"), ("hate awful", "Positive")])
    arguments = [pool, "--test", right, wrong, "--budgets", "110,all", "--seeds", 1, "--method", method, "--json"]

    first, again = (json.loads(invoke(commands.simulate, *arguments).stdout) for _ in range(2))

    half = pytest.approx(50, abs=5)
    assert first == again == {"curve": [{"labels": size, "f1": half, "random_f1": half} for size in (110, 130)]}
    assert len(embedded) == (162 if method == "default" else 0)


def test_simulate_refuses_what_it_cannot_replay(tmp_path):
    pool = labelled_file(tmp_path / "pool.csv", 9, 0)
    with pytest.raises(Refusal, match=r"bare\.csv has no labels"):
        invoke(commands.simulate, pool, "--test", write_csv(tmp_path / "bare.csv", ["text"], [["hello there"]]))
    with pytest.raises(Refusal, match="no method"):
        invoke(commands.simulate, pool, "--test", pool, "--method", "oracle")
    assert "113,567,all" in invoke(commands.simulate, pool, "--test", pool, "--budgets", "0").stderr


def test_simulate_says_what_it_leaves_out_and_what_the_pool_has_seen(tmp_path):
    pool = labelled_file(tmp_path / "pool.csv", 30, 0)
    rows = [(f"RT @someone: {made_up(30, 0)[0]}", "pos"), ("", "pos"), ("unseen", "neg"), ("so so", "mixed")]
    test = write_csv(tmp_path / "test.csv", ["text", "label"], rows)
    options = ["--seeds", 1, "--labels", "negative,neutral,positive,mixed"]
    result = invoke(commands.simulate, pool, "--test", test, *options)
    assert "line 3: It has no text." in result.stderr
    assert "1 of the 3 test tweets in test.csv have a duplicate" in result.stderr
    with pytest.raises(Refusal, match="30 of the 30 test tweets"):
        invoke(commands.simulate, pool, "--test", pool)


def test_real_workers_embed_retrain_and_change_what_is_served(installation, tmp_path, make_bert):
    installation.env |= {"GOLDFINCH_ENCODER": make_bert("bert"), "GOLDFINCH_MODEL_CACHE": str(tmp_path / "models")}
    file = write_csv(tmp_path / "tweets.csv", ["text"], [[text] for text in made_up(300)])
    installation.run("import", "demo", file, "--overlap", 1)
    token = installation.run("token", "demo", "manager", "--role", "manager").stdout.strip()
    installation.serve()
    with httpx.Client(
        base_url=f"{installation.url}/api/studies/demo/", headers={"Authorization": f"Token {token}"}
    ) as api:
        api.patch("", json={"random_start": 30})
        for _ in range(30):
            card = api.post("next/").json()
            api.post("answers/", json={"card": card["card"], "label": truth(card["tweet"]["text"])}).raise_for_status()
        wait_for(lambda: (model := api.get("model/").json()).get("encoder") and model["tweet"]["labelled"] == 30)
        # Until the last chunk is embedded, another run may replace this one's choices.
        wait_for(lambda: all(job["finished_at"] for job in api.get("jobs/").json()["results"]))
        least_sure = api.get("model/uncertain/").json()[0]
        assert api.post("next/?ahead=1").json()["tweet"] == least_sure

        job = api.post("predictions/", json={"texts": [{"text": "hate awful"}]}).json()
        result = wait_for(lambda: api.get(f"jobs/{job['id']}/").json()["result"])
        assert result["predictions"][0]["label"] == "negative"
