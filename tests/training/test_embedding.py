from pathlib import Path

import numpy as np
import pytest
from django.utils import timezone

from labeling.jobs.running import run_queued
from labeling.models import Job, Study, Tweet
from labeling.training import material, tasks, vectors
from labeling.training.embedding import claim_chunk
from labeling.training.encoders import encoder_source
from labeling.training.levels import Level
from labeling.training.reports import encoder_note
from labeling.training.runs import latest_model
from labeling.training.vectors import Vectors
from tests.builders import add_tweets, page_client, run_jobs
from tests.training.texts import decide, made_up, train


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(vectors, "CHUNK_SIZE", 20)
    monkeypatch.setattr(material, "WORKING_SET", 30)


@pytest.fixture
def planned(study, tweets, encoder):
    """An embedding job that is waiting for a worker."""
    run_queued(tasks.prepare_encoder.enqueue(study).pk)
    return study.jobs.get(kind="embed")


def stored(study, encoder, tweets):
    return Vectors(study, Level.TWEET, encoder).has(np.array([tweet.pk for tweet in tweets]))


def vector_files(settings):
    return set(Path(settings.MEDIA_ROOT).rglob("*.npy"))


def running_job(study):
    return study.jobs.create(kind="embed", state=Job.State.RUNNING)


def test_the_first_run_does_not_wait_and_a_later_one_has_each_text_embedded_once(study, tweets, encoder, embedded):
    first = train(study)
    assert (embedded, first.encoder) == ([], "")
    assert "joins in once" in encoder_note(first)

    run_jobs()

    assert sorted(embedded) == sorted(tweet.text for tweet in tweets)
    assert set(embedded[:60]) == {tweet.text for tweet in tweets[:60]}
    latest = latest_model(study)
    assert (latest.encoder_key, latest.figures["tweet"]["ranked"], encoder_note(latest)) == (encoder.key, 90, "")


def test_each_tweet_gets_its_own_vector_back(study, tweets, encoder, planned):
    run_jobs()
    some = tweets[::-7]

    found = Vectors(study, Level.TWEET, encoder).read(np.array([tweet.pk for tweet in some]))

    np.testing.assert_allclose(found, encoder.embed([tweet.text for tweet in some]), atol=0.01)


def test_training_by_command_embeds_only_the_labelled_and_a_working_set(study, tweets, encoder, embedded):
    assert train(study, wait=True).scores["tweet"]["uses_encoder"]
    assert len(embedded) == 60 + 30

    run_jobs()
    assert len(embedded) == 150


def test_workers_take_different_chunks_and_a_dead_workers_chunk_is_free_again(study, encoder, planned):
    first, second, third = (running_job(study) for _ in range(3))
    lost = claim_chunk(first, encoder)
    assert claim_chunk(second, encoder) != lost

    study.jobs.filter(pk=first.pk).update(state=Job.State.FAILED)

    assert claim_chunk(third, encoder) == lost


def test_embedding_gives_way_to_a_run_and_goes_on_afterwards(study, tweets, encoder, planned, embedded):
    study.jobs.filter(pk=tasks.train.enqueue(study).pk).update(sent_at=timezone.now())

    run_queued(planned.pk)
    assert embedded == []

    run_jobs()
    assert stored(study, encoder, tweets).all()


def test_a_later_import_is_embedded_while_the_model_keeps_its_encoder(study, encoder, planned):
    run_jobs()
    later = add_tweets(study, made_up(40, seed=1))

    assert train(study).scores["tweet"]["uses_encoder"]
    run_jobs()
    assert stored(study, encoder, later).all()


def test_without_its_encoder_a_study_works_says_so_and_picks_it_up_later(
    study, manager, tweets, settings, tmp_path, make_bert
):
    (tmp_path / "late").mkdir()
    settings.ENCODER = str(tmp_path / "late")
    assert train(study, wait=True).scores["tweet"]["f1"] > 0.9
    run_jobs()
    page = page_client(manager).get("/studies/demo/model/").text
    assert "lexicon and n-gram features only" in page
    assert "has no model.safetensors" in page

    make_bert("late")
    decide(tweets[60:61])
    train(study)
    run_jobs()

    assert latest_model(study).encoder == settings.ENCODER


def test_another_encoder_starts_afresh(study, tweets, encoder, planned, settings, make_bert):
    run_jobs()
    old_files = vector_files(settings)
    settings.ENCODER = make_bert("another", seed=1)

    assert not train(study).scores["tweet"]["uses_encoder"]
    run_jobs()

    new_key = latest_model(study).encoder_key
    assert new_key not in ("", encoder.key)
    assert set(study.chunks.values_list("encoder_key", flat=True)) == {new_key}
    assert not old_files & vector_files(settings)


def test_the_language_chooses_the_encoder_unless_the_installation_does(settings):
    settings.ENCODER = ""
    assert encoder_source("en-GB") == encoder_source("en") != encoder_source("es")
    settings.ENCODER = "org/model"
    assert encoder_source("es") == "org/model"
    settings.ENCODER = "None"
    assert encoder_source("en") == ""


def test_excluded_tweets_are_not_embedded_and_erased_ones_lose_their_vector(study, tweets, encoder, planned, settings):
    excluded, erased = tweets[100:102]
    Tweet.objects.filter(pk=excluded.pk).update(excluded=True)
    run_jobs()
    assert stored(study, encoder, [excluded, erased]).tolist() == [False, True]

    Tweet.objects.filter(pk=erased.pk).update(erased=True, excluded=True, text="")
    train(study)

    assert stored(study, encoder, tweets).sum() == sum(len(np.load(file)) for file in vector_files(settings)) == 148
    assert not study.lineup.filter(tweet__in=[excluded, erased]).exists()


def test_a_papers_method_needs_no_embedding(study, tweets, encoder, embedded):
    Study.objects.update(learner="char-ngrams")
    run = train(study, wait=True)
    run_jobs()
    assert (embedded, encoder_note(run), run.learner) == ([], "", "char-ngrams")
    assert study.lineup.exists()
