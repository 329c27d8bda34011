"""Which texts are the same tweet. Any difference in a word, number, emoticon or emoji keeps two apart."""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from hashlib import blake2b
from zlib import crc32

# A group's number starts with a hash of its opening, so that a text cut short can find the whole one.
WORDING_BITS = 44
_OPENING_CHARACTERS = 40
# In a shorter text, whom it addresses is most of what it says.
_WORDS_WITHOUT_ADDRESS = 5

_RETWEET = re.compile(r"(?:\s*rt:? ?@\w+\s*:?)+")
_ADDRESS = re.compile(r"(?:\.?@\w+[:,]?\s+)+")
_LINK = re.compile(r"https?:/\S*|pic\.twitter\.com/\S*")
_CREDIT = re.compile(r"\(?via @\w+\)?\s*$")
_CUT = re.compile(r"(?:…|\.\.\.)\s*(?:https?://\S+\s*)?$")
_CUT_LINK = re.compile(r" h(?:t(?:t(?:ps?:?)?)?)?$")
_CURLY = re.compile("[“”‘’«»…¡¿\u200b\ufe0f]")
# Stops inside a word or before a bracket may be part of a number or an emoticon.
_STOPS = re.compile(rb"[.,;:][.,;:]*(?= |$)")


def wording(text: str) -> bytes:
    """The text without its retweet prefix, address, links, case and sentence punctuation."""
    words = (html.unescape(text) if "&" in text else text).lower()
    if not words.isascii():
        words = _CURLY.sub("", unicodedata.normalize("NFC", words))
    if "/" in words:
        words = _LINK.sub(" ", words)
    if "@" in words:
        words = _without_handles(words)
    bare = " ".join(words.split()).encode().translate(None, b"!?\"'#")
    return b" ".join(_STOPS.sub(b"", bare).split()) or text.encode()


def _without_handles(words: str) -> str:
    if retweet := _RETWEET.match(words):
        words = words[retweet.end() :].lstrip()
    if "via @" in words:
        words = _CREDIT.sub("", words)
    address = _ADDRESS.match(words)
    if address and len(words[address.end() :].split()) >= _WORDS_WITHOUT_ADDRESS:
        return words[address.end() :]
    return words


def group_of(text: str) -> int:
    """A signed 64-bit number that retweets and near-duplicates share."""
    words = wording(text)
    whole = int.from_bytes(blake2b(words, digest_size=6).digest()) >> (48 - WORDING_BITS)
    opening = (crc32(words[:_OPENING_CHARACTERS]) & 0xFFFFF) - 0x80000
    return opening << WORDING_BITS | whole


def stem_of(text: str) -> bytes | None:
    """The wording of a text that the platform cut short, or None for a whole one."""
    cut = _CUT.search(text)
    # People also end a thought with three dots; the platform does so only to a retweet.
    if not cut or (cut.group().startswith(".") and not text.startswith("RT @")):
        return None
    stem = wording(_CUT_LINK.sub("", text[: cut.start()]))
    return stem if len(stem) >= _OPENING_CHARACTERS else None


def complete(stems: dict[int, bytes], texts: Iterable[tuple[int, str]]) -> dict[int, int]:
    """For each cut group, the group of the text that continues it, unless different texts do."""
    lengths = defaultdict(set)
    for stem in stems.values():
        lengths[stem[:_OPENING_CHARACTERS]].add(len(stem))
    longest = {stem: (stem, group) for group, stem in stems.items()}
    for group, text in texts:
        words = stems.get(group) or wording(text)
        for stem in {words[:length] for length in lengths.get(words[:_OPENING_CHARACTERS], ())} & longest.keys():
            known = longest[stem][0]
            if words.startswith(known) and (words != known or group not in stems):
                longest[stem] = words, group
            elif not known.startswith(words):
                del longest[stem]
    return {group: longest[stem][1] for group, stem in stems.items() if stem in longest and longest[stem][1] != group}
