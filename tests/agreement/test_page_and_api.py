import html
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from labeling.agreement import stored
from labeling.agreement.drawing import CHARTS
from labeling.agreement.headline import current_headline
from labeling.models import Abstention, Route, Vote
from labeling.queue.lineup import line_up_uncertain
from labeling.studies.lifecycle import change_study
from labeling.studies.members import change_member
from tests.builders import add_member, add_target, add_tweets, add_votes, api_client, page_client, run_jobs
from tests.labelling import Labeller

PAGE, API = "/studies/demo/agreement/", "/api/studies/demo/agreement/"
NAMES = {"-": "negative", "0": "neutral", "+": "positive", "m": "mixed"}


def vote(study, team, patterns, *, entity=None, route=Route.RANDOM):
    """A new tweet for each pattern, such as "++-", which holds one vote for each of the team."""
    for tweet, pattern in zip(add_tweets(study, len(patterns)), patterns, strict=True):
        labels = {member: NAMES[sign] for member, sign in zip(team, pattern, strict=False)}
        add_votes(add_target(tweet, entity) if entity else tweet, labels, route)


def details(manager, level="tweet"):
    return api_client(manager).get(f"{API}{level}/").json()


def findings(manager, level="tweet"):
    return " ".join(finding["text"] for finding in details(manager, level)["findings"])


def test_a_new_study_says_why_there_is_no_alpha(manager):
    page = page_client(manager).get(PAGE).text
    assert "No question has two votes yet." in page
    assert "Nothing to take apart yet" in page
    assert details(manager)["labels"] == []


def test_a_small_studys_alpha_follows_each_vote(study, manager, annotators):
    vote(study, annotators, ["++", "--"])
    assert api_client(manager).get(API).json()["tweet"]["alpha"] == 1
    vote(study, annotators, ["+-"])
    found = api_client(manager).get(API).json()
    assert (found["tweet"]["alpha"], found["tweet"]["basis"], found["current"]) == (pytest.approx(4 / 9), "all", True)


def test_a_large_studys_figures_come_from_a_job_and_say_when_they_are_old(study, manager, annotators, monkeypatch):
    monkeypatch.setattr(stored, "SMALL_FOR_HEADLINE", 1)
    monkeypatch.setattr(stored, "SMALL_FOR_REPORT", 1)
    client = api_client(manager)
    vote(study, annotators, ["++", "--"])
    assert client.get(API).status_code == 202
    assert "Measuring agreement" in page_client(manager).get(PAGE).text
    run_jobs()
    assert client.get(API).json()["current"]
    vote(study, annotators, ["+-"])
    old = client.get(API).json()
    assert (old["tweet"]["units"], old["current"], current_headline(study)["tweet"]["units"]) == (2, False, 3)
    run_jobs()
    assert client.get(API).json()["tweet"]["units"] == 3


def test_one_disagreement_in_skewed_data_is_explained(study, manager, annotators):
    vote(study, annotators, ["++"] * 19 + ["+-"])
    page = page_client(manager).get(PAGE).text
    assert "Votes match 95% of the time, but one label is so common that 95% would match by chance" in page


@pytest.mark.parametrize(
    ("split", "agreed", "verdict"), [(1, 10, "too few"), (0, 20, "reliable"), (6, 17, "unclear"), (20, 10, "low")]
)
def test_alpha_is_read_by_its_interval(study, annotators, split, agreed, verdict):
    vote(study, annotators, ["+-"] * split + ["++", "--"] * agreed)
    assert current_headline(study)["tweet"]["verdict"] == verdict


def test_a_scale_also_gets_an_ordinal_alpha(study, annotators):
    vote(study, annotators, ["++", "--", "00", "0+"])
    assert "ordinal" not in current_headline(study)["tweet"]
    change_study(study, None, ordered_labels=True)
    figure = current_headline(study)["tweet"]
    assert figure["ordinal"]["alpha"] > figure["alpha"]


def test_skipped_and_unfinished_questions_are_counted(study, annotators):
    vote(study, annotators, ["+++", "--"])
    labeller = Labeller(annotators[2])
    labeller.answer(labeller.next(), skip=True)
    figure = current_headline(study)["tweet"]
    assert (figure["skipped"], figure["unfinished"]) == (1, 1)


def test_a_removed_members_votes_stay_and_set_aside_ones_leave(study, manager, annotators):
    vote(study, annotators, ["++-", "--+"])
    before = current_headline(study)["tweet"]["alpha"]
    change_member(annotators[2], manager, state="removed")
    assert current_headline(study)["tweet"]["alpha"] == before < 0
    change_member(annotators[2], manager, set_aside=True)
    assert current_headline(study)["tweet"]["alpha"] == 1


