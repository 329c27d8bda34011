"""What a manager does to chosen tweets."""

from collections.abc import Callable
from functools import partial

from django.template.defaultfilters import pluralize

from labeling.browse.tasks import catch_up_later
from labeling.errors import Conflict, Refusal
from labeling.gold.releases.erasure import note_erasure
from labeling.gold.tasks import export_job, release_job
from labeling.models import Event, Job, Lineup, Member, Question, Route, Study, Tweet
from labeling.queue.lineup import MAX_PICKS, pick
from labeling.queue.settling import settle, settle_all
from labeling.queue.starting import ask
from labeling.review.flags import send_to_review
from labeling.training.export import forget
from labeling.training.tasks import export_predictions

State = Question.State


def act_on_tweets(by: Member, action: str, ids: list[int]) -> str:
    """Do one of ACTIONS, and say in a sentence or two what came of it."""
    study = by.study
    if not 0 < len(ids) <= MAX_PICKS:
        raise Refusal(f"Choose between 1 and {MAX_PICKS:,} tweets.")
    found = set(Tweet.objects.visible(study).filter(pk__in=ids).values_list("pk", flat=True))
    if missing := set(ids) - found:
        raise Refusal(f"This study has no tweet with the key {min(missing)}.")
    outcome = ACTIONS[action](study, sorted(found))
    Event.record(study, by, "tweets", outcome)
    return outcome


def set_target_excluded(by: Member, target: Question, excluded: bool) -> None:
    study = by.study
    with study.locked():
        # Marked, so that matching the entity list again does not overrule the manager.
        Question.objects.filter(pk=target.pk).update(excluded=excluded, marked=True)
        settle(study, [target.pk])
        if target.tweet.started:
            ask(study, target.tweet)
        verb = "Excluded" if excluded else "Included"
        Event.record(study, by, "tweets", f'{verb} the target "{target.entity}" in tweet {target.tweet.external_id}.')
        study.touch()
    if not excluded:
        catch_up_later.enqueue(study)


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{pluralize(number)}"


def _queue(study: Study, ids: list[int]) -> str:
    pick(study, ids)
    queued = Lineup.objects.filter(tweet__in=ids).count()
    started = Question.objects.filter(tweet__in=ids, state=State.OPEN, tweet__started=True).values("tweet").distinct()
    waiting = queued + started.count()
    rest = " The others are excluded, or have nothing left to ask." if waiting < len(ids) else ""
    return f"Queued {_counted(waiting, 'tweet')}.{rest}"


def _set_excluded(study: Study, ids: list[int], excluded: bool) -> str:
    with study.locked():
        changed = Tweet.objects.filter(pk__in=ids, excluded=not excluded, erased=False).update(excluded=excluded)
        if excluded:
            Lineup.objects.filter(tweet__in=ids).delete()
    settle_all(study, Question.objects.filter(tweet__in=ids))
    catch_up_later.enqueue(study)
    return f"{'Excluded' if excluded else 'Included'} {_counted(changed, 'tweet')}."


def _set_closed(study: Study, ids: list[int], closed: bool) -> str:
    questions = Question.objects.filter(tweet__in=ids, merged_into=None)
    with study.locked():
        still_asked = questions.filter(complete=False).exclude(route__in=["", Route.IMPORTED])
        changed = (still_asked if closed else questions.filter(closed=True)).update(closed=closed)
    settle_all(study, questions)
    return f"{'Closed' if closed else 'Reopened'} {_counted(changed, 'question')}."


def _review(study: Study, ids: list[int]) -> str:
    questions = Question.objects.filter(tweet__in=ids).exclude(route="").values_list("pk", flat=True)
    sent = send_to_review(study, questions)
    return f"Sent {_counted(sent, 'question')} to review." + ("" if sent else " Only one that was asked can be sent.")


def _erase(study: Study, ids: list[int]) -> str:
    """The row and its id stay, so that the votes do and a re-import does not bring the text back."""
    copying = [kind.name for kind in (export_job, release_job, export_predictions)]
    if study.jobs.filter(kind__in=copying, state=Job.State.RUNNING).exists():
        raise Conflict("An export or a release is being written, and would keep the text. Erase it when that is done.")
    _set_excluded(study, ids, True)
    tweets = Tweet.objects.filter(pk__in=ids, erased=False)
    with study.locked():
        erased = list(tweets.select_related("study"))
        tweets.update(erased=True, excluded=True, text="", author="", posted_at=None, language="", extra=None)
        Question.objects.filter(tweet__in=ids).update(spans=[])
        study.touch()
    forget(study)
    releases = sorted({number for tweet in erased for number in note_erasure(tweet)})
    outcome = f"Erased the text of {_counted(len(erased), 'tweet')}."
    if releases:
        return f"{outcome} It is still in release {', '.join(map(str, releases))}: delete that on the Gold page."
    return outcome


ACTIONS: dict[str, Callable[[Study, list[int]], str]] = {
    "queue": _queue,
    "exclude": partial(_set_excluded, excluded=True),
    "include": partial(_set_excluded, excluded=False),
    "close": partial(_set_closed, closed=True),
    "reopen": partial(_set_closed, closed=False),
    "review": _review,
    "erase": _erase,
}
