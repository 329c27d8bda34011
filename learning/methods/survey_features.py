"""The feature set of da Silva, Coletta and Hruschka (2016, section 4.2), as two views. Nothing in it is fitted."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import FeatureHasher

from learning.lexicon import polarities, vader
from learning.methods.english import opinion_words, part_of_speech
from learning.text import (
    ELONGATION_PATTERN,
    EMOJI_PATTERN,
    EMOTICON_PATTERN,
    MENTION,
    NEGATED,
    URL,
    mark_negation,
    normalise,
    tokenize,
)

TAGS = ("NN", "VB", "JJ", "RB", "PR", "UH", "DT", "IN", "CC", "CD", "MD", "TO", "WP", "WR")
NGRAM_COLUMNS = 2**18


def views(texts: list[str]) -> tuple[sparse.csr_matrix, np.ndarray]:
    """The n-gram view, and the lexicon view that holds every other feature."""
    tokenized = [tokenize(text) for text in texts]
    marked = [mark_negation([normalise(token) for token in tokens]) for tokens in tokenized]
    ngrams = FeatureHasher(NGRAM_COLUMNS, input_type="string", alternate_sign=False).transform(map(_ngrams, marked))
    counts = [
        [*_lexicon_counts(words), *_marker_counts(words), *_style_counts(tokens, words), *_tag_counts(words)]
        for tokens, words in zip(tokenized, marked, strict=True)
    ]
    return ngrams.sign(), np.array(counts)


def is_marker(word: str) -> bool:
    """Whether a token is a hashtag, an emoticon or an emoji."""
    if word.isalpha():
        return False
    return word.startswith("#") or bool(EMOTICON_PATTERN.fullmatch(word.upper()) or EMOJI_PATTERN.match(word))


def _ngrams(words: list[str]) -> Iterator[str]:
    yield from words
    yield from map(" ".join, pairwise(words))
    yield from map(" ".join, zip(words, words[1:], words[2:], strict=False))


def _lexicon_counts(words: list[str]) -> list[float]:
    """For each lexicon and sign: the number of words, their total and the strongest (Mohammad et al. 2013)."""
    counts = []
    for lexicon in (vader(), opinion_words()):
        scores = [score for score in polarities(words, lexicon) if score]
        for side in ([score for score in scores if score > 0], [-score for score in scores if score < 0]):
            counts += [len(side) ** 0.5, sum(side), 2 * max(side, default=0)]
        counts.append(scores[-1] if scores else 0)
    return counts


def _marker_counts(words: list[str]) -> list[float]:
    markers = [word for word in (word.removesuffix(NEGATED) for word in words) if is_marker(word)]
    scores = polarities(markers, vader())
    return [any(score > 0 for score in scores), any(score < 0 for score in scores), len(markers) ** 0.5 / 2]


def _style_counts(tokens: list[str], words: list[str]) -> list[float]:
    counts = [
        sum(after.endswith(NEGATED) and not before.endswith(NEGATED) for before, after in pairwise(words)),
        len(ELONGATION_PATTERN.findall(" ".join(token for token in tokens if token.isalpha()))),
        sum(len(token) > 2 and token[0] in "!?." for token in tokens),
        sum(len(token) > 1 and token.isupper() for token in tokens) / 4,
        sum(token[0] == "!" for token in tokens),
        sum(token[0] == "?" for token in tokens),
        URL in words,
        MENTION in words,
    ]
    return [count**0.5 for count in counts]


def _tag_counts(words: list[str]) -> list[float]:
    tags = [part_of_speech(word.removesuffix(NEGATED)) for word in words if word[0].isalnum()]
    return [tags.count(tag) ** 0.5 / 2 for tag in TAGS]
