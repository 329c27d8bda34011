"""Make several entities one. Every vote and decision moves along."""

from collections.abc import Sequence

from django.utils import timezone

from labeling.entities.catalogue import describe, distinct_names
from labeling.entities.words import overlaps
from labeling.jobs.kinds import Progress
from labeling.models import Abstention, Decision, Entity, Event, Member, PastVote, Question, Route, Slot, Vote
from labeling.queue import slots
from labeling.queue.settling import CHUNK, settle

# Joining two targets takes a dozen queries.
JOINS_AT_ONCE = 25


def merge_entities(kept: Entity, absorbed: Sequence[Entity], by: Member | None, progress: Progress) -> None:
    """Call it in a job with the lock "tweets". If that is cut short, running it again finishes the work."""
    for done, entity in enumerate(absorbed):
        while not entity.merged:
            progress("Merging entities", done, len(absorbed))
            with kept.study.locked():
                if not _move_some_targets(entity, kept):
                    _hand_over_names(entity, kept)
    Event.record(kept.study, by, "entities", f'Merged {describe(absorbed)} into "{kept}".')
    kept.study.touch()


def _move_some_targets(entity: Entity, kept: Entity) -> bool:
    targets = {target.tweet_id: target for target in entity.targets.filter(merged_into=None)[:CHUNK]}
    twins = list(Question.objects.filter(tweet__in=targets, entity=kept))
    shared = {twin.tweet_id for twin in twins}
    moved = [target.pk for tweet, target in targets.items() if tweet not in shared]
    Question.objects.filter(pk__in=moved).update(entity=kept)
    for twin in twins[:JOINS_AT_ONCE]:
        moved += [twin.pk, targets[twin.tweet_id].pk]
        _join(targets[twin.tweet_id], twin)
    settle(kept.study, moved)
    return bool(targets)


def _hand_over_names(entity: Entity, kept: Entity) -> None:
    kept.refresh_from_db()
    entity.refresh_from_db()
    kept.aliases = distinct_names([*kept.names, *entity.names])[1:]
    kept.case_sensitive = [name for name in kept.names if name in kept.case_sensitive + entity.case_sensitive]
    kept.concept, kept.matched = kept.concept or entity.concept, kept.matched or entity.matched
    kept.save()
    entity.merged = entity.excluded = True
    if entity.targets.exists():
        entity.save()
    else:
        Entity.objects.filter(pk=entity.pk).delete()


def _join(target: Question, twin: Question) -> None:
    """Two targets in one tweet become the twin."""
    _move_votes(target, twin)
    _move_decisions(target, twin)
    Abstention.objects.bulk_create(
        (Abstention(question=twin, member_id=row.member_id, reason=row.reason) for row in target.abstentions.all()),
        ignore_conflicts=True,
    )
    target.slots.all().delete()
    barred = [*twin.votes.values_list("member", flat=True), *twin.abstentions.values_list("member", flat=True)]
    slots.release(Slot.objects.filter(question=twin, member__in=barred, free_from__isnull=False))

    twin.spans = sorted(twin.spans + [span for span in target.spans if not overlaps(span, twin.spans)])
    if target.route and twin.route in ("", Route.IMPORTED):
        twin.route, twin.run, twin.on_demand = target.route, target.run, target.on_demand
    twin.marked, twin.closed = twin.marked or target.marked, twin.closed or target.closed
    twin.flag, twin.excluded = twin.flag or target.flag, twin.excluded and target.excluded
    twin.save()
    Question.objects.filter(merged_into=target).update(merged_into=twin)
    Question.objects.filter(pk=target.pk).update(merged_into=twin, excluded=True, flag="")
    # Only one that was asked can be on a card.
    Question.objects.filter(pk=target.pk, route="").delete()


def _move_votes(target: Question, twin: Question) -> None:
    """Of one member's two votes the later counts, and the other becomes its history."""
    theirs = {vote.member_id: vote for vote in twin.votes.all()}
    for vote in target.votes.filter(member__in=theirs):
        earlier, later = sorted(
            (vote, theirs[vote.member_id]), key=lambda vote: (vote.kind == Vote.Kind.COUNTED, vote.cast_at, vote.pk)
        )
        earlier.history.update(vote=later)
        PastVote.objects.create(
            vote=later,
            label_id=earlier.label_id,
            guidelines_version=earlier.guidelines_version,
            cast_at=earlier.cast_at,
        )
        Vote.objects.filter(pk=later.pk, note="").update(note=earlier.note)
        earlier.delete()
    target.votes.update(question=twin)


def _move_decisions(target: Question, twin: Question) -> None:
    standing = Decision.objects.filter(question__in=[target, twin], undone_at=None).order_by("-decided_at", "-pk")
    for earlier in standing[1:]:
        earlier.undone_at = timezone.now()
        earlier.save(update_fields=["undone_at"])
    target.decisions.update(question=twin)
