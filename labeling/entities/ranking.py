"""Turn single mentions into candidate entities, most frequent first."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import regex

from labeling.entities.matching import Matcher
from labeling.entities.spelling import as_typed, bare_key, is_short_capitals, name_key
from labeling.entities.spotting import TAG_CONCEPTS, Mention, tags_in
from labeling.entities.words import Span, splits_word

MIN_TWEETS = 2
# A word that is taken for a name in fewer of its uses than this is mostly something else.
MIN_SHARE_AS_NAME = 0.3

# A model may run two tags together, or take in the punctuation beside a name.
_NAME = regex.compile(r"[#@$]?\w[^#@\n]{0,58}[\w+]")


@dataclass
class Candidate:
    name: str
    concept: str
    aliases: list[str]
    case_sensitive: list[str]
    times_spotted: int
    # By the place of the text.
    mentions: dict[int, list[Span]] = field(default_factory=dict)


def rank_candidates(texts: Sequence[str], names: Iterable[list[Mention]]) -> list[Candidate]:
    """`names` holds the mentions spotted in each text. Tags are added, and "#NewYork" joins "New York"."""
    sightings: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for text, mentions in zip(texts, names, strict=True):
        for start, end, concept in [*mentions, *tags_in(text)]:
            name = as_typed(text[start:end])
            if _NAME.fullmatch(name) and not (splits_word(text, start) or splits_word(text, end)):
                sightings[bare_key(name)].append((name, concept))
    candidates = [_candidate(seen) for seen in sightings.values() if len(seen) >= MIN_TWEETS]
    # Once those that fail are gone, their words are free to count for shorter names.
    for _ in range(2):
        candidates = _well_attested(texts, candidates)
    return sorted(candidates, key=lambda candidate: (-len(candidate.mentions), candidate.name))


def _candidate(seen: list[tuple[str, str]]) -> Candidate:
    spellings = [name for name, _ in Counter(name for name, _ in seen).most_common()]
    plain = [name for name in spellings if name[0] not in TAG_CONCEPTS]
    # A name in words also matches its tags, but not the other way round.
    names = sorted(plain or spellings, key=lambda name: " " not in name)
    name = names[0]
    aliases = list({name_key(other): other for other in names if name_key(other) != name_key(name)}.values())
    concepts = Counter(concept for spelling, concept in seen if spelling in plain or not plain)
    case_sensitive = [spelling for spelling in (name, *aliases) if is_short_capitals(spelling)]
    return Candidate(name, concepts.most_common(1)[0][0], aliases, case_sensitive, len(seen))


def _well_attested(texts: Sequence[str], candidates: list[Candidate]) -> list[Candidate]:
    matcher = Matcher(enumerate(candidates))
    for candidate in candidates:
        candidate.mentions = {}
    for place, text in enumerate(texts):
        for number, spans in matcher.find(text).items():
            candidates[number].mentions[place] = spans
    return [
        candidate
        for candidate in candidates
        if MIN_TWEETS <= len(candidate.mentions) <= candidate.times_spotted / MIN_SHARE_AS_NAME
    ]
