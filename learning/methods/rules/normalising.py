"""Brings a tweet to dictionary words (section 3.3 of the paper)."""

import tomllib
from functools import lru_cache
from importlib.resources import files
from itertools import groupby, product
from string import ascii_lowercase
from typing import NamedTuple

import regex

from learning.lexicon import vader
from learning.methods.english import lemma, word_counts
from learning.text import ELONGATION_PATTERN, MENTION, URL, normalise, tokenize

VOCABULARY = tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text(encoding="utf-8"))
SLANG: dict[str, str] = VOCABULARY["slang"]
IDIOMS: dict[str, float] = VOCABULARY["idioms"]
LONGEST_IDIOM = max(len(idiom.split()) for idiom in IDIOMS)

CAMEL_CASE = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})")
# Shorter words have too many neighbours to be corrected safely, and longer ones are not words.
CORRECTABLE = regex.compile(r"[a-z]{6,20}")
MOST_DOUBLES = 6


class Term(NamedTuple):
    """A word or an idiom. It is stressed if it was written in capitals or with repeated letters."""

    word: str
    stressed: bool
    capitalised: bool


def terms(text: str) -> list[Term]:
    found = []
    for token in tokenize(text):
        for part in CAMEL_CASE.split(token[1:]) if token.startswith("#") else [token]:
            stressed = (part.isalpha() and part.isupper() and len(part) > 2) or bool(ELONGATION_PATTERN.search(part))
            found += [Term(word, stressed, part.istitle()) for word in standard_words(part)]
    return _join_idioms(found)


@lru_cache(maxsize=100_000)
def standard_words(token: str) -> tuple[str, ...]:
    word = normalise(token)
    if word in (URL, MENTION, "rt"):
        return ()
    if word.isalpha() and not is_known(word):
        word = _best(_without_repeats(word)) or (token.islower() and _best(_one_edit_away(word))) or word
    return tuple(SLANG.get(word, word).split())


def is_known(word: str) -> bool:
    return word in SLANG or word in IDIOMS or word in vader() or word_counts()[word] > 1 or lemma(word) is not None


def _best(candidates: list[str]) -> str | None:
    known = [word for word in candidates if word in word_counts() or word in vader() or word in SLANG or word in IDIOMS]
    return max(known, key=word_counts().__getitem__, default=None)


def _without_repeats(word: str) -> list[str]:
    """Each spelling with some of the word's doubled letters made single."""
    runs = [list(dict.fromkeys([letter, "".join(run)])) for letter, run in groupby(word)]
    if sum(len(run) > 1 for run in runs) > MOST_DOUBLES:
        return []
    return ["".join(spelling) for spelling in product(*runs)]


def _one_edit_away(word: str) -> list[str]:
    if not CORRECTABLE.fullmatch(word):
        return []
    edits = []
    for cut in range(1, len(word)):
        head, tail = word[:cut], word[cut:]
        edits += [head + tail[1:], head + tail[1:2] + tail[0] + tail[2:]]
        edits += [head + letter + rest for letter in ascii_lowercase for rest in (tail, tail[1:])]
    return edits


def _join_idioms(single: list[Term]) -> list[Term]:
    words = [term.word for term in single]
    joined, start = [], 0
    while start < len(words):
        lengths = range(min(LONGEST_IDIOM, len(words) - start), 1, -1)
        length = next((length for length in lengths if " ".join(words[start : start + length]) in IDIOMS), 1)
        joined.append(single[start]._replace(word=" ".join(words[start : start + length])))
        start += length
    return joined
