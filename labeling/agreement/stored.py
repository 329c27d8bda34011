"""Figures for pages: computed on the spot for a small study, and by a job for a large one."""

from collections.abc import Callable
from typing import Any

from labeling.agreement.headline import Levels, current_headline
from labeling.agreement.report import current_report
from labeling.models import Snapshot, Study

# The headline is also stored apart, because other pages read it and the whole report can be a megabyte.
HEADLINE, REPORT = "agreement", "agreement-report"
# As many votes as a page has time to work through.
SMALL_FOR_HEADLINE, SMALL_FOR_REPORT = 12_000, 3_000


def headline(study: Study) -> Levels | None:
    """None for a large study whose first figures are still being computed."""
    snapshot = headline_snapshot(study)
    return snapshot.data if snapshot else None


def headline_snapshot(study: Study) -> Snapshot | None:
    return _freshest(study, HEADLINE, current_headline, SMALL_FOR_HEADLINE)


def report_snapshot(study: Study) -> Snapshot | None:
    return _freshest(study, REPORT, current_report, SMALL_FOR_REPORT)


def refresh(study: Study) -> None:
    revision = _revision_of(study)
    report = current_report(study)
    Snapshot.store(study, REPORT, revision, report)
    Snapshot.store(study, HEADLINE, revision, report["headline"])


def _freshest(study: Study, name: str, compute: Callable[[Study], Any], small: int) -> Snapshot | None:
    revision = _revision_of(study)
    snapshot = study.snapshots.filter(name=name).first()
    if (snapshot and snapshot.revision == revision) or study.votes.all()[small:].exists():
        return snapshot
    return Snapshot.store(study, name, revision, compute(study))


def _revision_of(study: Study) -> int:
    return Study.objects.values_list("revision", flat=True).get(pk=study.pk)
