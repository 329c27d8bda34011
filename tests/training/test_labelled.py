import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from labeling.models import Route, Tweet, Vote
from labeling.training import labelled as reading
from labeling.training.levels import Level
from labeling.training.pool import before_any_gap, first_part, read_pool
from tests.builders import add_decision, add_target, add_tweets, add_votes
from tests.training.texts import decide, made_up


def read(study, level=Level.TWEET):
    return reading.read_labelled(study, level, list(study.labels.all()))


def test_a_decision_stands_in_for_the_votes_and_split_votes_stay_split(study, annotators):
    first, second, _ = add_tweets(study, 3)
    split = dict(zip(annotators, ["negative", "negative", "positive"], strict=True))
    add_votes(first, split)
    add_decision(add_votes(second, split), "neutral")

    labelled = read(study)

    assert labelled.keys.tolist() == [first.pk, second.pk]
    assert labelled.votes.tolist() == [[2, 0, 1, 0, 0], [0, 1, 0, 0, 0]]
    assert labelled.cast.tolist() == [[2, 0, 1, 0, 0]] * 2


def test_only_counted_votes_on_included_tweets_are_read(study, annotators):
    kept, excluded, erased = tweets = add_tweets(study, 3)
    for tweet in tweets:
        add_votes(tweet, dict.fromkeys(annotators, "positive"))
    Vote.objects.filter(member=annotators[0]).update(kind=Vote.Kind.SURPLUS)
    study.members.filter(pk=annotators[1].pk).update(set_aside=True)
    Tweet.objects.filter(pk=excluded.pk).update(excluded=True)
    Tweet.objects.filter(pk=erased.pk).update(erased=True)

    labelled = read(study)

    assert (labelled.keys.tolist(), labelled.votes.tolist()) == ([kept.pk], [[0, 0, 1, 0, 0]])


def test_not_this_entity_is_outside_training(study, annotators):
    (tweet,) = add_tweets(study, ["Apple and Orange"])
    doubted, dismissed = add_target(tweet, "Apple"), add_target(tweet, "Orange")
    add_votes(doubted, dict(zip(annotators, ["positive", "positive", None], strict=True)))
    add_votes(dismissed, dict(zip(annotators, ["positive", None, None], strict=True)))

    labelled = read(study, Level.TARGET)

    assert (labelled.keys.tolist(), labelled.votes.tolist()) == ([doubted.pk], [[0, 0, 2, 0, 0]])
    assert len(read(study)) == 0


def test_figures_come_from_the_sample_once_it_has_thirty_questions(study):
    tweets = add_tweets(study, made_up(60))
    decide(tweets[:29])
    decide(tweets[30:50], in_sample=False)
    assert (read(study).is_representative, read(study).scored.sum()) == (False, 49)

    decide(tweets[29:30])
    assert (read(study).is_representative, read(study).scored.sum()) == (True, 30)


def test_past_the_limit_answers_given_here_are_kept_with_a_random_part_of_the_imported(study, annotators, monkeypatch):
    *imported, answered = sorted(add_tweets(study, made_up(10)), key=lambda tweet: tweet.position)
    decide(imported)
    add_votes(answered, {annotators[0]: "other"}, Route.UNCERTAIN)
    monkeypatch.setattr(reading, "MAX_LABELLED", 4)

    assert set(read(study).keys.tolist()) == {tweet.pk for tweet in [answered, *imported[:3]]}


def test_the_pool_is_the_start_of_the_random_order_without_copies(study):
    tweets = sorted(add_tweets(study, 200), key=lambda tweet: tweet.position)
    Tweet.objects.filter(pk=tweets[0].pk).update(is_copy=True)

    pool = read_pool(study, Level.TWEET, 50)

    assert pool["key"].tolist() == [tweet.pk for tweet in tweets[1:] if tweet.position < 0.25]
    assert first_part(pool, pool["key"][:2], 3)["key"].tolist() == pool["key"][:5].tolist()


@given(st.lists(st.tuples(st.integers(0, 3), st.booleans())))
def test_each_import_is_cut_at_its_own_first_gap(rows):
    pool = np.array([(key, source) for key, (source, _) in enumerate(rows)], [("key", int), ("source", int)])
    expected = [key for key, (source, _) in enumerate(rows) if (source, False) not in rows[: key + 1]]

    assert before_any_gap(pool, np.array([usable for _, usable in rows], bool))["key"].tolist() == expected
