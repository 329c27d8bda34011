import pytest

from learning.methods import METHODS
from learning.methods.rules.normalising import terms
from learning.methods.rules.scoring import best_sense, scores


def total(text):
    return sum(scores(terms(text)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("amaaaziing", ["amazing"]),
        ("u r gr8", ["you", "are", "great"]),
        ("it ain't beautifull", ["it", "is", "not", "beautiful"]),
        ("so horrable", ["so", "horrible"]),
        ("RT @someone #NotCool http://example.org", ["not", "cool"]),
        ("I cant wait", ["i", "can't wait"]),
    ],
)
def test_tweets_are_brought_to_dictionary_words(text, expected):
    assert [term.word for term in terms(text)] == expected


@pytest.mark.parametrize("stronger", ["very good", "GOOD", "gooood", "good!"])
def test_boosters_capitals_repeats_and_exclamations_add_one(stronger):
    assert total(stronger) == pytest.approx(total("good") + 1)


def test_negation_ends_with_its_clause():
    assert total("not good") < 0 < total("not now, good")


def test_the_sense_of_a_word_follows_its_context():
    money, river = (best_sense("bank", frozenset(context.split())) for context in ("deposits money", "river water"))
    assert "financial" in money.gloss
    assert "sloping land" in river.gloss


@pytest.mark.parametrize(
    ("text", "label"),
    [("I h8 this", 0), ("The train leaves at nine", 1), ("", 1), ("I can't wait for the film", 2), ("not bad :)", 2)],
)
def test_rules_decide_without_labels(text, label):
    assert METHODS["rules"].build((-1, 0, 1)).fit([], []).predict([text]) == [label]
