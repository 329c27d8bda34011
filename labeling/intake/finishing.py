"""Show a loaded import, and bring the rest of the study in line with it."""

from dataclasses import asdict

from django.db.models import Q, QuerySet

from labeling.intake.loading import Report
from labeling.jobs.kinds import Progress
from labeling.models import Event, Import, Question, Route, Tweet
from labeling.models.bulk import among, id_chunks
from labeling.queue.settling import settle_all
from labeling.queue.starting import catch_up


def show(source: Import, report: Report) -> None:
    """One short transaction makes all its rows visible."""
    if not report.restored and (report.votes or report.decisions):
        _mark_labelled(source, {source.pk})
    # New questions were written with a state that knows nothing of what a manager has excluded.
    settle_all(source.study, source.questions.filter(Q(tweet__excluded=True) | Q(entity__excluded=True)))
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
        _mark_labelled(source, set(study.imports.exclude(pk=source.pk).values_list("pk", flat=True)))
        decided = source.decisions.exclude(question__state=Question.State.DECIDED).values("question")
        unsettled = source.votes.values("question").union(decided, all=True)
        settle_all(study, Question.objects.filter(pk__in=unsettled), progress)
    catch_up(study)


def labelled_by(source: Import) -> QuerySet[Question]:
    return Question.objects.filter(_has_label_from(source))


def _mark_labelled(source: Import, origins: set[int]) -> None:
    """Tweets of `origins` that got labels are not served, and a fully labelled import is wholly in the sample."""
    unrouted = source.study.questions.filter(route="", tweet__source__in=origins)
    for ids in id_chunks(unrouted.filter(_has_label_from(source))):
        with source.study.locked():
            Question.objects.filter(pk__in=among(ids), route="").update(route=Route.IMPORTED)
            Question.objects.filter(pk__in=among(ids)).exclude(entity=None).update(marked=True)
    is_labelled = Q(pk__in=labelled_by(source).values("tweet"))
    for origin in origins:
        tweets = Tweet.objects.filter(source=origin)
        unlabelled = tweets.filter(route="")
        is_full = not unlabelled.exists()
        if not is_full:
            for ids in id_chunks(unlabelled.filter(is_labelled)):
                Tweet.objects.filter(pk__in=among(ids), route="").update(route=Route.IMPORTED)
            is_full = not unlabelled.exists()
        if origin == source.pk or (is_full and tweets.filter(is_labelled).exists()):
            for ids in id_chunks(tweets.filter(in_sample=not is_full)):
                Tweet.objects.filter(pk__in=among(ids)).update(in_sample=is_full)


def _has_label_from(source: Import) -> Q:
    # A union, because PostgreSQL would rerun each side of an OR for every row.
    return Q(pk__in=source.votes.values("question").union(source.decisions.values("question"), all=True))
