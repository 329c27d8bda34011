"""The tweet tokenizer and normaliser that every learner shares."""

import html
import unicodedata
from functools import lru_cache

import regex

URL = "<url>"
MENTION = "<user>"
NEGATED = "_NEG"

URL_PATTERN = regex.compile(r"(?:https?://|www\.)\S+", regex.IGNORECASE)
MENTION_PATTERN = regex.compile(r"(?<!\w)@\w+")
EMOTICON_PATTERN = regex.compile(
    r"""
      >?[:;=]['^o-]?(?:[)(\]\[|*]+|[DPpOoSs/\\]+(?!\w))
    | (?<!\w)(?:[xX]D+|[)(]-?[:;=]|D:)(?!\w)
    | </?3+(?!\d) | \^[_.-]*\^ | -_+- | (?<!\w)[oOT]_+[oOT](?!\w)
    """,
    regex.VERBOSE,
)
EMOJI_PATTERN = regex.compile(r"(?=[\p{Extended_Pictographic}\p{Regional_Indicator}])\X")
ELONGATION_PATTERN = regex.compile(r"(\p{L})\1{2,}")
TOKEN_PATTERN = regex.compile(
    rf"""
      (?i:{URL_PATTERN.pattern}) | {MENTION_PATTERN.pattern} | {EMOJI_PATTERN.pattern} | {EMOTICON_PATTERN.pattern}
    | [\p{{Han}}\p{{Hiragana}}\p{{Katakana}}] | \d+(?:[.,:]\d+)+ | \#?\w+(?:['-]\w+)* | [!?]+ | \.+ | \S
    """,
    regex.VERBOSE,
)
NEGATIONS = frozenset(
    "no not never none nobody nothing nowhere neither nor without hardly cannot aint arent cant couldnt didnt "  # noqa: SIM905
    "doesnt dont hadnt hasnt havent isnt shouldnt wasnt werent wont wouldnt".split()
)
CLAUSE_MARKS = frozenset(".,:;!?")


def clean(text: str) -> str:
    """The text as its author saw it: HTML escapes undone, plain apostrophes, single spaces. Offsets move."""
    return " ".join(unicodedata.normalize("NFKC", html.unescape(text)).replace("’", "'").split())


def tokenize(text: str) -> list[str]:
    """Words, hashtags, mentions, links, emoticons, emoji and punctuation, spelled as they were written."""
    return TOKEN_PATTERN.findall(clean(text))


@lru_cache(maxsize=100_000)
def normalise(token: str) -> str:
    """One spelling for a token: lower case, `soooo` as `soo`, and a placeholder for a link or a mention."""
    if URL_PATTERN.match(token):
        return URL
    if MENTION_PATTERN.match(token):
        return MENTION
    return ELONGATION_PATTERN.sub(r"\1\1", token.lower())


def words(text: str) -> list[str]:
    """The normalised tokens of a text."""
    return [normalise(token) for token in tokenize(text)]


def is_negation(word: str) -> bool:
    return word in NEGATIONS or word.endswith("n't")


def mark_negation(normalised: list[str]) -> list[str]:
    """Append NEGATED to each word between an English negation and the end of its clause."""
    marked = []
    negated = False
    for word in normalised:
        negated = negated and word[0] not in CLAUSE_MARKS and word != "but"
        marked.append(word + NEGATED if negated else word)
        negated = negated or is_negation(word)
    return marked
