"""What the steps of a restore share: the study's rows by the export's names, and the count so far."""

from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Model, QuerySet
from django.utils import timezone

from labeling.gold.export.tables import Row
from labeling.gold.restore.frame import Frame
from labeling.gold.restore.rows import Line
from labeling.models import Import, Question, Tweet
from labeling.models.bulk import CHUNK, among, insert


class Stored(NamedTuple):
    pk: int
    text: str
    erased: bool
    source: int


class Batch:
    def __init__(self, source: Import, summary: Row) -> None:
        self.source, self.study, self.summary = source, source.study, summary
        self.frame = Frame(source, summary)
        self.owners = (self.study.pk, source.pk)
        self.now = connection.ops.adapt_datetimefield_value(timezone.now())
        self.groups = set(self.study.tweets.values_list("group", flat=True).iterator(CHUNK))
        self.already_there, self.usable_tweets = 0, 0
        self.refused_tweets: set[str] = set()
        self.left_out: list[tuple[Any, ...]] = []

    def key(self, line: Line) -> tuple[str, int | None]:
        return line.text("tweet_id"), line.one_of("entity", self.frame.entities)

    def _named_by(self, lines: list[Line]) -> QuerySet[Tweet]:
        return self.study.tweets.filter(external_id__in=among({line.text("tweet_id") for line in lines}))

    def tweets(self, lines: list[Line]) -> dict[str, Stored]:
        found = self._named_by(lines).values_list("external_id", *Stored._fields)
        return {id: Stored(*fields) for id, *fields in found}

    def questions(self, lines: list[Line]) -> dict[tuple[str, int | None], int]:
        questions = Question.objects.filter(tweet__in=self._named_by(lines))
        found = questions.values_list("tweet__external_id", "entity", "pk", "merged_into")
        return {(id, entity): merged_into or pk for id, entity, pk, merged_into in found}

    def write(self, model: type[Model], columns: str, values: list[tuple[Any, ...]]) -> None:
        if values:
            with self.study.locked():
                insert(model, columns, values)

    def leave_out(self, line: Line, reason: str) -> None:
        self.left_out.append((self.source.pk, line.file, line.number, reason))
