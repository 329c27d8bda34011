"""What can be read off a text without an encoder: lexicon and style cues, and hashed n-grams."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, pairwise
from zlib import crc32

import numpy as np
from scipy import sparse

from learning.lexicon import Lexicon, lexicon_for, polarities
from learning.text import ELONGATION_PATTERN, MENTION, NEGATED, URL, is_negation, mark_negation, normalise, tokenize

BUCKETS = 2**18
# The first cues are the lexicon's totals: net, positive and negative.
LEXICON_TOTALS = 3
LONG_TWEET = 40


@dataclass(frozen=True)
class Surface:
    cues: np.ndarray
    words: sparse.csr_array
    characters: sparse.csr_array

    def __getitem__(self, rows: np.ndarray) -> "Surface":
        return Surface(self.cues[rows], self.words[rows], self.characters[rows])


def read_surface(texts: Sequence[str], language: str) -> Surface:
    lexicon = lexicon_for(language)
    cues, words, characters = [], [], []
    for text in texts:
        tokens = tokenize(text)
        plain = [normalise(token) for token in tokens]
        marked = mark_negation(plain)
        cues.append(_lexicon_cues(marked, lexicon) + _style_cues(text, tokens, plain))
        words.append({_bucket(ngram) for ngram in chain(marked, map(" ".join, pairwise(plain)))})
        characters.append(set().union(*map(_character_buckets, plain)))
    return Surface(np.array(cues, np.float32), _indicators(words), _indicators(characters))


def _lexicon_cues(marked: list[str], lexicon: Lexicon) -> list[float]:
    found = [(word, score) for word, score in zip(marked, polarities(marked, lexicon), strict=True) if score]
    scores = [0.0, *(score for _, score in found)]
    positive = sum(score for score in scores if score > 0)
    negative = positive - sum(scores)
    faces = sum(score for word, score in found if not word.removesuffix(NEGATED).lstrip("#").isalnum())
    totals = [positive - negative, positive, negative, 2 * faces]
    return [*(total / (1 + total**2) ** 0.5 for total in totals), max(scores), -min(scores), scores[-1]]


def _style_cues(text: str, tokens: list[str], plain: list[str]) -> list[float]:
    return [
        "!" in text,
        "?" in text,
        URL in plain,
        MENTION in plain,
        any(len(token) > 2 for token in filter(str.isupper, tokens)),
        bool(ELONGATION_PATTERN.search(text)),
        any(map(is_negation, plain)),
        min(len(tokens) / LONG_TWEET, 1),
    ]


def _bucket(ngram: str) -> int:
    return crc32(ngram.encode(errors="replace")) % BUCKETS


@lru_cache(maxsize=50_000)
def _character_buckets(word: str) -> tuple[int, ...]:
    padded = f" {word} "
    return tuple(_bucket(padded[at : at + size]) for size in (3, 4, 5) for at in range(len(padded) - size + 1))


def _indicators(rows: Sequence[set[int]]) -> sparse.csr_array:
    ends = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    columns = np.fromiter(chain.from_iterable(rows), np.int32, ends[-1])
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, ends), shape=(len(rows), BUCKETS))
