import json
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from labeling.gold import downloads, preview
from labeling.gold.releases.erasure import note_erasure
from labeling.gold.rules import Rule
from labeling.models import Abstention
from tests.builders import add_member, add_target, add_tweets, add_votes, api_client, page_client, run_jobs
from tests.gold.exports import export, zip_of

PAGE, API = "/studies/demo/gold/", "/api/studies/demo/"
FORM = {"format": "jsonl", "rule": "unanimous", "contents": "all"}


def test_a_small_export_comes_at_once_and_is_what_the_command_writes(worked, manager, tmp_path):
    written = {path.name: path.read_bytes() for path in export(worked, tmp_path / "out").iterdir()}
    from_api = api_client(manager).post(API + "exports/", headers={"Accept": "application/zip"})
    for response in (page_client(manager).post(PAGE, FORM), from_api):
        archive = zip_of(response)
        assert {name: archive.read(name) for name in archive.namelist()} == written
    actors = worked.events.filter(subject="exports").order_by("pk").values_list("actor", flat=True)
    assert list(actors) == ["command line", "manager", "manager"]


def test_a_large_export_is_a_job_whose_file_only_its_asker_gets_for_a_day(worked, manager, monkeypatch):
    monkeypatch.setattr(downloads, "SMALL_EXPORT", 10)
    api = api_client(manager)
    answer = api.post(API + "exports/", {"format": "csv"})
    url = f"{API}exports/{answer.json()['id']}/"
    assert (answer.status_code, api.get(url).status_code) == (202, 404)
    run_jobs()
    assert "votes.csv" in zip_of(api.get(url)).namelist()
    assert "Download it" in page_client(manager).get(PAGE).text
    assert api_client(add_member(worked, "manager2", "manager")).get(url).status_code == 404
    worked.jobs.update(finished_at=timezone.now() - timedelta(days=2))
    assert api.get(url).status_code == 404


def test_erasing_a_text_deletes_stored_exports(worked, manager, monkeypatch):
    monkeypatch.setattr(downloads, "SMALL_EXPORT", 10)
    job = api_client(manager).post(API + "exports/").json()
    run_jobs()
    note_erasure(worked.tweets.first())
    assert api_client(manager).get(f"{API}exports/{job['id']}/").status_code == 404


@pytest.mark.parametrize(("contents", "is_served"), [("all", False), ("gold", True)])
def test_whoever_downloads_a_questions_votes_is_not_served_it(study, manager, annotators, contents, is_served):
    finished, unfinished = add_tweets(study, 2)
    done = add_votes(finished, dict.fromkeys(annotators, "positive"))
    add_votes(unfinished, {annotators[0]: "negative"})
    api = api_client(manager)
    page_client(manager).get(PAGE)
    assert api.post(API + "next/").json()["tweet"]["id"] == unfinished.external_id
    assert ("votes.jsonl" in zip_of(api.post(API + "exports/", {"contents": contents})).namelist()) != is_served
    assert (api.post(API + "next/").status_code == 200) == is_served
    assert Abstention.objects.filter(member=manager, question=done).exists()


def test_a_release_reveals_only_the_votes_that_it_holds(study, manager, annotators):
    before, after = add_tweets(study, 2)
    held = add_votes(before, dict.fromkeys(annotators, "positive"))
    api, page = api_client(manager), page_client(manager)
    page.post(PAGE + "releases/", {"rule": "majority", "seed": 3})
    run_jobs()
    add_votes(after, {annotators[0]: "negative"})
    assert not manager.abstentions.exists()
    for response in (page.post(PAGE + "releases/1/download/"), api.get(API + "releases/1/download/")):
        assert json.loads(zip_of(response).read("release.json"))["seed"] == 3
    assert [one.question for one in manager.abstentions.all()] == [held]


def test_releases_are_made_listed_and_deleted_through_the_api(worked, manager):
    api = api_client(manager)
    job = api.post(API + "releases/", {"ids_only": True}).json()
    run_jobs()
    [listed] = api.get(API + "releases/").json()["results"]
    assert api.get(f"{API}jobs/{job['id']}/").json()["result"] == {"number": 1, "fingerprint": listed["fingerprint"]}
    assert api.delete(API + "releases/1/").status_code == 204
    assert [api.get(API + url).status_code for url in ("releases/1/", "releases/1/download/")] == [404, 404]


@pytest.mark.parametrize("given", [{"format": "pdf"}, {"contents": "release"}, {"ids_only": True, "names": True}])
def test_bad_choices_are_refused_in_plain_words(manager, given):
    assert api_client(manager).post(API + "exports/", given).status_code == 400
    assert page_client(manager).post(PAGE, FORM | given).context["form"].errors


def test_a_reviewer_cannot_export(study):
    reviewer = add_member(study, "reviewer", "reviewer")
    assert page_client(reviewer).post(PAGE, FORM).status_code == 403
    assert api_client(reviewer).post(API + "exports/").status_code == 403


def test_the_preview_counts_what_each_export_would_hold(worked, manager, tmp_path):
    shown = api_client(manager).get(API + "gold/").json()["preview"]
    for place, rule in enumerate(Rule):
        gold = json.loads((export(worked, tmp_path / "out", "--rule", rule) / "study.json").read_text())["gold"]
        kept = {
            level: {row["label"]: row["rules"][place]["kept"] for row in rows if row["label"]}
            for level, rows in shown["labels"].items()
        }
        assert kept == gold
    assert [row["rules"][0]["dropped"] for row in shown["labels"]["tweets"]] == [1, 0, 1, 0, 0, 0, 0]
    acme = shown["entities"][0]
    assert (acme["entity"], [(one["kept"], one["dropped"]) for one in acme["rules"][:2]]) == ("Acme", [(1, 1), (2, 0)])
    assert "&lt;b&gt;odd" not in page_client(manager).get(PAGE).text  # No question leads with that label.


def test_a_large_studys_preview_comes_from_a_job(worked, manager, monkeypatch):
    monkeypatch.setattr(preview, "SMALL_STUDY", 10)
    assert "Count what each rule keeps" in page_client(manager).get(PAGE).text
    run_jobs()
    answer = api_client(manager).get(API + "gold/").json()
    assert (answer["job"], answer["preview"]["rules"][0]["tweets"]["unfinished"]) == (None, 1)


def test_the_page_of_an_empty_study_says_what_to_do(manager):
    assert "import some first" in page_client(manager).get(PAGE).text


@pytest.mark.parametrize("tab", ["", "releases/", "statistics/"])
def test_a_pages_queries_do_not_grow_with_the_study(study, manager, annotators, tab):
    client, queries = page_client(manager), []
    for size in (1, 1, 6):
        for tweet in add_tweets(study, size):
            add_votes(add_target(tweet, f"entity {tweet.pk}"), dict.fromkeys(annotators, "positive"))
        with CaptureQueriesContext(connection) as captured:
            assert client.get(PAGE + tab).status_code == 200
        queries.append(len(captured))
    assert queries[1] == queries[2]
