"""Add a chunk's targets, votes and decisions. What is stored stays; a row that contradicts it is reported."""

import json
from dataclasses import dataclass

from django.db import connection
from django.db.models import Exists, OuterRef
from django.utils import timezone

from labeling.intake.names import Names
from labeling.intake.tweet_writer import Chunk
from labeling.models import Decision, Import, Question, Route, Vote
from labeling.models.bulk import among, id_chunks, insert
from labeling.reading.mentions import BadOffsets, Span
from labeling.reading.records import LeftOut, quoted
from labeling.reading.tweets import Row, TweetReader

Key = tuple[int, int | None]

IMPORTED, DECIDED, WAITING = Route.IMPORTED.value, Question.State.DECIDED.value, Question.State.WAITING.value
_GOLD_FROM_VOTES = "Imported gold, which another study reached by votes."


@dataclass(slots=True)
class _Entry:
    """A row that names a question: `key` is its tweet and entity."""

    place: int
    row: Row
    key: Key
    spans: list[Span]


def write_labels(chunk: Chunk, reader: TweetReader, names: Names) -> None:
    """Inside `study.locked()`, after the chunk's tweets."""
    if entries := _entries(chunk, reader, names):
        questions = _add_questions(entries, chunk, names)
        _add_votes([entry for entry in entries if entry.row.votes], questions, chunk, names)
        _add_decisions([entry for entry in entries if entry.row.label], questions, chunk, names)


def _entries(chunk: Chunk, reader: TweetReader, names: Names) -> list[_Entry]:
    rows = {place: row for place, row in enumerate(chunk.rows) if row.target or row.is_labelled}
    if not rows:
        return []
    stored = names.study.tweets.filter(external_id__in=among({row.id for row in rows.values()}))
    tweets, entries = dict(stored.values_list("external_id", "pk")), []
    for place, row in rows.items():
        text = chunk.texts[row.id]
        try:
            spans = (reader.locate(row, text) or names.mentions(row.target, text)) if text and row.target else []
        except BadOffsets as error:
            _leave_out(chunk, place, str(error))
        else:
            entity = names.entity(row.target, row.concept) if row.target else None
            entries.append(_Entry(place, row, (tweets[row.id], entity), spans))
            if row.of_tweet:
                entries.append(_Entry(place, row.of_tweet, (tweets[row.id], None), []))
    return entries


def _add_questions(entries: list[_Entry], chunk: Chunk, names: Names) -> dict[Key, int]:
    of_these_tweets = Question.objects.filter(tweet__in=among({entry.key[0] for entry in entries}))
    stored = {(t, e): source for t, e, source in of_these_tweets.values_list("tweet", "entity", "source")}
    new: dict[Key, list[_Entry]] = {}
    for entry in entries:
        if entry.key not in stored:
            if entry.key not in new:
                chunk.fruitful.add(entry.place)
            new.setdefault(entry.key, []).append(entry)
        elif entry.spans and stored[entry.key] == names.source.pk:
            _add_spans(entry)
    study, source = names.study.pk, names.source.pk
    insert(
        Question,
        "study_id source_id tweet_id entity_id marked spans route state",
        [(study, source, *key, key[1] is not None, *_standing(same)) for key, same in new.items()],
    )
    # A target that was merged into another takes no more labels itself.
    return {
        (t, e): into or pk for t, e, pk, into in of_these_tweets.values_list("tweet", "entity", "pk", "merged_into")
    }


def _standing(entries: list[_Entry]) -> tuple[str, str, str]:
    """A new question's spans, route and state. Those with votes are settled when the import ends."""
    spans, route, state = [], "", WAITING
    for entry in entries:
        spans += entry.spans
        if entry.row.label:
            route, state = IMPORTED, DECIDED
        elif entry.row.votes:
            route = IMPORTED
    return json.dumps(sorted(set(spans))) if spans else "[]", route, state


def _add_spans(entry: _Entry) -> None:
    question = Question.objects.only("spans").get(tweet=entry.key[0], entity=entry.key[1])
    if more := [list(span) for span in entry.spans if list(span) not in question.spans]:
        question.spans = sorted(question.spans + more)
        question.save(update_fields=["spans"])


def _add_votes(entries: list[_Entry], questions: dict[Key, int], chunk: Chunk, names: Names) -> None:
    stored = Vote.objects.filter(question__in=among({questions[entry.key] for entry in entries}))
    cast: dict[Key, int | None] = {
        (question, member): label for question, member, label in stored.values_list("question", "member", "label")
    }
    shared, new = (names.study.pk, names.source.pk, IMPORTED, _now()), []
    for entry in entries:
        for annotator, name in entry.row.votes:
            key, label = (questions[entry.key], names.annotator(annotator)), names.label(name)
            if key not in cast:
                cast[key] = label
                new.append((*shared, *key, label))
                chunk.fruitful.add(entry.place)
            elif cast[key] != label:
                _leave_out(chunk, entry.place, f"{quoted(annotator)} already has a different vote on it.")
    insert(Vote, "study_id source_id route cast_at question_id member_id label_id", new)


def _add_decisions(entries: list[_Entry], questions: dict[Key, int], chunk: Chunk, names: Names) -> None:
    stored = Decision.objects.filter(question__in=among({questions[entry.key] for entry in entries}), undone_at=None)
    decided: dict[int, int | None] = dict(stored.values_list("question", "label"))
    shared, new = (names.study.pk, names.source.pk, False, _now()), []
    for entry in entries:
        question, label = questions[entry.key], names.label(entry.row.label)
        if question not in decided:
            decided[question] = label
            new.append((*shared, question, label, _reason(entry.row)))
            chunk.fruitful.add(entry.place)
        elif decided[question] != label:
            _leave_out(chunk, entry.place, f"It says {quoted(entry.row.label)}, but already has a different label.")
    insert(Decision, "study_id source_id is_example decided_at question_id label_id reason", new)


def _reason(row: Row) -> str:
    """Goldfinch's own gold files say how each label was reached."""
    return "" if row.cells.get("reached", "decision") == "decision" else _GOLD_FROM_VOTES


def drop_gold_that_has_its_votes(source: Import) -> int:
    """Gold that came from votes stands as a decision only where the study lacks those votes.

    Returns how many rows thereby brought nothing new.
    """
    has_votes = Exists(Vote.objects.filter(question=OuterRef("question")))
    needless = source.decisions.filter(has_votes, reason=_GOLD_FROM_VOTES)
    already_there = needless.exclude(question__source=source).count()
    for ids in id_chunks(needless):
        Decision.objects.filter(pk__in=among(ids)).delete()
    return already_there


def _leave_out(chunk: Chunk, place: int, reason: str) -> None:
    chunk.left_out.append(LeftOut(chunk.rows[place].line, reason))
    chunk.refused.add(place)


def _now() -> object:
    return connection.ops.adapt_datetimefield_value(timezone.now())
