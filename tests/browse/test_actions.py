import pytest
from click.testing import CliRunner
from django.apps import apps

from labeling.intake.commands import import_
from labeling.models import Vote
from tests.builders import add_member, api_client, page_client, run_jobs

API = "/api/studies/demo/"


def act(member, action, *tweets):
    return api_client(member).post(f"{API}tweets/actions/", {"action": action, "ids": [tweet.pk for tweet in tweets]})


def states(tweet):
    return set(tweet.questions.values_list("state", flat=True))


def test_a_queued_tweet_is_served_even_though_it_came_with_a_label(manager, annotators, tweets):
    assert act(manager, "queue", tweets["decided"], tweets["agreed"]).json()["message"].startswith("Queued 1 tweet. ")
    act(manager, "close", tweets["open"])
    assert api_client(annotators[0]).post(f"{API}next/").json()["tweet"]["text"] == tweets["decided"].text


def test_an_excluded_tweet_keeps_its_votes_and_can_come_back(study, manager, tweets):
    votes = Vote.objects.count()
    act(manager, "exclude", tweets["open"], tweets["waiting"])
    run_jobs()
    assert (states(tweets["open"]), Vote.objects.count(), study.imports.get().size) == ({"excluded"}, votes, 3)
    assert api_client(manager).post(f"{API}next/").status_code == 204
    act(manager, "include", tweets["open"])
    assert states(tweets["open"]) == {"open"}


def test_closing_lets_the_votes_so_far_count(manager, tweets):
    assert act(manager, "close", tweets["open"], tweets["agreed"]).json() == {"message": "Closed 2 questions."}
    assert states(tweets["open"]) == {"agreed", "disputed"}
    act(manager, "reopen", tweets["open"])
    assert states(tweets["open"]) == {"open"}


def test_the_page_sends_ticked_tweets_to_review_and_returns_to_the_search(manager, tweets):
    given = {"action": "review", "ids": [tweets["agreed"].pk]}
    for back, expected in [("/studies/demo/tweets/?q=a", "?q=a"), ("//elsewhere.example/", "")]:
        response = page_client(manager).post("/studies/demo/tweets/actions/", given | {"back": back})
        assert response.url == f"/studies/demo/tweets/{expected}"
    assert {question.flag for question in tweets["agreed"].questions.all()} == {"sent"}


def test_one_target_can_be_excluded_and_included(manager, tweets):
    target = tweets["open"].questions.exclude(entity=None).get()
    assert api_client(manager).put(f"{API}targets/{target.pk}/", {"excluded": True}).json()["state"] == "excluded"
    page_client(manager).post(f"/studies/demo/tweets/targets/{target.pk}/", {"include": ""})
    assert states(tweets["open"]) == {"open"}


def test_a_reviewer_may_look_but_not_act(study, tweets):
    reviewer = add_member(study, "reviewer", "reviewer")
    assert "Erase text" not in page_client(reviewer).get("/studies/demo/tweets/").text
    assert act(reviewer, "erase", tweets["open"]).status_code == 403


def test_an_erased_text_is_in_no_table_and_a_re_import_does_not_bring_it_back(study, manager, tmp_path):
    (tmp_path / "tweets.csv").write_text(
        "id,text,author,town,target,annotator,label\n"
        "1,my Secretword about Obama,secretname,Secretville,Obama,first,positive\n"
        "2,another about Obama,someone,Paris,Obama,first,negative\n"
    )
    arguments = ["demo", str(tmp_path / "tweets.csv")]
    CliRunner().invoke(import_, arguments)
    act(manager, "erase", study.tweets.get(external_id="1"))
    assert CliRunner().invoke(import_, arguments).exit_code == 0
    act(manager, "include", study.tweets.get(external_id="1"))

    stored = repr([list(model.objects.values()) for model in apps.get_app_config("labeling").get_models()]).lower()
    assert "secret" not in stored and "paris" in stored
    assert (Vote.objects.count(), study.tweets.get(external_id="1").excluded) == (2, True)


@pytest.mark.parametrize("kind", ["export", "release", "export-predictions"])
def test_erasing_waits_for_a_job_that_would_store_the_text_afterwards(study, manager, tweets, kind):
    study.jobs.create(kind=kind, state="running")
    assert act(manager, "erase", tweets["open"]).status_code == 409
    assert not study.tweets.filter(excluded=True).exists()
    study.jobs.update(state="done")
    assert act(manager, "erase", tweets["open"]).status_code == 200
