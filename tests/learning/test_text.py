import pytest
from hypothesis import given
from hypothesis import strategies as st

from learning.lexicon import lexicon_for, polarities
from learning.text import clean, mark_negation, tokenize, words


def test_a_tweet_keeps_its_hashtags_faces_and_emoji_whole():
    assert tokenize("@ann I don’t #win :-) &lt;3 👍🏽 at 3:30!!") == [
        *("@ann", "I", "don't", "#win", ":-)", "<3", "👍🏽", "at", "3:30", "!!")
    ]


def test_spellings_of_one_word_are_brought_together():
    assert words("SOOOO soo @ann https://example.org/a") == ["soo", "soo", "<user>", "<url>"]


@given(st.text())
def test_tokenizing_loses_nothing_but_spaces(text):
    assert "".join(tokenize(text)).replace(" ", "") == clean(text).replace(" ", "")


def test_a_negation_ends_with_its_clause():
    assert mark_negation(words("not good, good")) == ["not", "good_NEG", ",", "good"]


@pytest.mark.parametrize(("text", "sign"), [("good", 1), ("#good", 1), ("not good", -1), (":(", -1), ("😍", 1)])
def test_the_lexicon_scores_words_hashtags_negations_and_faces(text, sign):
    assert sign * sum(polarities(mark_negation(words(text)), lexicon_for("en-GB"))) > 0


def test_other_languages_keep_the_faces_but_not_the_english_words():
    word, face = polarities(["die", ":)"], lexicon_for("de"))
    assert word == 0 < face
