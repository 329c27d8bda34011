import pytest
from click.testing import CliRunner
from rest_framework.test import APIClient

from labeling.accounts.commands import token
from labeling.errors import Refusal
from labeling.models import Study
from labeling.studies.lifecycle import create_study, require_study
from labeling.studies.members import change_member
from labeling.studies.scheme import Scheme, add_label, change_label, remove_label
from labeling.web.tags import tweet_text
from tests.builders import add_tweets, add_votes, api_client, page_client

NEW_STUDY = {"name": "Débat 2008", "language": "es", "labels": "Neg, Pos,", "overlap": 1, "asks_tweets": "on"}


def test_the_form_creates_a_study_that_its_author_manages(annotators):
    assert page_client(annotators[0]).post("/new/", NEW_STUDY).url == "/studies/debat-2008/"
    study = require_study("débat 2008")
    assert list(study.labels.values_list("name", "polarity")) == [("Neg", "negative"), ("Pos", "positive")]
    assert (study.members.get().role, study.asks_targets) == ("manager", False)
    assert "not this entity" in study.guidelines.get().text


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"labels": "good"}, "between 2 and 30"),
        ({"labels": "good, Good"}, "already a label"),
        ({"labels": "good, not this entity"}, "reserved"),
        ({"overlap": 0}, "between 1 and 50"),
        ({"language": "Spanish"}, "not a language code"),
        ({"asks_tweets": ""}, "Choose at least one"),
    ],
)
def test_a_bad_study_gets_a_plain_message_and_keeps_what_was_typed(manager, change, cause):
    page = page_client(manager).post("/new/", NEW_STUDY | change).text
    assert cause in page
    assert "Débat 2008" in page
    assert Study.objects.count() == 1


def test_a_name_that_works_as_an_address_is_kept_and_others_are_made_unique(db):
    names = ["My_study", "my_study", "日本語", "a/b"]
    assert [create_study(name, None).slug for name in names] == ["My_study", "my_study-2", "study", "ab"]


def test_a_token_comes_with_the_studys_address_where_that_is_not_its_name(db):
    create_study("My.Study", None)
    printed = CliRunner().invoke(token, ["My.Study", "annotator1"])
    address = printed.stderr.split()[-1]
    client = APIClient(headers={"Authorization": f"Token {printed.stdout.strip()}"})
    assert (address, client.get(address).json()["name"]) == ("/api/studies/mystudy/", "My.Study")


def test_the_api_creates_and_changes_a_study_and_the_log_says_who(manager):
    api = api_client(manager)
    created = api.post("/api/studies/", {"name": "second", "labels": ["yes", "no"]})
    assert (created.status_code, created.json()["slug"]) == (201, "second")
    assert api.patch("/api/studies/second/", {"overlap": 5}).json()["overlap"] == 5
    assert api.patch("/api/studies/second/", {"overlap": 500}).status_code == 400
    last = api.get("/api/studies/second/log/").json()["results"][-1]
    assert (last["actor"], last["text"]) == ("manager", "Changed overlap from 3 to 5.")


def test_labels_are_found_by_any_spelling_and_by_former_names(study, manager):
    label = add_label(study, "Very good", manager)
    change_label(label, "great", "positive", 9, manager)
    assert {Scheme(study).find(name) for name in (" GREAT ", "very_good", "very-good")} == {label}


@pytest.mark.parametrize(
    ("name", "place", "order"),
    [
        ("other", 1, "other negative neutral positive mixed"),
        ("negative", 3, "neutral positive negative mixed other"),
        ("mixed", 99, "negative neutral positive other mixed"),
    ],
)
def test_a_moved_label_lands_in_its_place_and_all_keep_their_colours(study, manager, name, place, order):
    label, tones = study.labels.get(name=name), {label.name: label.tone for label in study.labels.all()}
    form = {"name": name, "polarity": label.polarity, "place": place}
    page_client(manager).post(f"/studies/demo/settings/labels/{label.pk}/", form)
    assert [(label.name, label.tone) for label in study.labels.all()] == [(one, tones[one]) for one in order.split()]
    assert add_label(study, "ironic", manager).tone not in tones.values()


def test_the_api_reads_and_writes_a_labels_place_from_zero(study, manager):
    api, address = api_client(manager), "/api/studies/demo/labels/"
    api.patch(f"{address}{study.labels.get(name='other').pk}/", {"position": 0})
    api.patch(f"{address}{study.labels.get(name='mixed').pk}/", {"name": "both"})
    places = {label["name"]: label["position"] for label in api.get(address).json()["results"]}
    assert places == {"other": 0, "negative": 1, "neutral": 2, "positive": 3, "both": 4}


def test_signed_numbers_are_different_labels(db):
    scheme = Scheme(create_study("scale", None, labels=["-1", "0", "1", "-", "+"]))
    assert [scheme.find(name).name for name in ("-1", "1", "-")] == ["-1", "1", "-"]


def test_an_unused_label_is_deleted_and_a_used_one_retired_until_added_again(study, manager):
    add_votes(add_tweets(study, 1)[0], {manager: "mixed"})
    for name in ("mixed", "other"):
        remove_label(study.labels.get(name=name), manager)
    assert list(study.labels.filter(position__gt=2).values_list("name", "retired")) == [("mixed", True)]
    assert add_label(study, "mixed", manager).votes.count() == 1


def test_guidelines_keep_their_versions_and_html_in_them_stays_text(manager):
    client = page_client(manager)
    text = "**Bold** <script>x</script> {{ x }} [a](javascript:alert(1))"
    for _ in range(2):
        client.post("/studies/demo/guidelines/edit/", {"text": text})
    assert manager.study.guidelines.count() == 2
    page = client.get("/studies/demo/guidelines/").text
    assert "<strong>Bold</strong> &lt;script&gt;x&lt;/script&gt; {{ x }} [a](javascript" in page
    assert "What to judge" in client.get("/studies/demo/guidelines/1/").text


@pytest.mark.parametrize("change", [{"role": "annotator"}, {"state": "removed"}])
def test_the_last_manager_cannot_step_down(manager, change):
    with pytest.raises(Refusal, match="needs a manager"):
        change_member(manager, manager, **change)
    assert manager.study.members.present().get().role == "manager"


def test_a_tweet_is_shown_as_typed_with_its_mention_marked():
    shown = tweet_text("<b>😀 &amp; iPhone &amp;lt; ?a=1&copy=2", [[11, 17]])
    assert "&lt;b&gt;😀 &amp; <mark>iPhone</mark> &amp;lt; ?a=1&amp;copy=2" in shown


def test_the_log_says_who_created_a_study(manager):
    assert create_study("second", manager.user).events.get().actor == "manager"
    assert manager.study.events.get().actor == "command line"


def test_the_api_adds_a_label_in_the_place_that_is_given(study, manager):
    assert (
        api_client(manager).post("/api/studies/demo/labels/", {"name": "angry", "position": 1}).json()["position"] == 1
    )
    assert [label.name for label in study.labels.all()[:3]] == ["negative", "angry", "neutral"]


def test_a_write_without_the_last_slash_is_refused_since_a_redirect_would_turn_it_into_a_read(manager):
    response = api_client(manager).post("/api/studies/demo/guidelines", {"text": "New"})
    assert (response.status_code, "slash" in response.json()["error"]["message"]) == (400, True)
