"""Which columns hold labels, where the user has not said: told by their names and their first cells."""

import re
from collections import Counter
from functools import cache
from typing import NamedTuple

from labeling.reading import mentions
from labeling.reading.column_names import PLAIN_NAMES, named, plain
from labeling.reading.labels import LabelReader, fold, is_code
from labeling.reading.records import Cells

_LABEL = "(label|sentiment|polarity)"
_ABOUT_LABELS = re.compile(_LABEL)
_ABOUT_TARGETS = re.compile("entity|target|aspect")
_OF_A_TARGET = re.compile(rf"({_ABOUT_TARGETS.pattern}){_LABEL}\d*")
_ONE_OF_MANY = re.compile(
    r"(label|rating|sentiment|polarity|vote|annotation|annotator|labell?er|rater|coder|judge|worker)(\d+|[a-hxy])|ann\d+"
)
_GOLD = re.compile(
    rf"(entity|target|aspect|tweet|.*{_LABEL})?"
    rf"(gold(standard)?|final|consensus|adjudicated|majority(vote)?|(ground)?truth|resolved|agreed){_LABEL}?"
)
# No model's label may become a vote or gold unless the user names its column.
_FROM_A_MODEL = re.compile(
    rf"pred|model|auto|vader|textblob|afinn|flair|(^|distil|fin|de|{_LABEL})bert|roberta|gpt|llm|svm|confidence"
)
_FLAG_OR_COUNT = re.compile(
    r"^(?i:is|has|n|num)[\W_]|^(is|has|n|num)[A-Z]"
    r"|(?i:count|retweet|repl(y|ies)|quote|like|favou?rite|follower|verified|truncated|sensitive|flag|index|^unnamed)"
)
_YES_OR_NO = {"yes", "no", "y", "n", "true", "false"}
_LONGEST_LABEL = 60


class LabelColumns(NamedTuple):
    """`gold` holds finished labels beside the votes in `label`."""

    label: list[str]
    gold: str = ""


