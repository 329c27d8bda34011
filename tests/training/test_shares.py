import pytest

from labeling.models import Route, Tweet
from labeling.queue.starting import catch_up
from tests.builders import add_decision, add_target, add_tweets, api_client, page_client
from tests.training.texts import decide, made_up, train, truth


def shares(manager, level="tweet"):
    train(manager.study)
    return api_client(manager).get("/api/studies/demo/shares/").json()[level]


def by_label(estimate):
    return {row["label"]: row for row in estimate["labels"]}


def with_label(label, count, seed=0):
    return [text for text in made_up(3 * count, seed) if truth(text) == label]


def test_a_fully_labelled_study_has_exact_shares_with_each_group_counted_once(study, manager):
    tweets = add_tweets(study, with_label("positive", 31) + with_label("negative", 10))
    Tweet.objects.filter(pk=tweets[0].pk).update(is_copy=True, group=tweets[1].group)
    decide(tweets)

    positive = by_label(shares(manager))["positive"]

    assert (positive["low"], positive["share"], positive["high"]) == pytest.approx((0.75, 0.75, 0.75))


def test_the_model_narrows_the_interval_and_tweets_that_it_picked_do_not_move_the_share(study, manager):
    tweets = add_tweets(study, made_up(600))
    decide(tweets[:90])
    decide([tweet for tweet in tweets[90:] if truth(tweet.text) == "negative"], in_sample=False)

    found = shares(manager)

    negative = by_label(found)["negative"]
    assert (found["size"], found["sampled"], found["basis"]) == (600, 90, "sample")
    assert negative["sample_low"] < negative["low"] < 1 / 3 < negative["high"] < negative["sample_high"]
    assert negative["share"] == pytest.approx(1 / 3, abs=0.02)


def test_each_import_weighs_by_its_size_and_not_by_its_labels(study, manager):
    decide(add_tweets(study, with_label("negative", 50)))
    decide(add_tweets(study, with_label("positive", 150))[:15])
    assert by_label(shares(manager))["positive"]["share"] == pytest.approx(0.75)


def test_each_entity_has_its_own_shares_once_five_of_its_targets_are_sampled(study, manager):
    opinions = {"<b>Acme</b>": ("positive", 30, 20), "Initech": ("negative", 20, 15), "Rare": ("neutral", 6, 4)}
    for name, (label, size, sampled) in opinions.items():
        tweets = sorted(add_tweets(study, with_label(label, size)), key=lambda tweet: tweet.position)
        for target in [add_target(tweet, name) for tweet in tweets][:sampled]:
            add_decision(target, label, Route.RANDOM)
    catch_up(study)

    acme, initech = shares(manager, "target")["entities"]

    assert (acme["entity"], acme["size"], acme["sampled"]) == ("<b>Acme</b>", 30, 20)
    assert by_label(acme)["positive"]["low"] > 0.8 > by_label(initech)["positive"]["high"]
    client = page_client(manager)
    for path in ("shares/", "charts/entities.svg"):
        assert "&lt;b&gt;Acme" in client.get(f"/studies/demo/model/{path}").text


def test_targets_that_came_with_labels_say_nothing_of_those_found_later(study, manager):
    for tweet in add_tweets(study, with_label("positive", 40)):
        add_decision(add_target(tweet, "Acme"), "positive")
        add_target(tweet, "Initech")
    catch_up(study)

    found = shares(manager, "target")

    positive = by_label(found)["positive"]
    assert (found["size"], found["sampled"], found["unknown"]) == (80, 40, 40)
    assert (positive["low"], positive["high"]) == pytest.approx((0.5, 1))


def test_an_entity_added_later_is_not_outweighed_by_the_longer_sample_of_an_earlier_one(study, manager):
    tweets = sorted(add_tweets(study, made_up(200)), key=lambda tweet: tweet.position)
    for name, label, part, asked in [("Acme", "positive", tweets[::2], 60), ("Initech", "negative", tweets[1::2], 10)]:
        for target in [add_target(tweet, name) for tweet in part][:asked]:
            add_decision(target, label, Route.RANDOM)
    catch_up(study)

    found = shares(manager, "target")

    assert found["sampled"] == 11 + 10
    assert by_label(found)["positive"]["share"] == pytest.approx(0.5, abs=0.05)
    assert [entity["sampled"] for entity in found["entities"]] == [60, 10]


def test_labels_outside_the_draw_do_not_make_its_shares_exact(study, manager):
    tweets = add_tweets(study, made_up(60))
    decide(tweets[:45])
    Tweet.objects.filter(pk__in=[tweet.pk for tweet in tweets[40:]]).update(drawn=True)
    study.draw = {"seed": 0}
    study.save()
    catch_up(study)

    found = shares(manager)

    assert (found["size"], found["sampled"], found["basis"]) == (20, 5, "all")
    assert all(row["low"] < row["high"] for row in found["labels"])
