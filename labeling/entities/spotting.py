"""Spot likely names without a model: tags, and words that the tweets themselves treat as proper nouns."""

import calendar
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from labeling.entities.words import links_in, overlaps

# Start, end and concept.
Mention = tuple[int, int, str]

TAG_CONCEPTS = {"#": "Hashtag", "@": "Account", "$": "Stock"}
DATES = {
    name.casefold() for name in (*calendar.day_name, *calendar.day_abbr, *calendar.month_name, *calendar.month_abbr)
}
# A tweet with more of its words capitalised is a headline or a shout, where a capital says nothing.
HEADLINE_SHARE = 0.6

_TAG = regex.compile(r"(?<![\w&#@$])(?:[#@](?=\w*\p{L})\w{2,100}|\$[A-Za-z]{1,6})\b")
_WORD = regex.compile(r"(?<![\w#@$&'’])\p{L}[\p{L}\p{Mn}\p{Mc}\d]*(?:(?:-|&amp;|&|['’](?=\p{Lu}\p{Ll}))\p{Lu}\w*)*")
_INSIDE_A_SENTENCE = regex.compile(r"(?<=(?<![@#]\w*)[\w,] +)")


class _Word(NamedTuple):
    start: int
    end: int
    key: str
    capitalised: bool
    # Neither at the start of a sentence nor in a headline.
    telling: bool


def tags_in(text: str) -> list[Mention]:
    links = links_in(text)
    tags = [tag for tag in _TAG.finditer(text) if not overlaps(tag.span(), links)]
    return [(tag.start(), tag.end(), TAG_CONCEPTS[tag[0][0]]) for tag in tags]


def proper_nouns(texts: Sequence[str]) -> Iterator[list[Mention]]:
    """For each text in turn, its runs of capitalised words, judged by how all the texts write those words."""
    words = [_words(text) for text in texts]
    as_name = Counter(word.key for row in words for word in row if word.capitalised and word.telling)
    in_lower_case = Counter(word.key for row in words for word in row if not word.capitalised)
    proper = {key for key, count in as_name.items() if count > in_lower_case[key] / 2}
    for text, row in zip(texts, words, strict=True):
        runs = (_trimmed(run, proper) for run in _capitalised_runs(text, row))
        yield [(run[0].start, run[-1].end, "") for run in runs if any(word.key in proper for word in run)]


def _words(text: str) -> list[_Word]:
    links = links_in(text)
    found = [word for word in _WORD.finditer(text) if not overlaps(word.span(), links) and word[0] != "RT"]
    capitals = [word[0] != word[0].lower() for word in found]
    is_headline = sum(capitals) > HEADLINE_SHARE * len(found)
    return [
        _Word(
            word.start(),
            word.end(),
            word[0].casefold(),
            capitalised and len(word[0]) > 1 and word[0].casefold() not in DATES,
            not is_headline and bool(_INSIDE_A_SENTENCE.match(text, word.start())),
        )
        for word, capitalised in zip(found, capitals, strict=True)
    ]


def _capitalised_runs(text: str, words: list[_Word]) -> list[list[_Word]]:
    runs: list[list[_Word]] = []
    for word in words:
        if word.capitalised and runs and text[runs[-1][-1].end : word.start] == " ":
            runs[-1].append(word)
        elif word.capitalised:
            runs.append([word])
    return runs


def _trimmed(run: list[_Word], proper: set[str]) -> list[_Word]:
    """Without the common words at its ends whose capital says nothing."""
    kept = [place for place, word in enumerate(run) if word.telling or word.key in proper]
    return run[kept[0] : kept[-1] + 1] if kept else []