def test_the_tweets_that_a_model_lines_up_stay_out_of_the_headline(study, manager, annotators):
    change_study(study, None, overlap=2, random_start=0, random_percent=50)
    last_in_order = sorted(add_tweets(study, 100), key=lambda tweet: tweet.position)[-30:]
    line_up_uncertain(study, [tweet.pk for tweet in last_in_order], run=1)
    hard = {tweet.external_id for tweet in last_in_order}
    for turn, labeller in enumerate(map(Labeller, annotators[:2])):
        card = labeller.next()
        for _ in range(60):
            side = int(card["tweet"]["id"]) + turn * (card["tweet"]["id"] in hard)
            card = labeller.answer(card, ["negative", "positive"][side % 2])["next"]
    routes = {row["name"]: (row["units"], row["alpha"]) for row in details(manager)["routes"]}
    assert routes["the random sample"] == routes["random route"] == (30, 1)
    assert routes["uncertain route"][1] < routes["all tweets"][1] < 0.1
    assert "The model picks hard tweets" in findings(manager)


def test_findings_name_the_confused_pair_and_the_annotator_who_differs(study, manager, annotators):
    vote(study, [*annotators, manager], ["++++", "----", "---m", "---m", "+++m"] * 12)
    text = findings(manager)
    assert "“negative” and “mixed” are confused most: 67% of all disagreement." in text
    assert "manager matches colleagues 40% of the time, against 80% for the others" in text
    assert "“mixed” is the least reliable label" in text


def test_nobody_is_singled_out_when_all_differ_alike(study, manager, annotators):
    vote(study, annotators, ["+++", "---", "++-", "+-+", "-++"] * 8)
    assert "matches colleagues" not in findings(manager)


def test_versions_of_the_guidelines_are_compared(study, manager, annotators):
    for version, patterns in enumerate((["+-", "++", "--"] * 10, ["++", "--"] * 15), 1):
        vote(study, annotators, patterns)
        Vote.objects.filter(guidelines_version=None).update(guidelines_version=version)
    found = details(manager)
    assert [(row["version"], row["units"]) for row in found["versions"]] == [(1, 30), (2, 30)]
    assert [row["alpha"] for row in found["periods"]] == [row["alpha"] for row in found["versions"]]
    assert "With version 2 of the guidelines, alpha rose from 0.34 to 1.00." in findings(manager)


def test_figures_on_a_few_questions_are_withheld_and_nobody_is_unblinded(study, manager, annotators):
    vote(study, annotators, ["+-", "mm"], entity="Rare")
    assert details(manager, "target")["confusions"] == []
    vote(study, annotators, ["++", "--"] * 5, entity="Common")
    assert [row["name"] for row in details(manager, "target")["entities"]] == ["Common"]
    page_client(manager).get(PAGE)
    assert not Abstention.objects.exists()


def test_each_figure_leads_to_as_many_tweets_as_it_counts(study, manager, annotators):
    vote(study, annotators, ["+++", "---", "++-", "0m0"] * 16, entity="Acme")
    vote(study, annotators, ["+-0"] * 5, entity="Acme", route=Route.UNCERTAIN)
    add_tweets(study, 3)
    found, client = details(manager, "target"), api_client(manager)
    counted = {"routes": "units", "entities": "units", "periods": "units", "confusions": "questions", "pairs": "shared"}
    for part, size in counted.items():
        assert found[part]
        for row in found[part]:
            assert len(client.get(f"/api{row['tweets']}").json()["results"]) == row[size], row


def test_every_chart_and_list_opens_and_shows_names_as_typed(study, manager, annotators):
    vote(study, [*annotators[:2], add_member(study, "<b>")], ["+++", "---", "++-"] * 4, entity="<i>{{ x }}")
    client = page_client(manager)
    page = client.get(PAGE).text
    assert html.escape("<i>{{ x }}") in page
    assert not re.search("<[bi]>", page)
    for name in CHARTS:
        chart = client.get(f"{PAGE}target/{name}.svg")
        assert chart["Content-Type"].startswith("image/svg+xml")
        assert chart["Content-Security-Policy"].startswith("default-src 'none'")
    for part, name in {"annotators": "annotator1", "pairs": "annotator2", "entities": "{{ x }}"}.items():
        assert name in client.get(f"{PAGE}target/{part}/").text
    for missing in ("tweet/labels.svg", "headline/labels.svg", "target/other.svg", "target/alpha/"):
        assert client.get(PAGE + missing).status_code == 404


def test_the_page_takes_as_many_queries_for_a_larger_team(study, manager, annotators):
    client, queries = page_client(manager), []
    for extra in (1, 6):
        team = annotators + [add_member(study, f"extra{number}") for number in range(extra)]
        vote(study, team, ["++++-----", "---------"] * 5, entity=f"Brand{extra}")
        with CaptureQueriesContext(connection) as captured:
            client.get(PAGE)
        queries.append(len(captured))
    assert queries[0] == queries[1]
