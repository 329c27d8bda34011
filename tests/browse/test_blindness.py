import pytest

from labeling.models import Question
from labeling.queue.lineup import pick
from tests.builders import add_decision, add_target, add_tweets, api_client, page_client

API = "/api/studies/demo/"


def revealed_states(member):
    return set(Question.objects.filter(abstentions__member=member).values_list("state", flat=True))


def test_browsing_neither_shows_nor_locks_an_unfinished_question(study, manager, tweets):
    pages = ["tweets/", f"tweets/{tweets['open'].pk}/"]
    for page in pages:
        assert ">other</span>" not in page_client(manager).get(f"/studies/demo/{page}").text
    for call in [*pages, "targets/", "votes/"]:
        assert '"other"' not in api_client(manager).get(API + call).text
    assert revealed_states(manager) == {"agreed", "disputed", "decided"}
    assert api_client(manager).post(f"{API}next/").json()["tweet"]["text"] == "open for Obama"


@pytest.mark.parametrize("query", ["label=other", "gold=other", "disagree=1&q=open", "differs=1&q=open"])
def test_no_filter_tells_of_an_unfinished_question_even_a_decided_one(manager, tweets, query):
    add_decision(tweets["open"], "other")
    for call in ("tweets", "targets", "votes"):
        assert api_client(manager).get(f"{API}{call}/?{query}").json()["results"] == []


def test_asking_for_the_votes_shows_them_and_ends_ones_own_labelling(manager, tweets):
    page = page_client(manager).post(f"/studies/demo/tweets/{tweets['open'].pk}/", follow=True)
    assert ">other</span>" in page.text
    assert api_client(manager).post(f"{API}next/").json()["tweet"]["text"] != "open for Obama"


def test_the_api_lists_unfinished_votes_only_on_request(manager, tweets):
    votes = api_client(manager).get(f"{API}votes/?unfinished=true&q=open").json()["results"]
    assert [(vote["entity"], vote["annotator"], vote["label"]) for vote in votes] == [
        (None, "annotator1", "other"),
        (None, "annotator2", "mixed"),
        ("Obama", "annotator1", "other"),
    ]
    assert revealed_states(manager) == {"open"}


def test_an_entitys_figures_leave_out_imported_labels_that_are_being_asked_again(study, manager):
    (tweet,) = add_tweets(study, ["Acme"])
    add_decision(tweet, "positive")
    target = add_decision(add_target(tweet, "Acme"), "negative")

    def shown():
        figures = api_client(manager).get(f"{API}entities/{target.entity_id}/figures/").json()
        return figures["labels"]["negative"], figures["differing"]

    assert shown() == (1, 1)
    pick(study, [tweet.pk])
    assert shown() == (0, 0)
    assert api_client(manager).post(f"{API}next/").json()["targets"]
    assert shown() == (0, 0)
