import json

import pytest
from click.testing import CliRunner

from labeling.entities.commands import discover
from labeling.entities.ranking import rank_candidates
from labeling.entities.spotting import proper_nouns
from labeling.models import Entity
from learning.ner import join_tags
from tests.builders import add_tweets, api_client, page_client, run_jobs

TEXTS = [
    "Today we flew to New York with Angela Merkel",
    "Today it rains in New York, says Angela Merkel's aide",
    "so good to be back #NewYork #blessed, thanks @acme http://t.co/#blessed",
    "👍🏽 I think Merkel will buy $ACME on Monday #blessed",
    "what did Merkel say to @acme about $ACME on Monday? I missed it",
]
API = "/api/studies/demo/proposals/"


@pytest.fixture
def proposals(study, manager):
    add_tweets(study, TEXTS)
    api_client(manager).post(API, {"use_model": False})
    run_jobs()
    return {proposal.name: proposal.pk for proposal in study.proposals.all()}


def test_the_text_alone_gives_names_and_tags_but_no_common_word():
    found = {one.name: (one.concept, len(one.mentions)) for one in rank_candidates(TEXTS, proper_nouns(TEXTS))}
    assert found == {
        "New York": ("", 3),
        "Angela Merkel": ("", 2),
        "Merkel": ("", 2),
        "#blessed": ("Hashtag", 2),
        "@acme": ("Account", 2),
        "$ACME": ("Stock", 2),
    }


def test_tags_join_into_names():
    words = [(0, 1, "B-PER"), (2, 3, "I-PER"), (4, 5, "B-PER"), (6, 7, "O"), (8, 9, "I-PER"), (10, 11, "I-LOC")]
    assert join_tags(words) == [(0, 3, "Person"), (4, 5, "Person"), (8, 9, "Person"), (10, 11, "Place")]


# The job outlasts a heartbeat, whose connection must see its row.
@pytest.mark.django_db(transaction=True)
def test_the_model_tells_people_from_places(study, settings):
    settings.ENTITY_MODEL = ""
    add_tweets(study, TEXTS)
    result = json.loads(
        CliRunner().invoke(discover, ["demo", "--json", "--accept", "1"], catch_exceptions=False).stdout
    )
    concepts = {row["entity"]: row["concept"] for row in result["proposals"]}
    assert (result["note"], concepts["New York"], concepts["Merkel"]) == ("", "Place", "Person")
    assert Entity.objects.get().targets.count() == 3


def test_without_its_model_discovery_still_proposes_and_says_why(study, manager, settings, tmp_path):
    settings.ENTITY_MODEL = str(tmp_path)
    add_tweets(study, TEXTS)
    client = page_client(manager)
    client.post("/studies/demo/entities/discover/", {"sample": 100, "use_model": "on"})
    run_jobs()
    page = client.get("/studies/demo/entities/discover/").text
    assert "These come from the text alone" in page and "<mark>New York</mark>" in page


def test_proposals_are_merged_renamed_and_accepted_on_the_page(study, manager, proposals):
    client, url = page_client(manager), "/studies/demo/entities/discover/proposals/"
    client.post(url, {"action": "merge", "ids": [proposals["Angela Merkel"], proposals["Merkel"]]})
    typed = {f"name{proposals['@acme']}": "Acme Ltd", f"concept{proposals['@acme']}": "Company"}
    client.post(url, {"action": "accept", "ids": [proposals["Angela Merkel"], proposals["@acme"]], **typed})
    run_jobs()
    assert {
        entity.name: (entity.concept, entity.aliases, entity.targets.count()) for entity in study.entities.all()
    } == {
        "Angela Merkel": ("", ["Merkel"], 4),
        "Acme Ltd": ("Company", ["@acme"], 2),
    }


def test_what_was_accepted_or_rejected_is_not_proposed_again(study, manager, proposals):
    client = api_client(manager)
    assert client.post(f"{API}accept/", {"ids": [proposals["New York"]]}).status_code == 202
    assert client.post(f"{API}reject/", {"ids": [proposals["#blessed"]]}).status_code == 204
    client.post(API, {"use_model": False})
    run_jobs()
    still_open = {row["name"] for row in client.get(API).json()["results"] if not row["rejected"]}
    assert still_open == proposals.keys() - {"New York", "#blessed"}
