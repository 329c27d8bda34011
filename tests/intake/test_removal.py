import pytest

from labeling.browse.actions import act_on_tweets
from labeling.entities.catalogue import Entry, add_entities
from labeling.entities.drawing import make_draw
from labeling.entities.recipe import Recipe
from labeling.errors import Conflict, Refusal
from labeling.intake.loading import load as load_files
from labeling.intake.tasks import start_undo
from labeling.models import Decision, Entity, Import, Label, LeftOutRow, Member, Question, Slot, Tweet, Vote, bulk
from labeling.queue.starting import start_next_tweet
from labeling.studies.lifecycle import create_study
from tests.builders import add_tweets, add_votes, run_jobs
from tests.gold.exports import export, import_into
from tests.labelling import Labeller

TWEETS = "id,text\n1,I like Acme\n2,Rain\n"
VOTES = "id,text,target,annotator,label\n1,I like Acme,Acme,first,angry\n2,Rain,,first,neg\n3,Sun,,second,pos\n4,,,,\n"


def everything():
    tables = (Tweet, Question, Vote, Decision, Entity, Member, Label, LeftOutRow, Slot)
    return [list(table.objects.order_by("pk").values()) for table in tables], Import.objects.count()


def undo(source, manager):
    start_undo(source, manager)
    run_jobs()


def test_a_failure_after_several_chunks_leaves_nothing(load, monkeypatch):
    monkeypatch.setattr(bulk.chunks, "__defaults__", (1,))
    load(TWEETS)
    before = everything()
    with pytest.raises(Refusal, match="Line 6 has the unknown label “bored”"):
        load(VOTES + "5,Meh,,first,bored\n", labels=["angry"])
    assert everything() == before


def test_undo_leaves_the_study_as_it_was(load, manager):
    load(TWEETS)
    before = everything()
    source = load(VOTES, labels=["angry"])
    assert everything() != before
    undo(source, manager)
    assert everything() == before


def test_what_a_dead_import_left_does_not_pass_for_already_there(study, load, write):
    dead = study.imports.create(name="dead", state=Import.State.LOADING)
    load_files(dead, [write(TWEETS)], lambda *_: None, is_new_study=False)
    assert load(TWEETS).report["tweets"] == Tweet.objects.visible(study).count() == 2


def test_an_import_with_new_votes_is_not_undone_even_if_they_come_while_the_job_waits(load, manager):
    source = load(TWEETS)
    job = start_undo(source, manager)
    add_votes(Tweet.objects.first(), {manager: "positive"})
    run_jobs()
    job.refresh_from_db()
    assert "new votes" in job.error
    assert (Tweet.objects.visible(manager.study).count(), Vote.objects.counted().count()) == (2, 1)


def test_a_later_import_of_votes_must_be_undone_first(load, manager):
    source = load(TWEETS)
    load("id,annotator,label\n1,first,pos\n", "votes.csv")
    with pytest.raises(Conflict, match=r"votes from votes\.csv"):
        start_undo(source, manager)


def test_a_started_tweet_without_votes_can_be_undone(load, study, manager):
    source = load(TWEETS)
    start_next_tweet(study)
    undo(source, manager)
    assert not (Tweet.objects.exists() or Slot.objects.exists())


def test_a_target_that_was_answered_here_outlives_its_import(load, manager):
    load(TWEETS)
    source = load("id,target\n1,Acme\n")
    add_votes(Question.objects.get(), {manager: "positive"})
    undo(source, manager)
    assert Vote.objects.counted().get().question.entity.name == "Acme"


def test_a_copy_is_served_once_its_original_is_undone(load, study, manager):
    source = load(TWEETS)
    load("id,text\n3,RT @a: Rain\n")
    undo(source, manager)
    assert start_next_tweet(study).external_id == "3"


def test_an_answer_is_taken_although_an_undo_removed_a_target_from_its_card(load, manager):
    load("id,text\n1,I like Acme\n")
    source = load("id,text,target\n1,I like Acme,Acme\n")
    labeller = Labeller(manager)
    card = labeller.next()
    undo(source, manager)
    labeller.answer(card)
    assert (len(card["targets"]), Vote.objects.counted().get().question.entity) == (1, None)


def test_a_draw_goes_with_the_last_of_its_tweets(study, load, manager):
    source = load("id,text,target\n1,I like Acme,Acme\n")
    make_draw(study, Recipe(), manager)
    later = load("id,text\n2,Rain\n")
    assert "outside the draw" in later.report["notes"][0]
    undo(source, manager)
    assert Labeller(manager).next()["tweet"]["text"] == "Rain"


def test_undoing_a_restore_leaves_the_study_with_labels(study, manager, tmp_path):
    original = create_study("original", None, labels=["yes", "no"])
    add_tweets(original, 1)
    undo(import_into(study.slug, export(original, tmp_path / "out")), manager)
    assert [label.name for label in study.labels.all()] == ["yes", "no"]


def test_an_erased_text_stays_erased_when_its_import_is_undone_and_repeated(study, load, manager):
    source = load(VOTES, labels=["angry"])
    act_on_tweets(manager, "erase", [study.tweets.get(external_id="1").pk])
    undo(source, manager)
    assert not (Vote.objects.exists() or Question.objects.exists())
    with pytest.raises(Conflict, match="brings their text back"):
        start_undo(study.imports.get(), manager)
    load(TWEETS)
    assert dict(study.tweets.values_list("external_id", "text")) == {"1": "", "2": "Rain"}
    assert [card["tweet"]["id"] for card in Labeller(manager).work()] == ["2"]


def test_an_entity_that_was_listed_since_keeps_its_names_and_targets(study, load, manager):
    load(TWEETS)
    source = load(VOTES, labels=["angry"])
    add_entities(study, [Entry("Acme", "Company", ["Acme Inc"])], manager)
    undo(source, manager)
    assert list(Question.objects.values_list("entity__aliases", "spans")) == [(["Acme Inc"], [[7, 11]])]
