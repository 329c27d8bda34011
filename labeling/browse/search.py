"""Turn what was typed into a search box into a condition on tweets."""

import html
import operator
import re
import string
from functools import reduce

from django.db import connection
from django.db.models import Q, Value
from django.db.models.functions import Collate, Lower, StrIndex
from django.db.models.lookups import GreaterThan

from labeling.errors import Refusal

MAX_TERMS = 10

_TERM = re.compile(r'(from:|id:)?(?:["“]([^"”]+)["”]|(\S+))')
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


def search_condition(query: str) -> Q:
    """Every word and "quoted phrase" must occur in the text. `from:name` and `id:123` ask for an author or a tweet."""
    terms = _TERM.findall(query)
    if len(terms) > MAX_TERMS:
        raise Refusal(f"Search for {MAX_TERMS} words at most, or put a phrase in quotes.")
    return Q(*(_condition(field, phrase or word) for field, phrase, word in terms))


def required_spellings(query: str) -> list[set[str]]:
    """For each term, the spellings of which a tweet's text or author must hold one."""
    terms = ((field, phrase or word) for field, phrase, word in _TERM.findall(query))
    return [_spellings(term.removeprefix("@") if field else term) for field, term in terms if field != "id:"]


def searched_spans(query: str, text: str) -> list[tuple[int, int]]:
    words = [phrase or word for field, phrase, word in _TERM.findall(query) if not field]
    pattern = "|".join(re.escape(spelling) for word in words for spelling in sorted(_spellings(word), reverse=True))
    return [match.span() for match in re.finditer(pattern, text, re.IGNORECASE)] if words else []


def _condition(field: str, term: str) -> Q:
    if field == "id:":
        return Q(external_id=term)
    if field == "from:":
        names = sorted(_spellings(term.removeprefix("@")))
        return reduce(operator.or_, (Q(author__iexact=sign + name) for name in names for sign in ("", "@")))
    return reduce(operator.or_, map(_text_holds, sorted(_spellings(term))))


def _text_holds(spelling: str) -> Q:
    """In any case of its ASCII letters, as SQLite's LIKE has it. PostgreSQL's ILIKE is several times slower."""
    if connection.vendor == "postgresql":
        return Q(GreaterThan(StrIndex(Lower(Collate("text", "C")), Value(spelling)), 0))
    return Q(text__contains=spelling)


def _spellings(term: str) -> set[str]:
    """The usual cases of letters beyond ASCII, and the ways in which Twitter and phones write & and '."""
    cases = {term, term.lower(), term.upper(), term.title(), term.capitalize()}
    escaped = cases | {html.escape(case, quote=False) for case in cases}
    return {spelling.replace("'", mark).translate(_ASCII_LOWER) for spelling in escaped for mark in "'’"}
