import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from labeling.models import Abstention, Question, Route
from labeling.training import serializers
from tests.builders import add_member, add_tweets, add_votes, api_client, page_client, run_jobs
from tests.training.texts import decide, made_up, train, truth

MODEL, API = "/studies/demo/model", "/api/studies/demo"
TABS = ["", "shares/", "doubts/", "predictions/", "runs/"]


@pytest.fixture
def mislabelled(study, tweets):
    """A plainly negative tweet with a positive label."""
    decide(tweets[61:])
    (question,) = decide([tweets[60]], label_of=lambda text: "positive")
    assert truth(question.tweet.text) == "negative"
    return question


def test_before_the_first_run_each_tab_says_what_to_do(manager):
    client = page_client(manager)
    for tab in TABS:
        assert 'class="empty"' in client.get(f"{MODEL}/{tab}").text
    assert client.get(f"{MODEL}/charts/curve.svg").status_code == 404
    assert api_client(manager).get(f"{API}/model/").status_code == 409


def test_only_managers_see_anything_of_the_model(study, run):
    reviewer = add_member(study, "reviewer", "reviewer")
    assert {page_client(reviewer).get(f"{MODEL}/{tab}").status_code for tab in TABS} == {403}
    calls = ["model/", "model/doubts/", "model/uncertain/", "runs/", "shares/", "predictions/export/"]
    assert {api_client(reviewer).get(f"{API}/{call}").status_code for call in calls} == {403}


def test_the_api_answers_as_its_schema_says(manager, run):
    client = api_client(manager)
    for call, serializer in (
        ("model", serializers.CurrentModelSerializer),
        ("shares", serializers.StudySharesSerializer),
    ):
        answer = client.get(f"{API}/{call}/").json()
        assert serializer(answer).data == answer
    assert client.get(f"{API}/runs/1/").json()["tweet"]["labelled"] == 60


def test_the_model_is_set_beside_the_annotators(study, manager, annotators):
    for number, tweet in enumerate(add_tweets(study, made_up(6))):
        second = "other" if number == 0 else truth(tweet.text)
        add_votes(tweet, {annotators[0]: truth(tweet.text), annotators[1]: second})

    # Of three negative votes two were matched, and all four positive ones.
    assert train(study).figures["tweet"]["annotator_f1"] == pytest.approx((2 / 3 + 1) / 2)
    assert "83.3 <small>alpha 0." in page_client(manager).get(f"{MODEL}/").text


def test_the_least_sure_come_without_a_guess_and_the_manager_can_label_them_next(study, manager, run):
    client = api_client(manager)
    uncertain = client.get(f"{API}/model/uncertain/").json()
    assert set(uncertain[0]) == {"id", "text"}
    assert uncertain[0]["text"] in page_client(manager).get(f"{MODEL}/").text

    page_client(manager).post(f"{MODEL}/serve-least-sure/")

    assert client.post(f"{API}/next/").json()["tweet"] in uncertain
    assert study.tweets.get(started=True).route == Route.PICKED


def test_doubted_gold_is_revealed_only_on_request_and_review_does_not_change_it(study, manager, mislabelled):
    assert train(study).opinion_on(mislabelled.pk)[0] == "negative"
    client = page_client(manager)
    assert mislabelled.tweet.text not in client.get(f"{MODEL}/").text
    assert not Abstention.objects.exists()

    assert mislabelled.tweet.text in client.get(f"{MODEL}/doubts/").text
    assert list(manager.abstentions.values_list("question", flat=True)) == [mislabelled.pk]

    client.post(f"{MODEL}/doubts/", {"question": [*study.questions.values_list("pk", flat=True), "x"]})
    assert list(study.questions.filter(flag=Question.Flag.DOUBTED)) == [mislabelled]
    (doubt,) = api_client(manager).get(f"{API}/model/doubts/").json()
    assert (doubt["gold"], doubt["model_label"], doubt["entity"]) == ("positive", "negative", None)


def test_an_unfinished_question_is_never_among_the_doubts(study, manager, tweets, annotators):
    decide(tweets[61:])
    question = add_votes(tweets[60], {annotators[0]: "positive"})
    assert train(study).opinion_on(question.pk)
    assert api_client(manager).get(f"{API}/model/doubts/").json() == []


def test_train_now_leaves_a_job_and_the_waiting_page_reloads_when_it_is_done(study, manager, tweets):
    client = page_client(manager)
    client.post(f"{MODEL}/train/")
    assert "Waiting for a worker" in client.get(f"{MODEL}/status/").text

    run_jobs()

    assert client.get(f"{MODEL}/status/").headers["HX-Refresh"] == "true"
    assert "is ready" not in client.get(f"{MODEL}/status/?run=1").text
    assert "<svg" in client.get(f"{MODEL}/charts/curve.svg").text
    assert "<svg" in client.get(f"{MODEL}/charts/shares.svg").text


def test_queries_do_not_grow_with_the_study(study, manager, mislabelled):
    def queries():
        train(study)
        for tab in TABS:
            client.get(f"{MODEL}/{tab}")
        with CaptureQueriesContext(connection) as captured:
            assert {client.get(f"{MODEL}/{tab}").status_code for tab in TABS} == {200}
        return len(captured)

    client, more = page_client(manager), add_tweets(study, made_up(200, seed=1))
    before = queries()
    decide(more[:3], label_of=lambda text: "neutral")
    decide(more[3:100])
    assert queries() == before
