"""Template tags and filters that every template has."""

import html
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

from django import template
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from labeling.models import Label

register = template.Library()


@register.simple_tag
def chip(label: Label | None) -> SafeString:
    """A label in its colour. None is "not this entity"."""
    name, tone = (label.name, label.tone) if label else ("not this entity", "none")
    return format_html('<span class="chip tone-{}">{}</span>', tone, name)


@register.simple_tag
def tweet_text(text: str, spans: Iterable[Sequence[int]] = ()) -> SafeString:
    """The text as its author saw it, with `&amp;` shown as `&` and the spans marked."""
    spans = list(spans or ())
    edges = sorted({0, len(text), *(edge for span in spans for edge in span)})
    pieces = []
    for start, end in pairwise(edges):
        piece = escape(_as_typed(text[start:end]))
        pieces.append(f"<mark>{piece}</mark>" if any(a <= start < b for a, b in spans) else piece)
    return format_html('<span class="tweet-text" dir="auto">{}</span>', mark_safe("".join(pieces)))


def _as_typed(text: str) -> str:
    # Only what Twitter escapes: html.unescape would also turn "&copy=1" in a link into a symbol.
    for character in '<>"&':
        text = text.replace(html.escape(character), character)
    return text


@register.filter
def markdown(text: str) -> SafeString:
    return mark_safe(_markdown_renderer().render(text))


@cache
def _markdown_renderer() -> Any:
    from markdown_it import MarkdownIt

    # This preset leaves raw HTML as text and refuses script links.
    return MarkdownIt("js-default").disable("image")


@register.filter
def percent(share: float | None, digits: int = 0) -> str:
    return "–" if share in (None, "") else f"{share:.{digits}%}"


@register.filter
def points(score: float | None) -> str:
    """A score between 0 and 1, out of 100."""
    return "–" if score in (None, "") else f"{100 * score:.1f}"
