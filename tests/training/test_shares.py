import pytest

from labeling.models import Tweet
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
        targets = [add_target(tweet, name) for tweet in add_tweets(study, with_label(label, size))]
        for target in targets[:sampled]:
            add_decision(target, label)
    catch_up(study)

    acme, initech = shares(manager, "target")["entities"]

    assert (acme["entity"], acme["size"], acme["sampled"]) == ("<b>Acme</b>", 30, 20)
    assert by_label(acme)["positive"]["low"] > 0.8 > by_label(initech)["positive"]["high"]
    client = page_client(manager)
    for path in ("shares/", "charts/entities.svg"):
        assert "&lt;b&gt;Acme" in client.get(f"/studies/demo/model/{path}").text
