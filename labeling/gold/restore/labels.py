"""Restore questions, decisions and votes."""

from typing import Any

from labeling.gold.restore import rows
from labeling.gold.restore.batch import Batch, Stored
from labeling.gold.restore.rows import FLAGS, KINDS, ROUTES, STATES, Line
from labeling.models import Decision, Question, Vote
from labeling.models.bulk import among


def add_questions(batch: Batch, lines: list[Line]) -> None:
    lines = [line for line in lines if line.text("state") and line.text("tweet_id") not in batch.refused_tweets]
    tweets = batch.tweets(lines)
    stored, new = batch.questions(lines), {}
    for line in lines:
        tweet = line.one_of("tweet_id", tweets)
        key = batch.key(line)
        if key not in stored:
            new[key] = (*batch.owners, tweet.pk, key[1], *_question_values(batch, line, tweet))
        elif key[1]:
            batch.already_there += 1
    columns = "spans state route flag excluded closed complete on_demand out_of_turn marked"
    batch.write(Question, f"study_id source_id tweet_id entity_id {columns}", list(new.values()))
    _add_decisions(batch, [line for line in lines if line.text("decision")])


def _question_values(batch: Batch, line: Line, tweet: Stored) -> tuple[Any, ...]:
    state = line.one_of("state", STATES)
    # The study's own tweet keeps its flags, so the question has to carry an exclusion itself.
    is_excluded = line.flag("excluded") or (state == Question.State.EXCLUDED and tweet.source != batch.source.pk)
    return (
        "[]" if tweet.erased else line.parsed("spans", rows.spans_within(len(tweet.text))),
        state,
        line.one_of("route", ROUTES),
        line.one_of("flag", FLAGS),
        is_excluded,
        line.flag("closed") or (line.flag("complete") and batch.frame.wants_more_votes),
        *map(line.flag, ("complete", "on_demand", "out_of_turn", "marked")),
    )


def _add_decisions(batch: Batch, lines: list[Line]) -> None:
    questions, new = batch.questions(lines), []
    stored = Decision.objects.filter(question__in=among(set(questions.values())), undone_at=None)
    decided: dict[int, int | None] = dict(stored.values_list("question", "label"))
    for line in lines:
        question, label = questions[batch.key(line)], line.one_of("decision", batch.frame.labels)
        if question not in decided:
            decided[question] = label
            member = line.optional("decided_by", batch.frame.annotators.__getitem__)
            when = line.optional("decided_at", rows.moment) or batch.now
            new.append((*batch.owners, question, label, member, when, line.text("reason"), line.flag("is_example")))
        elif decided[question] != label:
            batch.leave_out(line, "Its question already has a different decision.")
    batch.write(Decision, "study_id source_id question_id label_id member_id decided_at reason is_example", new)


def add_votes(batch: Batch, lines: list[Line]) -> None:
    questions, new = batch.questions(lines), []
    stored = Vote.objects.filter(question__in=among(set(questions.values())))
    cast: dict[tuple[int, int], int | None] = {
        (pk, member): label for pk, member, label in stored.values_list("question", "member", "label")
    }
    for line in lines:
        if line.text("tweet_id") in batch.refused_tweets or batch.key(line) not in questions:
            batch.leave_out(line, "Its question was left out, or is not in the export.")
            continue
        key = questions[batch.key(line)], line.one_of("annotator", batch.frame.annotators)
        label = line.one_of("label", batch.frame.labels)
        if key not in cast:
            cast[key] = label
            new.append((*batch.owners, *key, label, *_vote_values(batch, line)))
        elif cast[key] == label:
            batch.already_there += 1
        else:
            batch.leave_out(line, "Its annotator already has a different vote on this question.")
    columns = "kind route guidelines_version seconds cast_at note"
    batch.write(Vote, f"study_id source_id question_id member_id label_id {columns}", new)


def _vote_values(batch: Batch, line: Line) -> tuple[Any, ...]:
    return (
        line.one_of("kind", KINDS),
        line.one_of("route", ROUTES),
        batch.frame.versions.get(line.text("guidelines_version")),
        line.optional("seconds", rows.number),
        line.optional("cast_at", rows.moment) or batch.now,
        line.text("note"),
    )
