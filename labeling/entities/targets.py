"""Bring the targets in line with the entity list. Votes, and what a person or a file marked, are left alone."""

from collections import Counter
from collections.abc import Sequence

import orjson
from django.db.models import Count, Exists, OuterRef

from labeling.entities.matching import Matcher
from labeling.entities.words import Span
from labeling.jobs.kinds import Progress
from labeling.models import Decision, Entity, Import, Question, Study, Tweet, Vote
from labeling.models.bulk import chunks, insert, refresh_statistics
from labeling.queue.settling import CHUNK, settle

TWEETS_AT_ONCE = 2000

# By tweet and entity.
Mentions = dict[tuple[int, int], list[Span]]


def find_targets(study: Study, progress: Progress, source: Import | None = None) -> int:
    """Match the list over the study, or over the tweets of an import that is still loading, and count new targets.

    Call it in a job with the lock "tweets", and `catch_up` afterwards.
    """
    entities = Entity.objects.listed(study).filter(matched=True, excluded=False)
    matcher = Matcher((entity.pk, entity) for entity in entities)
    if source and not entities:
        return 0
    tweets = source.tweets.all() if source else Tweet.objects.visible(study)
    ids = sorted(tweets.values_list("pk", flat=True))
    added = 0
    for done in range(0, len(ids), TWEETS_AT_ONCE):
        progress("Finding targets", done, len(ids))
        texts = _texts(ids[done : done + TWEETS_AT_ONCE])
        mentions = {(pk, key): spans for pk, text in texts.items() for key, spans in matcher.find(text).items()}
        added += _store(study, texts, mentions, source)
    if added:
        refresh_statistics()
    return added


def _texts(ids: list[int]) -> dict[int, str]:
    # A range is several times quicker to ask for than a list.
    wanted = set(ids)
    rows = Tweet.objects.filter(pk__range=(ids[0], ids[-1]), erased=False).values_list("pk", "text")
    return {pk: text for pk, text in rows if pk in wanted}


def _store(study: Study, texts: dict[int, str], mentions: Mentions, source: Import | None) -> int:
    if not texts:
        return 0
    in_range = Question.objects.filter(tweet__pk__range=(min(texts), max(texts)))
    known = in_range.filter(entity__excluded=False).values_list("pk", "tweet", "entity", "spans", "marked")
    changed = {}
    for pk, tweet, entity, spans, marked in known:
        found = mentions.pop((tweet, entity), [])
        if tweet in texts and not marked and found != [tuple(span) for span in spans]:
            changed[pk] = found
    for ids in chunks(changed, CHUNK):
        with study.locked():
            _revise(study, {pk: changed[pk] for pk in ids})
    if mentions:
        with study.locked():
            # An annotator may have added one of them meanwhile.
            for taken in in_range.filter(entity__isnull=False).values_list("tweet", "entity"):
                mentions.pop(taken, None)
            _insert(study, mentions, source)
            excluded_tweets = Tweet.objects.filter(pk__range=(min(texts), max(texts)), excluded=True)
            Question.objects.filter(tweet__in=excluded_tweets).update(state=Question.State.EXCLUDED)
    return len(mentions)


def _insert(study: Study, mentions: Mentions, source: Import | None) -> None:
    rows = [
        (study.pk, tweet, entity, orjson.dumps(spans).decode(), source.pk if source else None)
        for (tweet, entity), spans in mentions.items()
    ]
    insert(Question, "study_id tweet_id entity_id spans source_id", rows)


def _revise(study: Study, spans: dict[int, list[Span]]) -> None:
    """A target that no longer matches is dropped, unless it has labels. One that may be on a card is only excluded."""
    labelled = Exists(Vote.objects.filter(question=OuterRef("pk"))) | Exists(
        Decision.objects.filter(question=OuterRef("pk"))
    )
    dropped, revised = [], []
    for target in Question.objects.filter(pk__in=spans, marked=False).annotate(labelled=labelled):
        found = spans[target.pk]
        if not found and target.labelled:
            continue
        if not found and not target.route:
            dropped.append(target.pk)
            continue
        # One without spans was excluded here, not by a manager, and so comes back with them.
        target.excluded = not found or (target.excluded and bool(target.spans))
        target.spans = found
        revised.append(target)
    Question.objects.filter(pk__in=dropped).delete()
    Question.objects.bulk_update(revised, ["spans", "excluded"])
    settle(study, [target.pk for target in revised])


def count_targets(study: Study, entities: Sequence[Entity]) -> Counter[int]:
    """By entity, how many of its targets are not excluded."""
    # Naming the states lets one index answer, without a visit to each row.
    states = [state for state in Question.State if state != Question.State.EXCLUDED]
    targets = Question.objects.visible(study).filter(state__in=states, entity__in=entities)
    counts: Counter[int] = Counter()
    for _, entity, count in targets.values_list("state", "entity").annotate(count=Count("*")):
        counts[entity] += count
    return counts
