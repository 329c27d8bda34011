"""Pages of a long list, by id, so that the last page is as quick as the first."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest

PAGE_SIZE = 50


@dataclass(frozen=True)
class Page:
    rows: list[Any]
    is_first: bool
    next_after: int | None


def page_of(request: HttpRequest, rows: QuerySet[Any], *, newest_first: bool = True, size: int = PAGE_SIZE) -> Page:
    """The rows that follow `?after=ID`. The template "partials/pager.html" links to the next ones."""
    after = request.GET.get("after", "")
    is_first = not (after.isdecimal() and len(after) < 19)
    if not is_first:
        rows = rows.filter(pk__lt=after) if newest_first else rows.filter(pk__gt=after)
    found = list(rows.order_by("-pk" if newest_first else "pk")[: size + 1])
    return Page(found[:size], is_first, found[size - 1].pk if len(found) > size else None)
