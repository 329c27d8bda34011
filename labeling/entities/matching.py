"""Find many names at once in a text: as whole words, hashtags, handles and possessives, longest first."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import Generic, NamedTuple, Protocol, TypeVar

import ahocorasick

from labeling.entities.spelling import cased_letters, fold, name_key, origins, tag_key
from labeling.entities.words import Span, links_in, splits_word

Key = TypeVar("Key", bound=Hashable)

TAG_SIGNS = ("#", "@", "＃", "＠")
_MID_WORD = re.compile("(?<=[a-z])[a-z]").match


class Named(Protocol):
    name: str
    aliases: list[str]
    case_sensitive: list[str]


class _Spelling(NamedTuple):
    only_in_tags: bool
    # The letters in the case that they must have, or None for any case.
    letters: str | None
    owner: int


class Matcher(Generic[Key]):
    def __init__(self, entities: Iterable[tuple[Key, Named]]) -> None:
        self._keys: list[Key] = []
        spellings: dict[str, list[_Spelling]] = defaultdict(list)
        for owner, (key, entity) in enumerate(entities):
            self._keys.append(key)
            for name in (entity.name, *entity.aliases):
                letters = cased_letters(name) if name in entity.case_sensitive else None
                spellings[name_key(name)].insert(0, _Spelling(False, letters, owner))
                if tag_key(name) != name_key(name):
                    spellings[tag_key(name)].append(_Spelling(not name.startswith(TAG_SIGNS), letters, owner))
        self._automaton = ahocorasick.Automaton()
        for folded, candidates in spellings.items():
            self._automaton.add_word(folded, (len(folded), candidates))
        self._automaton.make_automaton()

    def find(self, text: str) -> dict[Key, list[Span]]:
        """Each entity's mentions, in order. No two overlap, and none holds the "#" or "'s" around the name."""
        mentions = list(self._mentions(text))
        if not mentions:
            return {}
        found: dict[Key, list[Span]] = {}
        taken = bytearray(len(text))
        for start, end in links_in(text):
            taken[start:end] = b"x" * (end - start)
        for (start, end), owner in sorted(mentions, key=lambda mention: (mention[0][0] - mention[0][1], mention)):
            if not any(taken[start:end]):
                taken[start:end] = b"x" * (end - start)
                found.setdefault(self._keys[owner], []).append((start, end))
        for spans in found.values():
            spans.sort()
        return found

    def _mentions(self, text: str) -> Iterator[tuple[Span, int]]:
        folded, offsets, is_ascii = fold(text), None, text.isascii()
        for last, (length, spellings) in self._automaton.iter(folded) if self._keys else ():
            first = last + 1 - length
            # Nine hits in ten lie inside a word, and this turns them away at a fraction of the cost.
            if is_ascii and (_MID_WORD(folded, last + 1) or _MID_WORD(folded, first)):
                continue
            offsets = offsets or origins(text)
            start, end = offsets[first], offsets[last + 1]
            if splits_word(text, start) or splits_word(text, end):
                continue
            splits_character = offsets[last] == end or offsets[first - 1] == start
            if splits_character or _is_negated_verb(text, end):
                continue
            for spelling in spellings:
                if _fits(spelling, text, start, end):
                    yield (start, end), spelling.owner
                    break


def _fits(spelling: _Spelling, text: str, start: int, end: int) -> bool:
    if spelling.only_in_tags and not text.endswith(TAG_SIGNS, 0, start):
        return False
    return spelling.letters is None or spelling.letters == cased_letters(text[start:end])


def _is_negated_verb(text: str, end: int) -> bool:
    """There is no Don in "don't"."""
    return text[end : end + 2] in ("'t", "’t", "'T", "’T") and not splits_word(text, end + 2)


def locate(entity: Named, text: str) -> list[Span]:
    """One entity's mentions in a text that came without offsets."""
    return Matcher([(0, entity)]).find(text).get(0, [])
