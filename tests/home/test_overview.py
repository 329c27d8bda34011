from django.utils.html import strip_tags

from labeling.demo.study import add_demo
from labeling.models import Question, Study, Tweet
from labeling.queue.starting import catch_up
from labeling.studies.lifecycle import change_study
from tests.builders import add_decision, add_member, add_target, add_tweets, api_client, page_client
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
    page = strip_tags(page_client(annotators[1]).get("/studies/demo/").text)  # A form's random token may hold "F1".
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


def progress(manager):
    return api_client(manager).get("/api/studies/demo/progress/").json()


def test_a_labelled_file_is_not_finished_while_its_targets_wait(study, manager):
    change_study(study, None, overlap=1)
    for tweet in add_tweets(study, 2):
        add_decision(tweet, "positive")
        add_target(tweet, "tweet")
    catch_up(study)
    assert next_step(manager).page == "label"
    assert "Some targets have not been asked yet" in page_client(manager).get("/studies/demo/").text

    Labeller(manager).work()

    assert next_step(manager).page == "gold"


def test_a_study_of_targets_alone_ends_though_some_tweets_have_none(study, manager):
    change_study(study, None, overlap=1, asks_tweets=False)
    add_target(add_tweets(study, 3)[0], "tweet")
    catch_up(study)
    Labeller(manager).work()
    catch_up(study)
    assert next_step(manager).page == "gold"


def test_a_labelled_copy_does_not_finish_the_tweet_that_is_served_for_it(study, manager):
    original, copy = add_tweets(study, 2)
    Tweet.objects.filter(pk=copy.pk).update(is_copy=True, group=original.group)
    add_decision(copy, "positive")
    catch_up(study)
    assert {"tweets": 1, "tweets_finished": 1, "tweets_in_all": 2, "all_asked": False}.items() <= progress(
        manager
    ).items()
