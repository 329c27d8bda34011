"""What a user may say about a file. Whatever is left unsaid is recognised from the file."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from labeling.errors import Refusal

# Given for a column, says that the file has none, whatever its header suggests.
NO_COLUMN = "-"
# Given as the annotator, says that each file holds the votes of the one that it is named after.
FILE_NAME = "file name"
LABEL_ROLES = ("label", "gold", "tweet_label")


@dataclass(frozen=True)
class Choices:
    """Columns are given by name, or by number from 1."""

    text: str = ""
    id: str = ""
    label: list[str] = field(default_factory=list)
    # Label columns that hold finished labels beside votes, and those that label the tweet beside its targets.
    gold: list[str] = field(default_factory=list)
    tweet_label: list[str] = field(default_factory=list)
    annotator: str = ""
    target: str = ""
    map: dict[str, str] = field(default_factory=dict)
    # Labels that the study gets if it lacks them.
    labels: list[str] = field(default_factory=list)
    ignore_labels: bool = False
    encoding: str = ""
    separator: str = ""
    sheet: str = ""
    no_header: bool = False

    @classmethod
    def from_options(cls, *, labels: str = "", map: str = "", **others: Any) -> "Choices":
        """From the options that the command and the API share."""
        names = [name.strip() for name in labels.split(",") if name.strip()]
        others |= {role: list(others.get(role, ())) for role in LABEL_ROLES}
        return cls(labels=names, map=parse_map(map), **others)

    @classmethod
    def from_command(cls, *, map: Iterable[str] = (), **others: Any) -> "Choices":
        """On the command line, --map may be repeated."""
        return cls.from_options(map=",".join(map), **others)

    @property
    def named_columns(self) -> list[str]:
        given = [self.text, self.id, *self.label, *self.gold, *self.tweet_label, self.annotator, self.target]
        return [name for name in given if name not in ("", NO_COLUMN)]


def parse_map(text: str) -> dict[str, str]:
    """Read `0=negative,4=positive`. Nothing after the sign leaves that value's questions unlabelled."""
    pairs = [pair.rpartition("=") for pair in text.split(",") if pair.strip()]
    if not all(value.strip() for value, _, _ in pairs):
        raise Refusal(f"Write the label map as VALUE=LABEL pairs, such as 0=negative,4=positive, not “{text}”.")
    return {value.strip(): label.strip() for value, _, label in pairs}
