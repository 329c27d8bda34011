"""Give stored figures their links to the tweets page, for the agreement page and the API alike."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import urlencode

from django.urls import reverse

from labeling.agreement.breakdown import Row
from labeling.agreement.drawing import SHOWN, Grid, confusion_grid, pair_grid, route_rows
from labeling.agreement.findings import Details
from labeling.models import Study

# The tweets page's filter for each field of a row.
FILTERS = {
    **{field: field for field in ("annotator", "entity", "version", "since", "until", "route", "disagree")},
    "partner": "annotator",
    "label_name": "label",
    "versus_name": "label",
}
SHADES = 4


def tweets_at(study: Study, level: str) -> str:
    return f"{reverse('tweets', args=[study.slug])}?level={level}&voted=1"


def narrowed(address: str, basis: str, row: Row | None = None) -> str:
    filters = [(FILTERS[field], value) for field, value in (row or {}).items() if field in FILTERS]
    query = urlencode([("sample", 1), *filters] if basis == "sample" else filters)
    return f"{address}&{query}" if query else address


class Presenter:
    """One level's details, as the templates read them."""

    def __init__(self, study: Study, level: str, details: Details) -> None:
        self.details = details
        self.address = tweets_at(study, level)
        self.names = {row["annotator"]: row["name"] for row in details["annotators"]}

    def linked(self, rows: Iterable[Row]) -> list[Row]:
        return [self._linked(row) for row in rows]

    def _linked(self, row: Row) -> Row:
        row = row | {"tweets": narrowed(self.address, row.get("basis") or self.details["basis"], row)}
        if "partner" in row:
            row |= {"name": self.names[row["annotator"]], "partner_name": self.names[row["partner"]]}
        return row

    def page(self) -> dict[str, Any]:
        details = self.details
        most = max((row["share"] for row in details["confusions"]), default=1)
        return {
            **{part: self.linked(details[part]) for part in ("findings", "labels", "periods", "versions")},
            **{part: self.linked(details[part][:SHOWN]) for part in ("entities", "annotators")},
            "routes": self.linked(route_rows(details)),
            "confusion_map": self._map(details["labels"], confusion_grid(details), "share", most),
            "pair_map": self._map(details["annotators"][:SHOWN], pair_grid(details), "alpha", 1),
        }

    def _map(self, heads: list[Row], grid: Grid, field: str, boldest: float) -> list[Row]:
        def shaded(row: Row) -> Row:
            return self._linked(row) | {"shade": round(SHADES * max(row[field] or 0, 0) / boldest)}

        lines = zip(heads, grid, strict=True)
        return [{"name": head["name"], "cells": [row and shaded(row) for row in line]} for head, line in lines]
