import random
from pathlib import Path

import pytest
from django.urls import reverse
from django.utils import timezone

from labeling.errors import Refusal
from labeling.models import Route, Study, Tweet, Vote
from labeling.training import figures, tasks
from labeling.training.runs import latest_summary
from tests.builders import add_decision, add_target, add_tweets, add_votes, api_client, page_client, run_jobs
from tests.labelling import Labeller
from tests.training.texts import CUES, decide, made_up, train, truth


def lined_up(study):
    return list(study.lineup.order_by("pk").values_list("tweet", flat=True))


def test_there_is_no_run_before_the_first_vote(study):
    add_tweets(study, 5)
    assert train(study) is None
    assert latest_summary(study) is None


def test_one_vote_is_enough_and_the_page_names_the_labels_without_examples(study, manager, annotators):
    tweets = add_tweets(study, made_up(20))
    add_votes(tweets[0], {annotators[0]: "negative"})

    run = train(study)

    assert (run.scores["tweet"]["labelled"], run.scores["tweet"]["basis"]) == (1, "all")
    page = page_client(manager).get("/studies/demo/model/").text
    assert "“negative” has one example" in page
    assert "“positive” has no example" in page
    assert "Not representative" in page


def test_a_run_learns_and_lines_up_only_unlabelled_tweets(study, tweets, run):
    summary = latest_summary(study)
    assert (summary.number, summary.labelled, summary.basis) == (1, 60, "sample")
    assert 0.9 < summary.low <= summary.f1 <= summary.high
    assert lined_up(study)
    assert set(lined_up(study)) <= {tweet.pk for tweet in tweets[60:]}
    assert (study.votes.count(), study.decisions.count()) == (0, 60)


def test_a_vote_on_a_lined_up_tweet_records_its_route_and_run(study, run, annotators):
    Study.objects.update(random_start=0, random_percent=5)
    first, client = Tweet.objects.get(pk=lined_up(study)[0]), api_client(annotators[0])

    card = client.post("/api/studies/demo/next/").json()
    client.post("/api/studies/demo/answers/", {"card": card["card"], "label": "other"})

    assert list(Vote.objects.values_list("question__tweet", "route", "run")) == [(first.pk, Route.UNCERTAIN, 1)]


def test_nothing_is_trained_until_the_labels_change(study, tweets, run, annotators):
    study.touch()
    assert train(study) == run

    add_votes(tweets[70], {annotators[0]: "other"})
    assert train(study).number == 2


def test_the_model_goes_when_its_labels_do_and_returns_with_them(study, run):
    study.decisions.update(undone_at=timezone.now())
    assert (train(study), latest_summary(study), lined_up(study)) == (None, None, [])

    study.decisions.update(undone_at=None)
    assert train(study).number == 2


def test_model_selection_waits_for_a_quarter_more_labels(study, tweets, run):
    decide(tweets[60:70])
    assert train(study).workings["tweet"]["recipe"]["labels"] == 60
    decide(tweets[70:80])
    assert train(study).workings["tweet"]["recipe"]["labels"] == 80


def test_a_long_curve_is_drawn_from_a_part_and_ends_at_the_runs_score(study, tweets, monkeypatch):
    monkeypatch.setattr(figures, "CURVE_LABELS", 40)
    run = train(study)
    *earlier, last = run.figures["tweet"]["curve"]
    assert [point["labels"] for point in earlier] == [10, 20, 40]
    assert last == {"labels": 60, "f1": run.scores["tweet"]["f1"]}


def test_only_the_random_sample_is_scored(study, tweets):
    decide(tweets[60:70], in_sample=False, label_of=lambda text: "other")
    scores = train(study).scores["tweet"]
    assert (scores["labelled"], scores["questions"]) == (70, 60)


@pytest.mark.parametrize("learner", ["default", "char-ngrams"])
def test_no_tweet_is_scored_by_a_model_that_saw_its_duplicate(study, learner):
    texts = made_up(60)
    noise = dict(zip(texts, random.Random(0).choices(list(CUES), k=60), strict=True))
    tweets = add_tweets(study, texts * 3)
    for number, text in enumerate(texts):
        Tweet.objects.filter(text=text).update(group=-number)
    decide(tweets, label_of=noise.get)
    Study.objects.update(learner=learner)

    assert train(study).scores["tweet"]["accuracy"] < 0.6


