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
    # Why the user has to name some columns.
    doubt: str

    def are_votes(self, label: list[str], gold: str) -> bool:
        return bool(self.annotator or gold or len(label) > 1)

    @property
    def labels_tweet_apart(self) -> bool:
        return bool(self.tweet_label or self.tweet_gold)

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
        parts += [] if self.label_uses else ["no labels"]
        return "; ".join(parts + ([f"also kept {listed(self.other)}"] if self.other else []))


def recognise(columns: list[str], sample: list[Cells], choices: Choices, labels: LabelReader) -> Roles:
    chosen = {role: getattr(choices, role) for role in ("text", "id", "annotator", "target")}
    found = {role: _column(name, columns) for role, name in chosen.items() if name}
    label, gold, tweet_label = (
        _columns(names, columns) for names in (choices.label, choices.gold, choices.tweet_label)
    )
    # CrowdFlower numbers its votes in "_id", and its tweets in "_unit_id".
    vote_id = "_id" if "_unit_id" in columns else ""
    free = [column for column in columns if column not in [*found.values(), *label, *gold, *tweet_label, vote_id]]
    guesser = Guesser(sample, labels)
    coded = _coded_target(guesser, free, found.get("text") or named("text", free), is_label_chosen=bool(label))
    free = [column for column in free if column != coded]
    for role in NAMES.keys() - found.keys() - {"label"}:
        found[role] = named(role, free)
    if not found["text"] and len(columns) == 1 and not found["id"]:
        found["text"] = columns[0]
    free = [column for column in free if column not in found.values()]
    if not found["target"]:
        found.update(start="", end="", spans="", concept="")

    own, of_tweet, doubt = LabelColumns(label), LabelColumns([]), ""
    if not choices.label:
        own, of_tweet = _guess(guesser, free, found, "" if choices.target else coded)
    if tweet_label and found["target"]:
        own, of_tweet = own._replace(label=[c for c in own.label if c not in tweet_label]), LabelColumns(tweet_label)
    else:
        own = own._replace(label=list(dict.fromkeys(own.label + tweet_label)))
    own = _with_gold(own, [column for column in gold if column not in of_tweet.label])
    of_tweet = _with_gold(of_tweet, [column for column in gold if column in of_tweet.label])
    taken = [*found.values(), *own.label, own.gold, *of_tweet.label, of_tweet.gold]
    other = [column for column in columns if column not in taken]
    if choices.ignore_labels:
        own = of_tweet = LabelColumns([])
    elif found["annotator"] and len(several := max(own.label, of_tweet.label, key=len)) > 1:
        doubt = f"It has an annotator column and several label columns: {listed(several)}. "
        doubt += "Choose one label column, or no annotator, in the preview or with --label or --annotator -."
    elif not {own.gold, of_tweet.gold}.issuperset(gold):
        doubt = f"Only one of {listed(gold)} can hold a question's finished label."
    elif guesser.doubtful and not own.label:
        doubt = f"{listed(guesser.doubtful)} hold 0 and 1, as votes or as flags. Tick the labels, or use --label."
    elif choices.annotator and found["annotator"] and not (own.label or own.gold or choices.label):
        doubt = f"No column is plainly the label; it has {listed(columns)}. Choose one in the preview or with --label."
    unread = [] if choices.ignore_labels else [column for column in other if guesser.holds_labels(column)]
    return Roles(own.label, own.gold, of_tweet.label, of_tweet.gold, other=other, unread=unread, doubt=doubt, **found)


def _coded_target(guesser: Guesser, free: list[str], text: str, *, is_label_chosen: bool) -> str:
    """Machine-learning datasets call their label "target"."""
    target = next((column for column in free if plain(column) == "target"), "")
    if not target or named("start", free) or named("spans", free) or not guesser.holds_no_names(target):
        return ""
    has_other_label = is_label_chosen or named("label", free)
    return "" if has_other_label and guesser.is_mentioned(target, text) else target


def _with_gold(columns: LabelColumns, gold: list[str]) -> LabelColumns:
    return LabelColumns([column for column in columns.label if column != gold[0]], gold[0]) if gold else columns


def _guess(guesser: Guesser, free: list[str], found: dict[str, str], coded: str) -> tuple[LabelColumns, LabelColumns]:
    """The row's own label columns and, where the target's are named as such, the tweet's."""
    has_annotator, free = bool(found["annotator"]), guesser.candidates(free)
    of_targets = guesser.of_targets(free) if found["target"] else []
    rest = guesser.guess([c for c in free if c not in of_targets], has_annotator=has_annotator, coded_target=coded)
    if not of_targets:
        return rest, LabelColumns([])
    own = guesser.guess(of_targets, has_annotator=has_annotator)
    return own if own.label else LabelColumns(of_targets), rest


def _columns(given: list[str], columns: list[str]) -> list[str]:
    return list(dict.fromkeys(column for name in given if (column := _column(name, columns))))


def _column(given: str, columns: list[str]) -> str:
    if given == NO_COLUMN:
        return ""
    if column := given_as(given, columns):
        return column
    raise Refusal(f"There is no column {quoted(given)}. The columns are {listed(columns)}.")
