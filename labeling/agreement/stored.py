"""Figures for pages: computed on the spot for a small study, and by a job for a large one."""

from collections.abc import Callable
from typing import Any

from django.utils import timezone

from labeling.agreement.headline import Levels, current_headline
from labeling.models import Snapshot, Study

HEADLINE = "agreement"
# As many votes as a page has time to read.
SMALL_STUDY = 12_000


def headline(study: Study) -> Levels | None:
    """None for a large study whose first figures are still being computed."""
    snapshot = freshest(study, HEADLINE, current_headline)
    return snapshot.data if snapshot else None


def freshest(study: Study, name: str, compute: Callable[[Study], Any]) -> Snapshot | None:
    revision = Study.objects.values_list("revision", flat=True).get(pk=study.pk)
    snapshot = study.snapshots.filter(name=name).first()
    if (snapshot and snapshot.revision == revision) or study.votes.all()[SMALL_STUDY:].exists():
        return snapshot
    return store(study, name, revision, compute(study))


def store(study: Study, name: str, revision: int, data: Any) -> Snapshot:
    snapshot = Snapshot(study=study, name=name, revision=revision, data=data, computed_at=timezone.now())
    Snapshot.objects.bulk_create(
        [snapshot],
        update_conflicts=True,
        unique_fields=["study", "name"],
        update_fields=["revision", "data", "computed_at"],
    )
    return snapshot