def test_near_identical_doubtful_tweets_do_not_fill_the_queue(study, tweets):
    spam = "win a brand new phone today by following this very account and sharing the offer with code"
    alike = add_tweets(study, [f"{spam} {number}" for number in range(150)])

    train(study)

    assert len(set(lined_up(study)) & {tweet.pk for tweet in alike}) <= 3
    assert len(lined_up(study)) > 20


def test_a_study_of_targets_alone_lines_up_by_its_target_model(study):
    Study.objects.update(asks_tweets=False)
    tweets = add_tweets(study, [f"{text} Acme" for text in made_up(40)])
    targets = [add_target(tweet, "Acme") for tweet in tweets[:35]]
    for target in targets[:30]:
        add_decision(target, truth(target.tweet.text))

    assert list(train(study).scores) == ["target"]
    assert set(lined_up(study)) == {tweet.pk for tweet in tweets[30:35]}


def test_a_doubtful_target_puts_its_clear_tweet_first_in_line(study):
    labelled = add_tweets(study, made_up(27))
    decide(labelled)
    add_tweets(study, ["love great wonderful", "hate awful broken"])
    train(study)
    _, clearest = lined_up(study)

    for tweet in labelled:
        add_decision(add_target(tweet, "Acme"), "positive")
        add_decision(add_target(tweet, "Initech"), "negative")
    add_target(Tweet.objects.get(pk=clearest), "Globex")
    train(study)

    assert lined_up(study)[0] == clearest


def test_old_runs_keep_their_scores_and_lose_their_files(study, tweets, settings):
    for tweet in tweets[60:64]:
        decide([tweet])
        train(study)

    assert sorted(path.name for path in Path(settings.MEDIA_ROOT).rglob("*.npz")) == ["3-tweet.npz", "4-tweet.npz"]
    oldest = study.runs.get(number=1)
    assert (oldest.scores["tweet"]["labelled"], oldest.figures, oldest.workings) == (61, {}, {})


def test_the_manager_sees_it_when_every_run_throws(study, manager, run, settings, tweets):
    blocked = Path(settings.MEDIA_ROOT, "a file")
    blocked.touch()
    settings.MEDIA_ROOT = blocked
    for tweet in tweets[60:62]:
        decide([tweet])
        tasks.train.enqueue(study)
        run_jobs()

    page = page_client(manager).get("/studies/demo/model/").text
    assert "The last run failed" in page
    assert "a file" in page
    assert "those of run 1" in page
    runs = api_client(manager).get("/api/studies/demo/runs/").json()["results"]
    assert [(bool(run["error"]), bool(run["tweet"])) for run in runs] == [(False, True), (True, False), (True, False)]


@pytest.mark.parametrize(("learner", "cause"), [("rules", "English only"), ("oracle", 'no method "oracle"')])
def test_a_learner_that_cannot_run_fails_visibly_and_is_not_replaced(study, tweets, learner, cause):
    Study.objects.update(learner=learner, language="es")

    with pytest.raises(Refusal, match=cause):
        train(study)

    assert cause in latest_summary(study).error
    assert not lined_up(study)


@pytest.mark.parametrize("label", ["positive", "neutral"])
def test_there_is_no_f1_while_every_label_is_the_same(study, manager, label):
    decide(add_tweets(study, made_up(40)), label_of=lambda text: label)

    scores = train(study).scores["tweet"]

    assert (scores["f1"], scores["low"], scores["high"]) == (None, None, None)
    client = page_client(manager)
    assert "too alike to score" in client.get("/studies/demo/model/").text
    assert [client.get(f"/studies/demo/{page}").status_code for page in ("", "model/runs/")] == [200, 200]
    assert client.get(reverse("model-chart", args=["demo", "curve"])).status_code == 200


def test_the_curve_is_drawn_again_when_the_labels_that_it_rested_on_change(study):
    rng, labels = random.Random(0), {label.name: label for label in study.labels.all()}
    questions = decide(add_tweets(study, made_up(90)), label_of=lambda text: rng.choice(list(CUES)))
    assert train(study).figures["tweet"]["curve"][-1]["f1"] < 0.6

    for question in questions:
        study.decisions.filter(question=question).update(label=labels[truth(question.tweet.text)])

    assert train(study).figures["tweet"]["curve"][-1]["f1"] > 0.9


def test_a_skip_shows_beside_the_scores_without_a_new_run(study, run, manager):
    labeller = Labeller(manager)
    labeller.post("answers/", {"card": labeller.next()["card"], "skip": True})
    assert api_client(manager).get("/api/studies/demo/model/").json()["tweet"]["skipped"] == 1