class Guesser:
    def __init__(self, sample: list[Cells], labels: LabelReader) -> None:
        self.sample, self.labels = sample, labels
        # Columns of 0 and 1 that could as well be flags as votes.
        self.doubtful: list[str] = []
        self._counted: dict[str, Counter[str]] = {}
        self._find = cache(labels.find)

    def candidates(self, columns: list[str]) -> list[str]:
        """Beside a column that is plainly the label, one of numbers or of yes and no must be named like a label too."""
        labelled = [
            c for c in columns if (named("label", [c]) or _OF_A_TARGET.fullmatch(plain(c))) and self.holds_labels(c)
        ]
        if not labelled:
            return columns
        return [c for c in columns if c in labelled or _is_named_as_labels(c) or not self._holds_codes(c)]

    def of_targets(self, columns: list[str]) -> list[str]:
        """Those whose name says that they label a target."""
        about = [column for column in columns if _ABOUT_TARGETS.search(plain(column)) and not _is_a_models(column)]
        return [column for column in about if self.holds_labels(column) or _OF_A_TARGET.fullmatch(plain(column))]

    def guess(self, columns: list[str], *, has_annotator: bool, coded_target: str = "") -> LabelColumns:
        """`coded_target` is a column called "target" that holds no names."""
        human = [column for column in columns if not _is_a_models(column)]
        gold = next((c for c in human if _GOLD.fullmatch(plain(c)) and self.holds_labels(c)), "")
        rest = [column for column in human if column != gold]
        by_name, numbered = named("label", rest), _numbered(rest)
        if has_annotator and by_name and len(numbered) < 2:
            return LabelColumns([by_name], gold)
        voters = self._voters([column for column in rest if column != by_name or column in numbered])
        if len(numbered) > 1:
            voters = numbered + [c for c in voters if c not in numbered and not self._holds_codes(c)]
        elif len(voters) > 1 and all(self._values(c).keys() <= {"0", "1"} for c in voters):
            self.doubtful, voters = voters, []
        if len(voters) > 1:
            # Beside the annotators' columns, the one that is plainly called "label" holds the result.
            is_read = by_name not in voters and (self.holds_labels(by_name) if numbered else self._values(by_name))
            return LabelColumns(voters, gold or (by_name if is_read else ""))
        only = by_name or next((c for c in voters if _ABOUT_LABELS.search(plain(c))), "" if gold else coded_target)
        if voters and not only and (has_annotator or gold or self._is_mapped(voters[0])):
            only = voters[0]
        if gold:
            return LabelColumns([only], gold) if self.holds_labels(only) else LabelColumns([gold])
        return LabelColumns([only] if only else numbered or self._mapped_score(columns))

    def holds_labels(self, column: str) -> bool:
        values = self._values(column)
        known = {value for value in values if len(value) < _LONGEST_LABEL and self._find(value)}
        if known and len(known) == len(values):
            return not (self._holds_codes(column) and _FLAG_OR_COUNT.search(column))
        # Any column may say "other", and any column of numbers may hold some of the codes.
        if all(is_code(value) or fold(value) == "other" for value in known):
            return False
        return 2 * len(known) >= len(values) or 2 * sum(values[value] for value in known) >= values.total()

    def holds_no_names(self, column: str) -> bool:
        """Whether it has values, and all are labels, codes or flags."""
        values = self._values(column)
        return bool(values) and all(self.labels.find(v) or is_code(v) or fold(v) in ("true", "false") for v in values)

    def is_mentioned(self, column: str, text: str) -> bool:
        """Whether most of its values stand in their row's text, as the target 1989 does."""
        pairs = [(name, cells.get(text, "")) for cells in self.sample if (name := cells.get(column, "").strip())]
        return 2 * sum(bool(mentions.find(*pair)) for pair in pairs) > len(pairs)

    def _voters(self, columns: list[str]) -> list[str]:
        """Those that hold labels, and those that so far hold only words which they use."""
        sure = [column for column in columns if self.holds_labels(column)]
        words = {v for column in sure for v in self._values(column) if not is_code(v) and fold(v) != "other"}
        return [c for c in columns if c in sure or (self._values(c) and self._values(c).keys() <= words)]

    def _mapped_score(self, columns: list[str]) -> list[str]:
        """A score is a model's, unless the user has mapped every value of it."""
        scores = [c for c in columns if _is_a_models(c) and not _FROM_A_MODEL.search(plain(c)) and self._is_mapped(c)]
        return scores if len(scores) == 1 and self.holds_labels(scores[0]) else []

    def _is_mapped(self, column: str) -> bool:
        return any(map(self.labels.needs_map, self._values(column)))

    def _holds_codes(self, column: str) -> bool:
        """Or flags: values that any column could hold."""
        return all(is_code(value) or fold(value) in _YES_OR_NO for value in self._values(column))

    def _values(self, column: str) -> Counter[str]:
        """Without the cells that hold no label."""
        if column not in self._counted:
            counts = Counter(cells.get(column, "").strip() for cells in self.sample)
            self._counted[column] = Counter({v: n for v, n in counts.items() if self._find(v) != ""})
        return self._counted[column]


def is_telling(column: str) -> bool:
    """Whether its name alone could give it a role."""
    return plain(column) in PLAIN_NAMES or _is_named_as_labels(column)


def _is_named_as_labels(column: str) -> bool:
    name = plain(column)
    return bool(_ABOUT_LABELS.search(name) or _ONE_OF_MANY.fullmatch(name) or _GOLD.fullmatch(name))


def _is_a_models(column: str) -> bool:
    return "score" in plain(column) or bool(_FROM_A_MODEL.search(plain(column)))


def _numbered(columns: list[str]) -> list[str]:
    """Such as rating1 and Coder B. Where a name is repeated, the first has no number: label, label.1."""
    stems = {column for column in columns if _ONE_OF_MANY.fullmatch(plain(column))}
    keys = {plain(column) for column in stems}

    def is_first(column: str) -> bool:
        return f"{column}.1" in stems or (f"{plain(column)}2" in keys and f"{plain(column)}1" not in keys)

    return [column for column in columns if column in stems or is_first(column)]
