import json

import pytest
from click.testing import CliRunner
from django.core.files.uploadedfile import SimpleUploadedFile

from labeling.entities.catalogue import Entry, add_entities
from labeling.entities.commands import entities
from labeling.entities.directory import Directory
from labeling.entities.lists import read_entries
from labeling.errors import Refusal
from labeling.intake.commands import import_
from labeling.models import Entity, Question, Vote
from tests.builders import add_tweets, add_votes, api_client, page_client, run_jobs

API = "/api/studies/demo/entities/"


def mentions(study):
    targets = Question.objects.included(study).exclude(entity=None).order_by("tweet", "entity__name")
    return [(target.entity.name, [target.tweet.text[slice(*span)] for span in target.spans]) for target in targets]


def edit(manager, entity, **changes):
    assert api_client(manager).patch(f"{API}{entity.pk}/", changes).status_code == 202
    run_jobs()


@pytest.mark.parametrize(
    "content",
    [
        b'entity,concept,aliases\niPhone,Technology,"i-phone, iphones"\n',
        b"\xef\xbb\xbfMy list\r\n\r\nENTITY;Concept;Aliases\r\niPhone;Technology;i-phone|iphones\r\n;;\r\n",
        "name\ttype\talias\niPhone\tTechnology\ti-phone; iphones\n".encode("utf-16"),
        b'{"entity": "iPhone", "concept": "Technology", "aliases": ["i-phone", "iphones"]}\n',
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "list").write_bytes(content)
    assert read_entries(tmp_path / "list") == [Entry("iPhone", "Technology", ["i-phone", "iphones"])]


@pytest.mark.parametrize("content", ["Obama\nTaylor Swift\n", "entity\nObama\nTaylor Swift\n"])
def test_a_list_may_be_one_name_a_line(tmp_path, content):
    (tmp_path / "list.csv").write_text(content)
    assert [entry.name for entry in read_entries(tmp_path / "list.csv")] == ["Obama", "Taylor Swift"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("who,what\nObama,Person\n", 'no column "entity"'),
        ("id,text\n1,Loving my new phone\n", 'no column "entity"'),
        ("entity,concept\nObama,Person\n,Place\n", "line 3 has no entity"),
        ("entity,concept\n", "no entities"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "list.csv").write_text(content)
    with pytest.raises(Refusal, match=cause):
        read_entries(tmp_path / "list.csv")


def test_the_command_finds_targets_and_can_be_repeated(study, tmp_path):
    add_tweets(study, ["the US told us", "who is WHO", "Apple, not apple", "nothing"])
    (tmp_path / "list.csv").write_text("entity,concept,aliases,case_sensitive\nUS,Country,,\nWHO,,,no\nApple,,,yes\n")
    runs = [CliRunner().invoke(entities, ["demo", str(tmp_path / "list.csv"), "--json"]) for _ in range(2)]
    assert [json.loads(run.stdout) for run in runs] == [{"entities": 3, "targets": 3}, {"entities": 3, "targets": 0}]
    assert mentions(study) == [("US", ["US"]), ("WHO", ["who", "WHO"]), ("Apple", ["Apple"])]


@pytest.mark.parametrize("step", [1, -1])
def test_a_name_for_two_entities_is_refused_and_nothing_is_added(study, step):
    with pytest.raises(Refusal, match="cannot name both"):
        add_entities(study, [Entry("Apple", aliases=["iphone"]), Entry("iPhone")][::step], None)
    assert not study.entities.exists()


def test_an_entity_from_a_file_of_labels_is_matched_only_once_it_is_listed(study, listed):
    add_tweets(study, ["Lady Gaga sings"])
    entity = Directory(study).resolve("lady_gaga")
    listed("Obama")
    assert mentions(study) == []
    assert listed(Entry("Lady Gaga", "Person")) == [entity]
    assert mentions(study) == [("lady_gaga", ["Lady Gaga"])]


def test_short_capitals_stay_case_sensitive_though_a_file_wrote_them_in_lower_case(study, listed):
    add_tweets(study, ["the US told us"])
    Directory(study).resolve("us")
    listed("US")
    assert mentions(study) == [("US", ["US"])]


def test_tweets_imported_after_the_list_arrive_with_their_targets(study, listed, tmp_path):
    listed("Obama")
    (tmp_path / "tweets.csv").write_text("id,text\n1,👍🏽 &amp; #obama\n", encoding="utf-8")
    CliRunner().invoke(import_, ["demo", str(tmp_path / "tweets.csv")])
    assert mentions(study) == [("Obama", ["obama"])]


def test_a_new_entity_opens_on_a_tweet_that_is_already_started(study, annotators, listed):
    (tweet,) = add_tweets(study, ["Obama spoke"])
    add_votes(tweet, dict.fromkeys(annotators, "neutral"))
    listed("Obama")
    card = api_client(annotators[0]).post("/api/studies/demo/next/").json()
    assert (card["ask_tweet"], card["targets"][0]["spans"]) == (False, [[0, 5]])


def test_dropping_an_alias_keeps_the_targets_that_have_votes(study, manager, annotators, listed):
    tweets = add_tweets(study, ["Barack one", "Barack two", "Barack three"])
    (obama,) = listed(Entry("Obama", aliases=["Barack"]))
    add_votes(tweets[0].questions.get(), {annotators[0]: "positive"})
    asked = add_votes(tweets[1].questions.get(), {})

    edit(manager, obama, aliases=[])
    assert list(obama.targets.order_by("tweet").values_list("state", flat=True)) == ["open", "excluded"]
    assert Vote.objects.count() == 1
    assert not asked.slots.exists()

    edit(manager, obama, aliases=["Barack"])
    assert list(obama.targets.order_by("tweet").values_list("state", flat=True)) == ["open", "open", "waiting"]


def test_a_renamed_entity_keeps_its_targets(study, manager, listed):
    add_tweets(study, ["Obama spoke"])
    (obama,) = listed("Obama")
    edit(manager, obama, name="Barack Obama")
    assert mentions(study) == [("Barack Obama", ["Obama"])]


def test_removing_deletes_an_unasked_entity_and_excludes_one_with_votes(study, manager, annotators, listed):
    add_tweets(study, ["Obama spoke", "Oprah sang"])
    obama, oprah = listed("Obama", "Oprah")
    add_votes(obama.targets.get(), {annotators[0]: "positive"})
    client = page_client(manager)
    client.post("/studies/demo/entities/changes/", {"action": "remove", "ids": [obama.pk, oprah.pk]})
    run_jobs()
    assert list(study.entities.values_list("name", "excluded")) == [("Obama", True)]
    assert (mentions(study), Vote.objects.count()) == ([], 1)

    client.post("/studies/demo/entities/changes/", {"action": "include", "ids": [obama.pk]})
    run_jobs()
    assert obama.targets.get().state == "open"


def test_the_page_adds_uploads_and_edits_and_shows_names_as_typed(study, manager):
    add_tweets(study, ["I <3 the US", "us too"])
    client = page_client(manager)
    client.post("/studies/demo/entities/", {"name": "US", "concept": "<b>", "aliases": "USA, {{ x }}"})
    client.post("/studies/demo/entities/file/", {"file": SimpleUploadedFile("list.csv", b"entity\n<3\n")})
    run_jobs()
    page = client.get("/studies/demo/entities/").text
    assert "&lt;b&gt;" in page and "USA, {{ x }}" in page and "&lt;3" in page
    assert mentions(study) == [("<3", ["<3"]), ("US", ["US"])]

    url = f"/studies/demo/entities/{Entity.objects.get(name='US').pk}/edit/"
    client.post(url, {"name": "US", "aliases": "USA", "case_sensitive": "USA", "matched": "on"})
    run_jobs()
    assert ("US", ["us"]) in mentions(study)


def test_the_api_adds_and_lists_entities_with_their_targets(study, manager):
    add_tweets(study, ["Obama", "#obama", "Oprah"])
    client = api_client(manager)
    assert client.post(API, {"entities": [{"name": "Obama", "concept": "Person"}]}).status_code == 202
    upload = {"file": SimpleUploadedFile("list.csv", b"entity\nOprah\n")}
    assert client.post(f"{API}file/", upload, format="multipart").status_code == 202
    run_jobs()
    assert [(row["name"], row["targets"]) for row in client.get(API).json()["results"]] == [("Obama", 2), ("Oprah", 1)]


def test_the_list_takes_the_same_queries_however_long_it_is(study, manager, listed, django_assert_max_num_queries):
    add_tweets(study, 40)
    listed(*(f"number {number}" for number in range(40)))
    client = page_client(manager)
    with django_assert_max_num_queries(10):
        assert "number 39" in client.get("/studies/demo/entities/").text


@pytest.mark.parametrize(
    ("cells", "concept", "aliases"),
    [
        ("NA,NA", "", []),
        ("Company,\"['acme co', 'ACM']\"", "Company", ["acme co", "ACM"]),
        ("Company,['acme co' 'ACM']", "Company", ["acme co", "ACM"]),
    ],
)
def test_a_list_from_r_or_pandas_has_no_stray_names(write, cells, concept, aliases):
    assert read_entries(write(f"entity,concept,aliases\nAcme,{cells}\n")) == [Entry("Acme", concept, aliases)]


def test_the_command_takes_the_options_that_its_messages_name(study, write):
    path = write("Café Acme,Company,acme\n".encode("cp1252"))
    options = ["--encoding", "cp1252", "--no-header"]
    CliRunner().invoke(entities, ["demo", str(path), *options], catch_exceptions=False)
    assert list(Entity.objects.values_list("name", "concept", "aliases")) == [("Café Acme", "Company", ["acme"])]


def test_the_last_of_several_waiting_changes_holds(study, manager, listed):
    (obama,) = listed("Obama")
    for action in ("exclude", "include", "exclude"):
        api_client(manager).post(f"{API}changes/", {"action": action, "ids": [obama.pk]})
    run_jobs()
    assert study.entities.get().excluded


def test_aliases_can_change_while_a_browser_sends_the_case_sensitive_names_back(study, manager, listed):
    (entity,) = listed(Entry("US", aliases=["USA"]))
    given = {"name": "US", "aliases": "EUA\r\nAmerica", "case_sensitive": "US\r\nUSA"}
    page_client(manager).post(f"/studies/demo/entities/{entity.pk}/edit/", given)
    assert study.entities.values_list("aliases", "case_sensitive").get() == (["EUA", "America"], ["US", "EUA"])


@pytest.mark.parametrize("query", ["spai", "ESPAÑA", "スペイン", "país"])
def test_the_list_is_searched_by_name_alias_and_concept_in_any_script(manager, listed, query):
    spain, _ = listed(Entry("Spain", "PAÍS", ["España", "スペイン"]), "Obama")
    assert list(page_client(manager).get("/studies/demo/entities/", {"q": query}).context["page"]) == [spain]
