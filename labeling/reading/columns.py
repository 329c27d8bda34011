"""Which column holds what."""

from dataclasses import dataclass

from labeling.errors import Refusal
from labeling.reading.choices import NO_COLUMN, Choices
from labeling.reading.column_names import NAMES, given_as, listed, named, plain
from labeling.reading.label_columns import Guesser, LabelColumns
from labeling.reading.labels import LabelReader
from labeling.reading.records import Cells, quoted


@dataclass(frozen=True)
class Roles:
    """The column for each role, or "" where the file has none."""

    # These label the row's target if it has one. `gold` holds finished labels beside the votes in `label`.
    label: list[str]
    gold: str
    # The same for the tweet, in a file that labels it apart from its targets.
    tweet_label: list[str]
    tweet_gold: str
    text: str
    id: str
    annotator: str
    target: str
    start: str
    end: str
    spans: str
    concept: str
    author: str
    date: str
    language: str
    other: list[str]
    # Those of `other` that hold labels.
    unread: list[str]
    # Why the user has to name the label columns.
    doubt: str

    def are_votes(self, label: list[str], gold: str) -> bool:
        return bool(self.annotator or gold or len(label) > 1)

    @property
    def label_uses(self) -> dict[str, str]:
        """For each column that is read as labels, what it gives."""
        uses: dict[str, str] = {}
        levels = [("target" if self.target else "tweet", self.label, self.gold)]
        for level, label, gold in [*levels, ("tweet", self.tweet_label, self.tweet_gold)]:
            uses |= dict.fromkeys(label, f"{level} {'votes' if self.are_votes(label, gold) else 'decisions'}")
            uses |= {gold: f"{level} decisions"} if gold else {}
        return uses

    def in_words(self) -> str:
        roles = [role for role in NAMES if role != "label" and getattr(self, role)]
        by_use = {role: [getattr(self, role)] for role in roles}
        for column, use in self.label_uses.items():
            by_use.setdefault(use, []).append(column)
        parts = [f"{use} {listed(columns)}" for use, columns in by_use.items()]
        parts += [] if self.label else ["no labels"]
        return "; ".join(parts + ([f"also kept {listed(self.other)}"] if self.other else []))


def recognise(
    columns: list[str], sample: list[Cells], choices: Choices, labels: LabelReader, row_number: str = ""
) -> Roles:
    """`row_number` is a column that is not the tweet's id, whatever it is called."""
    chosen = {role: getattr(choices, role) for role in ("text", "id", "annotator", "target")}
    found = {role: _column(name, columns) for role, name in chosen.items() if name}
    label = [column for name in choices.label if (column := _column(name, columns))]
    free = [column for column in columns if column not in [*found.values(), *label, row_number]]
    guesser = Guesser(sample, labels, is_mapped=bool(choices.map))
    # Machine-learning datasets call their label "target".
    has_offsets = named("start", free) or named("spans", free)
    coded = [c for c in free if plain(c) == "target" and not has_offsets and guesser.holds_no_names(c)]
    free = [column for column in free if column not in coded]
    for role in NAMES.keys() - found.keys() - {"label"}:
        found[role] = named(role, free)
    if not found["text"] and len(columns) == 1 and not found["id"]:
        found["text"] = columns[0]
    free = [column for column in free if column not in found.values()]
    if not found["target"]:
        found.update(start="", end="", spans="", concept="")

    own, of_tweet, doubt = LabelColumns(label), LabelColumns([]), ""
    if not choices.label:
        own, of_tweet = _guess(guesser, free, found, coded[0] if coded and not choices.target else "")
    taken = [*found.values(), *own.label, own.gold, *of_tweet.label, of_tweet.gold]
    other = [column for column in columns if column not in taken]
    if choices.ignore_labels:
        own = of_tweet = LabelColumns([])
    elif found["annotator"] and len(several := max(own.label, of_tweet.label, key=len)) > 1:
        doubt = f"It has an annotator column and several label columns: {listed(several)}. Choose one with --label."
    elif guesser.doubtful and not own.label:
        doubt = f"{listed(guesser.doubtful)} hold 0 and 1, as votes or as flags. Name each label column with --label."
    elif choices.annotator and found["annotator"] and not (own.label or choices.label):
        doubt = f"No column is plainly the label; it has {listed(columns)}. Choose one in the preview or with --label."
    unread = [] if choices.ignore_labels else [column for column in other if guesser.holds_labels(column)]
    return Roles(own.label, own.gold, of_tweet.label, of_tweet.gold, other=other, unread=unread, doubt=doubt, **found)


def _guess(guesser: Guesser, free: list[str], found: dict[str, str], coded: str) -> tuple[LabelColumns, LabelColumns]:
    """The row's own label columns and, where the target's are named as such, the tweet's."""
    has_annotator = bool(found["annotator"])
    of_targets = guesser.of_targets(free) if found["target"] else []
    rest = guesser.guess([c for c in free if c not in of_targets], has_annotator=has_annotator, coded_target=coded)
    if not of_targets:
        return rest, LabelColumns([])
    own = guesser.guess(of_targets, has_annotator=has_annotator)
    return own if own.label else LabelColumns(of_targets), rest


def _column(given: str, columns: list[str]) -> str:
    if given == NO_COLUMN:
        return ""
    if column := given_as(given, columns):
        return column
    raise Refusal(f"There is no column {quoted(given)}. The columns are {listed(columns)}.")
