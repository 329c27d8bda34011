from dataclasses import dataclass
from enum import StrEnum

from labeling.errors import Refusal
from labeling.gold.rules import Rule


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
    XLSX = "xlsx"
    PARQUET = "parquet"
    STS_GOLD = "sts-gold"


class Contents(StrEnum):
    ALL = "all"
    LABELLED = "labelled"
    GOLD = "gold"
    RELEASE = "release"


EXPORT_CONTENTS = [Contents.ALL, Contents.LABELLED, Contents.GOLD]
MAX_SEED = 2**31 - 1


@dataclass(frozen=True)
class Options:
    format: Format = Format.JSONL
    rule: Rule = Rule.UNANIMOUS
    contents: Contents = Contents.ALL
    exact: bool = False
    ids_only: bool = False
    names: bool = False

    def __post_init__(self) -> None:
        if self.ids_only and self.names:
            raise Refusal("An ids-only export never names its annotators. Choose ids only or real names, not both.")

    def __str__(self) -> str:
        marks = {"exact": self.exact, "ids only": self.ids_only, "real names": self.names}
        chosen = [mark for mark, is_chosen in marks.items() if is_chosen]
        return ", ".join([self.format, f"{self.rule} rule", f"contents: {self.contents}", *chosen])
