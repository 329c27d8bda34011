"""Write an export's tweets, questions, decisions and votes into an import that nobody sees yet.

What the study already has stays as it is, and a row that contradicts it is reported.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from django.db import connection
from django.utils import timezone

from labeling.entities.targets import find_targets
from labeling.errors import Refusal
from labeling.gold.export.loading import hash_of
from labeling.gold.export.options import Contents
from labeling.gold.restore import rows
from labeling.gold.restore.frame import Frame
from labeling.gold.restore.rows import Line
from labeling.gold.restore.summary import read_summary
from labeling.intake.bulk import CHUNK, among, chunks, id_chunks, insert
from labeling.jobs.kinds import Progress
from labeling.models import Decision, Import, LeftOutRow, Question, Route, Tweet, Vote
from labeling.reading import limits

ROUTES, STATES, KINDS, FLAGS = (
    {value: value for value in values}
    for values in ([*Route.values, ""], Question.State.values, Vote.Kind.values, [*Question.Flag.values, ""])
)
# Past the end of the random order. Without the unlabelled tweets between them, that order would soon reach every
# tweet that a model picked, and bias the sample.
OUT_OF_REACH = 2.0


class Stored(NamedTuple):
    pk: int
    text: str
    erased: bool
    source: int


def restore(source: Import, folder: Path, progress: Progress) -> int:
    """Returns how many rows were already there."""
    restorer = _Restorer(source, folder, progress)
    restorer.load("questions", "Restoring tweets", restorer.add_tweets)
    restorer.require_some_tweet()
    restorer.load("questions", "Restoring questions", restorer.add_questions)
    restorer.load("votes", "Restoring votes", restorer.add_votes)
    _ask_again(source)
    if restorer.frame.had_entities:
        find_targets(source.study, progress, source)
    restorer.frame.adopt()
    return restorer.already_there


def _ask_again(source: Import) -> None:
    """Open questions without a vote become unasked, so that the queue gives them their slots."""
    untouched = source.questions.filter(state__in=[Question.State.OPEN, Question.State.STUCK], votes=None)
    for ids in id_chunks(untouched):
        Question.objects.filter(pk__in=among(ids)).update(route="", state=Question.State.WAITING)


class _Restorer:
    def __init__(self, source: Import, folder: Path, progress: Progress) -> None:
        self.source, self.study, self.folder, self.progress = source, source.study, folder, progress
        self.summary = read_summary(folder)
        self.frame = Frame(source, self.summary)
        self.owners = (self.study.pk, source.pk)
        self.now = connection.ops.adapt_datetimefield_value(timezone.now())
        self.groups = set(self.study.tweets.values_list("group", flat=True).iterator(CHUNK))
        self.already_there, self.usable_tweets = 0, 0
        self.refused_tweets: set[str] = set()
        self.left_out: list[tuple[Any, ...]] = []

    def load(self, table: str, step: str, add: Callable[[list[Line]], None]) -> None:
        for number, lines in enumerate(chunks(rows.lines_of(self.folder, self.summary, table))):
            self.progress(step, number * CHUNK, rows.size_of(self.summary, table))
            add(lines)
            self._write(LeftOutRow, "source_id file line reason", self.left_out)
            self.left_out.clear()

    def require_some_tweet(self) -> None:
        if self.refused_tweets and not self.usable_tweets and self.summary["options"]["ids_only"]:
            raise Refusal("This export holds ids only. Import the tweets with their texts first, then import it again.")

    def add_tweets(self, lines: list[Line]) -> None:
        lines = [line for line in lines if not line.text("entity")]
        stored, new = self._tweets(lines), {}
        for line in lines:
            id = line.text("tweet_id", 200)
            if reason := _clash(line, stored.get(id)):
                self.refused_tweets.add(id)
                self._leave_out(line, reason)
                continue
            self.usable_tweets += not line.flag("erased")
            if id in stored or id in new:
                self.already_there += 1
            else:
                new[id] = (*self.owners, id, *self._tweet_values(line))
        columns = "text group is_copy position route in_sample drawn started excluded erased author language"
        self._write(Tweet, f"study_id source_id external_id {columns} posted_at extra", list(new.values()))

    def _tweet_values(self, line: Line) -> tuple[Any, ...]:
        group = line.parsed("group", rows.group)
        is_reachable = line.flag("in_sample") or self.summary["options"]["contents"] == Contents.ALL
        return (
            line.text("text", limits.TEXT_CHARACTERS),
            group,
            line.flag("is_copy") or group in self.groups,
            line.parsed("position", rows.number) if is_reachable else OUT_OF_REACH,
            line.one_of("tweet_route", ROUTES),
            *map(line.flag, ("in_sample", "drawn", "started", "tweet_excluded", "erased")),
            *map(line.text, ("author", "language")),
            line.optional("posted_at", rows.moment),
            line.optional("extra", rows.extra_columns),
        )

    def add_questions(self, lines: list[Line]) -> None:
        lines = [line for line in lines if line.text("state") and line.text("tweet_id") not in self.refused_tweets]
        tweets = self._tweets(lines)
        stored, new = self._questions(lines), {}
        for line in lines:
            tweet = line.one_of("tweet_id", tweets)
            key = self._key(line)
            if key not in stored:
                new[key] = (*self.owners, tweet.pk, key[1], *self._question_values(line, tweet))
            elif key[1]:
                self.already_there += 1
        columns = "spans state route flag excluded complete on_demand closed marked"
        self._write(Question, f"study_id source_id tweet_id entity_id {columns}", list(new.values()))
        self._add_decisions([line for line in lines if line.text("decision")])

    def _question_values(self, line: Line, tweet: Stored) -> tuple[Any, ...]:
        state = line.one_of("state", STATES)
        # The study's own tweet keeps its flags, so the question has to carry an exclusion itself.
        is_excluded = line.flag("excluded") or (state == Question.State.EXCLUDED and tweet.source != self.source.pk)
        return (
            "[]" if tweet.erased else line.parsed("spans", rows.spans_within(len(tweet.text))),
            state,
            line.one_of("route", ROUTES),
            line.one_of("flag", FLAGS),
            is_excluded,
            *map(line.flag, ("complete", "on_demand", "closed", "marked")),
        )

    def _add_decisions(self, lines: list[Line]) -> None:
        questions, new = self._questions(lines), []
        stored = Decision.objects.filter(question__in=among(set(questions.values())), undone_at=None)
        decided = dict(stored.values_list("question", "label"))
        for line in lines:
            question, label = questions[self._key(line)], line.one_of("decision", self.frame.labels)
            if question not in decided:
                decided[question] = label
                member = line.optional("decided_by", self.frame.annotators.__getitem__)
                when = line.optional("decided_at", rows.moment) or self.now
                new.append((*self.owners, question, label, member, when, line.text("reason"), line.flag("is_example")))
            elif decided[question] != label:
                self._leave_out(line, "Its question already has a different decision.")
        self._write(Decision, "study_id source_id question_id label_id member_id decided_at reason is_example", new)

    def add_votes(self, lines: list[Line]) -> None:
        questions, new = self._questions(lines), []
        stored = Vote.objects.filter(question__in=among(set(questions.values())))
        cast = {(pk, member): label for pk, member, label in stored.values_list("question", "member", "label")}
        for line in lines:
            if line.text("tweet_id") in self.refused_tweets or self._key(line) not in questions:
                self._leave_out(line, "Its question was left out, or is not in the export.")
                continue
            key = questions[self._key(line)], line.one_of("annotator", self.frame.annotators)
            label = line.one_of("label", self.frame.labels)
            if key not in cast:
                cast[key] = label
                new.append((*self.owners, *key, label, *self._vote_values(line)))
            elif cast[key] == label:
                self.already_there += 1
            else:
                self._leave_out(line, "Its annotator already has a different vote on this question.")
        columns = "kind route guidelines_version seconds cast_at note"
        self._write(Vote, f"study_id source_id question_id member_id label_id {columns}", new)

    def _vote_values(self, line: Line) -> tuple[Any, ...]:
        return (
            line.one_of("kind", KINDS),
            line.one_of("route", ROUTES),
            self.frame.versions.get(line.text("guidelines_version")),
            line.optional("seconds", rows.number),
            line.optional("cast_at", rows.moment) or self.now,
            line.text("note"),
        )

    def _key(self, line: Line) -> tuple[str, int | None]:
        return line.text("tweet_id"), line.one_of("entity", self.frame.entities)

    def _named_by(self, lines: list[Line]) -> Any:
        return self.study.tweets.filter(external_id__in=among({line.text("tweet_id") for line in lines} | {""}))

    def _tweets(self, lines: list[Line]) -> dict[str, Stored]:
        found = self._named_by(lines).values_list("external_id", *Stored._fields)
        return {id: Stored(*fields) for id, *fields in found}

    def _questions(self, lines: list[Line]) -> dict[tuple[str, int | None], int]:
        questions = Question.objects.filter(tweet__in=self._named_by(lines))
        found = questions.values_list("tweet__external_id", "entity", "pk", "merged_into")
        return {(id, entity): merged_into or pk for id, entity, pk, merged_into in found}

    def _write(self, model: Any, columns: str, values: list[tuple[Any, ...]]) -> None:
        if values:
            with self.study.locked():
                insert(model, columns, values)

    def _leave_out(self, line: Line, reason: str) -> None:
        self.left_out.append((self.source.pk, line.file, line.number, reason))


def _clash(line: Line, stored: Stored | None) -> str | None:
    """Why a tweet's row cannot be used."""
    if not line.text("tweet_id"):
        return "It has no id."
    if line.flag("erased") or (stored and stored.erased):
        return None
    if stored is None:
        return None if line.text("text") else "It has no text, and the study has no tweet with its id."
    is_same = stored.text == line.text("text") or hash_of(stored.text) == line.text("text_sha256")
    return None if is_same else "Its id already belongs to a different text."
