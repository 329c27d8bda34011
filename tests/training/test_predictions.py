import csv
import io

import pytest

from labeling.models import Study, Tweet
from labeling.queue.blindness import locked_questions
from labeling.reading.duplicates import group_of
from labeling.training import export
from tests.builders import add_decision, add_member, add_target, add_tweets, api_client, page_client, run_jobs
from tests.training.texts import decide, made_up, train, truth

API = "/api/studies/demo"


def predict(member, *texts):
    client = api_client(member)
    job = client.post(f"{API}/predictions/", {"texts": texts}).json()
    run_jobs()
    return client.get(f"{API}/jobs/{job['id']}/").json()["result"]


def exported(member):
    client = api_client(member)
    assert client.post(f"{API}/predictions/export/", {"stop_labelling": True}).status_code == 202
    run_jobs()
    content = b"".join(client.get(f"{API}/predictions/export/").streaming_content).decode()
    return list(csv.DictReader(io.StringIO(content, newline="")))


@pytest.mark.parametrize("learner", ["default", "char-ngrams"])
def test_the_api_predicts_in_order_with_any_learner(study, manager, tweets, encoder, learner):
    Study.objects.update(learner=learner)
    train(study, wait=True)

    result = predict(manager, {"text": "love wonderful"}, {"text": "hate awful"}, {"text": "love wonderful"})

    assert [found["label"] for found in result["predictions"]] == ["positive", "negative", "positive"]
    first = result["predictions"][0]
    assert first["confidence"] == first["probabilities"]["positive"]
    assert sum(first["probabilities"].values()) == pytest.approx(1, abs=0.001)
    assert "wonderful" not in str(list(study.jobs.values()))


def test_two_targets_in_one_text_get_their_own_labels(study, manager):
    for tweet in add_tweets(study, [f"{text} Acme" for text in made_up(45)]):
        add_decision(add_target(tweet, "Acme"), truth(tweet.text))
    train(study)
    text = "love the phone, but hate the carrier"

    result = predict(manager, {"text": text, "target": "phone"}, {"text": text, "target": "it", "spans": [[29, 36]]})

    assert [found["label"] for found in result["predictions"]] == ["positive", "negative"]


def test_a_renamed_label_is_predicted_by_its_new_name(study, manager, run):
    study.labels.filter(name="positive").update(name="pleased")
    assert predict(manager, {"text": "love"})["predictions"][0]["label"] == "pleased"


@pytest.mark.parametrize(
    ("texts", "status", "cause"),
    [
        ([], 400, "at least 1"),
        ([{"text": "a"}] * 1001, 400, "no more than 1000"),
        ([{"text": "a", "target": "a", "spans": [[0, 2]]}], 400, "within the text"),
        ([{"text": "a", "target": "a"}], 409, "no model of targets"),
    ],
)
def test_what_cannot_be_predicted_is_refused_at_once(manager, run, texts, status, cause):
    response = api_client(manager).post(f"{API}/predictions/", {"texts": texts})
    assert (response.status_code, cause in response.text) == (status, True)


def test_trying_one_of_the_studys_tweets_ends_its_labelling_for_that_manager_alone(study, manager, annotators):
    decide(add_tweets(study, made_up(30)))
    (tweet,) = add_tweets(study, ["love this one very much"])
    Tweet.objects.filter(pk=tweet.pk).update(group=group_of(tweet.text))
    train(study)
    client = page_client(manager)

    result_url = client.post("/studies/demo/model/try/", {"text": "RT @a: Love this one very much!"}).url
    run_jobs()

    assert "no longer served to you" in client.get(result_url).text
    assert page_client(add_member(study, "manager2", "manager")).get(result_url).status_code == 404
    assert api_client(manager).post(f"{API}/next/").status_code == 204
    assert api_client(annotators[0]).post(f"{API}/next/").json()["tweet"]["id"] == tweet.external_id


def test_the_export_has_every_included_tweet_marked_as_a_models(study, manager, tweets, encoder):
    formula, copy, excluded = add_tweets(study, ["=love great", "hate awful", "saw"])
    Tweet.objects.filter(pk=copy.pk).update(is_copy=True, external_id="1234567890123456789")
    Tweet.objects.filter(pk=excluded.pk).update(excluded=True)
    train(study, wait=True)

    rows = {row["id"]: row for row in exported(manager)}

    assert len(rows) == 152
    assert sum(rows[tweet.external_id]["model_label"] == truth(tweet.text) for tweet in tweets) > 140
    assert rows["1234567890123456789"]["model_label"] == "negative"
    assert rows[formula.external_id]["text"] == "'=love great"
    assert all(row["labelled_by"].startswith("model run") for row in rows.values())
    assert study.events.filter(subject="export", actor="manager").exists()


def test_the_export_goes_only_to_a_manager_who_has_given_up_labelling(study, manager, run):
    other = api_client(add_member(study, "manager2", "manager"))
    assert other.post(f"{API}/predictions/export/", {"stop_labelling": False}).status_code == 400

    exported(manager)

    manager.refresh_from_db()
    assert len(locked_questions(manager, study.questions.all())) == 60
    assert api_client(manager).post(f"{API}/next/").status_code == 204
    assert other.get(f"{API}/predictions/export/").status_code == 403
    assert other.post(f"{API}/next/").status_code == 200


def test_a_forgotten_export_cannot_be_downloaded(study, manager, run):
    exported(manager)
    export.forget(study)
    assert api_client(manager).get(f"{API}/predictions/export/").status_code == 409
