"""Restore tweets, with their place in the sample."""

from typing import Any

from labeling.gold.export.loading import hash_of
from labeling.gold.export.options import Contents
from labeling.gold.restore import rows
from labeling.gold.restore.batch import Batch, Stored
from labeling.gold.restore.rows import ROUTES, Line
from labeling.models import Tweet
from labeling.reading import limits

# Past the end of the random order. Without the unlabelled tweets between them, that order would soon reach every
# tweet that a model picked, and bias the sample.
OUT_OF_REACH = 2.0


def add_tweets(batch: Batch, lines: list[Line]) -> None:
    lines = [line for line in lines if not line.text("entity")]
    stored, new = batch.tweets(lines), {}
    for line in lines:
        id = line.text("tweet_id", 200)
        if reason := _clash(line, stored.get(id)):
            batch.refused_tweets.add(id)
            batch.leave_out(line, reason)
            continue
        batch.usable_tweets += not line.flag("erased")
        if id in stored or id in new:
            batch.already_there += 1
        else:
            new[id] = (*batch.owners, id, *_tweet_values(batch, line))
    columns = "text group is_copy position route in_sample drawn started excluded erased author language"
    batch.write(Tweet, f"study_id source_id external_id {columns} posted_at extra", list(new.values()))


def _tweet_values(batch: Batch, line: Line) -> tuple[Any, ...]:
    group = line.parsed("group", rows.group)
    is_reachable = line.flag("in_sample") or batch.summary["options"]["contents"] == Contents.ALL
    return (
        line.text("text", limits.TEXT_CHARACTERS),
        group,
        line.flag("is_copy") or group in batch.groups,
        line.parsed("position", rows.number) if is_reachable else OUT_OF_REACH,
        line.one_of("tweet_route", ROUTES),
        *map(line.flag, ("in_sample", "drawn", "started", "tweet_excluded", "erased")),
        *map(line.text, ("author", "language")),
        line.optional("posted_at", rows.moment),
        line.optional("extra", rows.extra_columns),
    )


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
