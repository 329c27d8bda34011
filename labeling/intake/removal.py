"""Take an import's rows out again, after it failed or when a manager undoes it."""

from contextlib import suppress
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, RestrictedError

from labeling.errors import Conflict
from labeling.intake.finishing import labelled_by
from labeling.intake.grouping import promote_copies
from labeling.jobs.kinds import Progress
from labeling.models import Card, Decision, Entity, Import, Label, Lineup, Member, Question, Route, Slot, Tweet, Vote
from labeling.models.bulk import among, id_chunks
from labeling.queue.settling import CHUNK, settle
from labeling.queue.starting import catch_up
from labeling.studies.scheme import MIN_LABELS

ERASED = "Ids of erased tweets"


def check_undoable(source: Import) -> None:
    if source.name == ERASED:
        raise Conflict("The ids of erased tweets stay, so that no import brings their text back.")
    for model, kind in ((Vote, "votes"), (Decision, "decisions")):
        later = model._default_manager.filter(study=source.study, question__tweet__source=source).exclude(source=source)
        if later.filter(source=None).exists():
            raise Conflict(f"{source.name} cannot be undone: its tweets have new {kind}. Exclude them instead.")
        if name := later.values_list("source__name", flat=True).first():
            raise Conflict(f"{source.name} cannot be undone while its tweets have {kind} from {name}. Undo that first.")


def hide(source: Import) -> None:
    """Checked and hidden under one lock, so that no vote slips in between."""
    with source.study.locked():
        check_undoable(source)
        Import.objects.filter(pk=source.pk).update(state=Import.State.UNDOING)
        Slot.objects.filter(study=source.study, question__tweet__source=source).delete()
        Card.objects.filter(member__study=source.study, tweet__source=source).delete()
        Lineup.objects.filter(study=source.study, tweet__source=source).delete()
        _keep_erased_ids(source)


def _keep_erased_ids(source: Import) -> None:
    """In an import of their own, since the row is all that keeps the text from being imported again."""
    erased = source.tweets.filter(erased=True)
    if erased.exists():
        keeper, _ = source.study.imports.get_or_create(name=ERASED, state=Import.State.DONE)
        erased.update(source=keeper, drawn=False)


def remove_rows(source: Import, progress: Progress) -> None:
    """Of a hidden import. Safe to repeat after an interruption."""
    had_tweets = source.tweets.exists()
    _unlabel_other_tweets(source)
    for rows in (source.votes.all(), source.decisions.all(), source.left_out.all()):
        _delete(source, rows, progress)
    _delete(source, source.questions.exclude(_has_labels()), progress)
    # What is left was answered here, on tweets that stay.
    source.questions.update(source=None)
    _delete(source, source.tweets.all(), progress)
    _remove_names(source)
    if had_tweets:
        promote_copies(source.study)
    catch_up(source.study)


def _has_labels() -> Q:
    voted, decided = Vote.objects.filter(question=OuterRef("pk")), Decision.objects.filter(question=OuterRef("pk"))
    return Q(Exists(voted)) | Q(Exists(decided))


def _unlabel_other_tweets(source: Import) -> None:
    """Tweets of other imports that got labels from this one go back into the queue."""
    for ids in id_chunks(labelled_by(source).exclude(tweet__source=source), CHUNK):
        with source.study.locked():
            Vote.objects.filter(question__in=ids, source=source).delete()
            Decision.objects.filter(question__in=ids, source=source).delete()
            Question.objects.filter(pk__in=ids, route=Route.IMPORTED).exclude(_has_labels()).update(route="")
            routed = Question.objects.filter(tweet=OuterRef("pk")).exclude(route="")
            unasked = Tweet.objects.filter(questions__in=ids, route=Route.IMPORTED, started=False)
            unasked.exclude(Exists(routed)).update(route="", in_sample=False)
            settle(source.study, ids)


def _delete(source: Import, rows: QuerySet[Any], progress: Progress) -> None:
    for ids in id_chunks(rows, 2 * CHUNK):
        progress(f"Removing {rows.model._meta.verbose_name_plural}")
        with source.study.locked():
            rows.model.objects.filter(pk__in=among(ids)).only("pk").delete()


def _remove_names(source: Import) -> None:
    """Those that nothing else has come to use."""
    with source.study.locked():
        entities = Entity.objects.filter(pk__in=among(source.made.get("entities", [])), targets=None)
        # Only a restore brings entities that are searched for. Otherwise a manager has listed them since.
        (entities if source.report.get("restored", True) else entities.filter(matched=False)).delete()
        Member.objects.filter(pk__in=among(source.made.get("members", [])), votes=None, decisions=None).delete()
        labels = source.made.get("labels", [])
        # A restored export's labels may have replaced the study's own.
        if source.study.labels.filter(retired=False).exclude(pk__in=labels).count() >= MIN_LABELS:
            for label in Label.objects.filter(pk__in=labels):
                with suppress(RestrictedError):
                    label.delete()
        source.made = {}
        source.save(update_fields=["made"])
