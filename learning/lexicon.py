"""Sentiment lexicons. A lexicon is a mapping from a normalised token to its polarity, from -1 to 1."""

from collections.abc import Mapping
from functools import cache
from statistics import fmean

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from learning.text import NEGATED, normalise, words

Lexicon = Mapping[str, float]

VADER_SCALE = 4
# VADER's measured effect of a negation: it turns a word round and weakens it.
NEGATION_FACTOR = -0.74


_vader_files = cache(SentimentIntensityAnalyzer)


def emoji_names() -> Mapping[str, str]:
    return _vader_files().emojis


@cache
def vader() -> Lexicon:
    """VADER's English words and emoticons (Hutto and Gilbert 2014), and emoji scored by the words in their names."""
    lexicon = {normalise(token): valence / VADER_SCALE for token, valence in _vader_files().lexicon.items()}
    for emoji, name in emoji_names().items():
        if scores := [lexicon[word] for word in words(name) if word in lexicon]:
            lexicon[emoji] = fmean(scores)
    return lexicon


@cache
def lexicon_for(language: str) -> Lexicon:
    """All of VADER for English, and its emoticons and emoji for any other language."""
    if is_english(language):
        return vader()
    return {token: score for token, score in vader().items() if not token.isalnum()}


def is_english(language: str) -> bool:
    return language.lower().replace("_", "-").partition("-")[0] == "en"


def polarities(normalised: list[str], lexicon: Lexicon) -> list[float]:
    """Each word's polarity, or 0. A hashtag counts as its word, and a word marked as negated is turned round."""
    scores = []
    for word in normalised:
        plain = word.removesuffix(NEGATED)
        score = lexicon.get(plain) or lexicon.get(plain.removeprefix("#"), 0.0)
        scores.append(score if plain == word else score * NEGATION_FACTOR)
    return scores
