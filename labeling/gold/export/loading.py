"""Stream a study's cases from the database, in the order of its tweets."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from functools import lru_cache
from hashlib import sha256
from typing import Any

import orjson
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from labeling.gold.export.cases import EXCLUDED, Case
from labeling.gold.export.options import Contents, Options
from labeling.gold.export.pseudonyms import entity_names, public_names
from labeling.gold.export.streams import CHUNK, ByTweet, stream
from labeling.gold.export.tables import Row
from labeling.jobs.kinds import Progress
from labeling.models import NOT_THIS_ENTITY, Decision, Question, Study, Tweet, Vote

COUNTED = Vote.Kind.COUNTED.value


def _as_text(moment: str) -> Cast:
    return Cast(moment, TextField())


# The export's columns, and the fields that they come from.
TWEET_FIELDS: dict[str, Any] = {
    "tweet_id": "external_id",
    "tweet_route": "route",
    "tweet_excluded": "excluded",
    "posted_at": _as_text("posted_at"),
    **{name: name for name in ("text", "author", "language", "extra", "group", "is_copy", "position")},
    **{name: name for name in ("in_sample", "drawn", "started", "erased")},
}
VOTE_FIELDS = ("kind", "route", "guidelines_version", "seconds", _as_text("cast_at"), "note")
QUESTION_FIELDS = (
    "spans",
    "state",
    "complete",
    "route",
    "on_demand",
    "out_of_turn",
    "closed",
    "excluded",
    "marked",
    "flag",
)


class StoredCases:
    """Call it, inside `one_view`, for each pass over the cases."""

    def __init__(self, study: Study, options: Options, progress: Progress) -> None:
        self.options, self.progress = options, progress
        self.labels = dict([(None, NOT_THIS_ENTITY), *study.labels.values_list("pk", "name")])
        self.entities = entity_names(study, ids_only=options.ids_only)
        members = list(study.members.order_by("pk"))
        self.annotators = public_names(members, real=options.names)
        self.set_aside = {member.pk for member in members if member.set_aside}
        self.votes = Vote.objects.visible().filter(study=study)
        self.decisions = Decision.objects.standing().filter(study=study)
        self.questions = Question.objects.visible(study).filter(merged_into=None)
        self.tweets = Tweet.objects.visible(study)
        if options.contents != Contents.ALL:
            voted, decided = self.votes.values("question__tweet"), self.decisions.values("question__tweet")
            # A union, because PostgreSQL would rerun each side of an OR for every row.
            self.tweets = self.tweets.filter(pk__in=voted.union(decided, all=True))
            self.questions = self.questions.filter(tweet__in=self.tweets)

    def __call__(self) -> Iterator[Case]:
        questions = ByTweet(
            self.questions.order_by("tweet", "pk").values_list("tweet", "pk", "entity", *QUESTION_FIELDS)
        )
        votes = self._by_tweet(self.votes, *VOTE_FIELDS)
        decisions = self._by_tweet(self.decisions, _as_text("decided_at"), "reason", "is_example")
        total, tweets = self.tweets.count(), self.tweets.order_by("pk").values_list("pk", *TWEET_FIELDS.values())
        for done, (pk, *fields) in enumerate(stream(tweets)):
            if done % CHUNK == 0:
                self.progress("Reading tweets and votes", done, total)
            yield from self._cases(self._tweet_row(fields), questions.of(pk), votes.of(pk), decisions.of(pk))

    @staticmethod
    def _by_tweet(rows: QuerySet[Any], *fields: Any) -> ByTweet:
        shared = ("question__tweet", "question", "member", "label")
        return ByTweet(rows.order_by("question__tweet", "pk").values_list(*shared, *fields))

    def _tweet_row(self, fields: Iterable[Any]) -> Row:
        row = dict(zip(TWEET_FIELDS, fields, strict=True))
        # As text, because a spreadsheet would round the number.
        row["group"] = f"g{row['group']}"
        row["posted_at"] = _moment(row["posted_at"])
        if self.options.ids_only and not row["erased"]:
            row["text_sha256"] = hash_of(row["text"])
        return row

    def _cases(self, tweet: Row, questions: list[Any], votes: list[Any], decisions: list[Any]) -> list[Case]:
        own, targets = Case(tweet, tweet, []), []
        by_question = {}
        for _, pk, entity, *fields in questions:
            case = by_question[pk] = Case(tweet, {"tweet_id": tweet["tweet_id"]}, []) if entity else own
            case.question.update(zip(QUESTION_FIELDS, fields, strict=True), entity=self.entities.get(entity))
            case.question["spans"] = orjson.loads(case.question["spans"])
            if entity:
                targets.append(case)
        for _, pk, member, label, decided_at, reason, is_example in decisions:
            if pk in by_question:
                by_question[pk].question.update(
                    decision=self.labels[label],
                    decided_by=self.annotators.get(member),
                    decided_at=_moment(decided_at),
                    reason=reason,
                    is_example=is_example,
                )
        for _, pk, *fields in votes:
            if pk in by_question:
                by_question[pk].votes.append(self._vote_row(by_question[pk].question, fields))
        return [own, *targets]

    def _vote_row(self, question: Row, fields: list[Any]) -> Row:
        member, label, kind, route, version, seconds, cast_at, note = fields
        return {
            "tweet_id": question["tweet_id"],
            "entity": question["entity"],
            "annotator": self.annotators[member],
            "label": self.labels[label],
            "counted": kind == COUNTED and member not in self.set_aside and question["state"] != EXCLUDED,
            "kind": kind,
            "route": route,
            "guidelines_version": version,
            "seconds": seconds,
            "cast_at": _moment(cast_at),
            "note": note,
        }


def hash_of(text: str) -> str:
    return sha256(text.encode()).hexdigest()


@lru_cache(maxsize=64)
def _moment(stored: str | None) -> str | None:
    """Both databases give times in UTC, each in a spelling of its own."""
    return stored and datetime.fromisoformat(stored).replace(tzinfo=UTC).isoformat()
