"""Show a loaded import, and bring the rest of the study in line with it."""

from dataclasses import asdict

from django.db.models import Exists, OuterRef, Q, QuerySet

from labeling.intake.bulk import among, id_chunks
from labeling.intake.loading import Report
from labeling.jobs.kinds import Progress
from labeling.models import Event, Import, Question, Route, Tweet
from labeling.queue.settling import settle_all
from labeling.queue.starting import catch_up


def show(source: Import, report: Report) -> None:
    """One short transaction makes all its rows visible."""
    if not report.restored and (report.votes or report.decisions):
        _mark_labelled(source, source.tweets.all())
    with source.study.locked():
        source.state, source.report = Import.State.DONE, asdict(report)
        source.size = report.tweets - report.copies
        source.save(update_fields=["state", "report", "size"])
        summary = f"Imported {source.name}: {report.tweets:,} tweets and {report.votes:,} votes."
        Event.record(source.study, source.created_by, "imports", summary)


def follow_up(source: Import, progress: Progress) -> None:
    """Safe to repeat, for when the worker dies after the import was shown."""
    progress("Updating the queue")
    study, report = source.study, Report(**source.report)
    if report.votes or report.decisions:
        if not report.restored:
            _mark_labelled(source, study.tweets.exclude(source=source))
        settled = Q(source=source, state=Question.State.DECIDED) if not report.votes else Q(pk__in=[])
        settle_all(study, labelled_by(source).exclude(settled), progress)
    catch_up(study)


def labelled_by(source: Import) -> QuerySet[Question]:
    voted, decided = source.votes.values("question"), source.decisions.values("question")
    return Question.objects.filter(Q(pk__in=voted) | Q(pk__in=decided))


def _mark_labelled(source: Import, tweets: QuerySet[Tweet]) -> None:
    """Those of `tweets` that got labels are no longer served, and a fully labelled import is wholly in the sample."""
    labelled = labelled_by(source).filter(Exists(tweets.filter(pk=OuterRef("tweet"))))
    for ids in id_chunks(labelled.filter(Q(route="") | Q(tweet__route=""))):
        with source.study.locked():
            Question.objects.filter(pk__in=among(ids), route="").update(route=Route.IMPORTED)
            Question.objects.filter(pk__in=among(ids), marked=False).exclude(entity=None).update(marked=True)
            Tweet.objects.filter(questions__in=among(ids), route="").update(route=Route.IMPORTED)
    for origin in set(labelled.values_list("tweet__source", flat=True).distinct()):
        if not Tweet.objects.filter(source=origin, route="").exists():
            for ids in id_chunks(Tweet.objects.filter(source=origin, in_sample=False)):
                Tweet.objects.filter(pk__in=among(ids)).update(in_sample=True)
