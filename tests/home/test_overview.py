from labeling.demo.study import add_demo
from labeling.models import Question, Study
from labeling.studies.lifecycle import change_study
from tests.builders import add_member, add_tweets, api_client, page_client
from tests.labelling import Labeller


def next_step(manager):
    return page_client(manager).get("/studies/demo/").context["steps"][0]


def test_the_next_step_follows_the_study_from_empty_to_gold(study, manager):
    assert next_step(manager).page == "imports"
    add_tweets(study, 2)
    assert next_step(manager).page == "entities"
    change_study(study, None, asks_targets=False, overlap=2)
    assert "overlap of 2 exceeds the team of 1" in next_step(manager).why
    colleague = Labeller(add_member(study, "annotator1"))
    assert next_step(manager).page == "label"
    Labeller(manager).work()
    cards = colleague.work(label="negative")
    assert next_step(manager).page == "review"
    for card in cards:
        colleague.answer(card, "positive")
    assert next_step(manager).page == "gold"
    assert api_client(manager).get("/api/studies/demo/progress/").json()["tweets_finished"] == 2


def test_an_annotators_overview_has_no_figure_about_votes(study, annotators):
    add_tweets(study, 2)
    Labeller(annotators[0]).work()
    Labeller(annotators[1]).work(label="negative")
    page = page_client(annotators[1]).get("/studies/demo/").text
    assert "2 cards" in page
    assert not any(word in page for word in ("alpha", "disputed", "F1"))


def test_the_demo_is_added_once_and_the_visitor_finishes_each_tweet_that_they_label(db):
    add_demo()
    add_demo()
    demo = Study.objects.get()
    visitor = add_member(demo, "visitor", "manager")
    assert demo.tweets.count() > 190
    assert sorted(map(str, demo.members.filter(user=None))) == ["sim-1 (simulated)", "sim-2 (simulated)"]
    assert "model-written" in page_client(visitor).get(f"/studies/{demo.slug}/").text

    (card,) = Labeller(visitor).work(1)
    assert [target["entity"] for target in card["targets"]] == ["iPhone", "Spotify"]
    assert Question.objects.filter(complete=True).count() == 3
    alpha = page_client(visitor).get(f"/studies/{demo.slug}/").context["alpha"]
    assert 0.6 < alpha["alpha"] < 0.9
