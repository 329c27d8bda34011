"""The three files of STS-Gold (Saif et al. 2013), laid out as they were released."""

import csv
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from labeling.errors import Refusal
from labeling.gold.export.guard import guarded_csv
from labeling.gold.export.tables import Row, Table
from labeling.gold.export.writers import Write
from labeling.reading.labels import STS_GOLD_CODES
from labeling.studies.scheme import label_key

FILES = {
    "tweets": "sts_gold_tweet.csv",
    "targets": "sts_gold_entity_in_tweet.csv",
    "entities": "sts_gold_entity_aggregated.csv",
}
_CODES = {name: code for code, name in STS_GOLD_CODES.items()}
_TOTALS = ["negative", "positive", "neutral", "mixed", "other"]
_DIALECT: dict[str, Any] = {"delimiter": ";", "quoting": csv.QUOTE_ALL, "lineterminator": "\n"}


class Codes:
    """A label has the code of its name or, where no other label shares it, of its polarity."""

    def __init__(self, labels: list[Row]) -> None:
        meanings = {label["name"]: label_key(label["name"]) for label in labels}
        polarities = Counter(label["polarity"] for label in labels)
        for label in labels:
            name, polarity = label["name"], label["polarity"]
            if meanings[name] not in _CODES and polarities[polarity] == 1 and polarity not in meanings.values():
                meanings[name] = polarity
        self._codes = {name: _CODES[meaning] for name, meaning in meanings.items() if meaning in _CODES}

    def __getitem__(self, label: str) -> str:
        if label not in self._codes:
            raise Refusal(
                f'STS-Gold has no code for the label "{label}", only for {", ".join(_CODES)}. '
                "Rename the label, or choose another format."
            )
        return self._codes[label]


@contextmanager
def writer(path: Path, table: Table, codes: Codes, *, exact: bool) -> Iterator[Write]:
    if table.name == "tweets":
        text, heading = ("text", "tweet") if "text" in table.columns else ("text_sha256", "text_sha256")
        with guarded_csv(path, ["id", "polarity", heading], exact=exact, **_DIALECT) as write:
            yield lambda rows: write([[row["id"], codes[row["label"]], row[text]] for row in rows])
    elif table.name == "targets":
        with guarded_csv(path, ["tweet_id", "entity", "entity_sentiment"], exact=exact, **_DIALECT) as write:
            yield lambda rows: write([[row["tweet_id"], _spelled(row), codes[row["label"]]] for row in rows])
    else:
        with guarded_csv(path, ["entity", *(f"#{name}" for name in _TOTALS)], exact=exact, **_DIALECT) as write:
            entities: list[Row] = []
            yield entities.extend
            write(_totals(entities, codes))


def _spelled(row: Row) -> str:
    return "_".join(row["entity"].lower().split())


def _totals(entities: list[Row], codes: Codes) -> list[list[Any]]:
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for row in entities:
        totals[_spelled(row)].update({codes[label]: count for label, count in row["counts"].items() if count})
    return [[entity, *(counts[_CODES[name]] for name in _TOTALS)] for entity, counts in totals.items()]
