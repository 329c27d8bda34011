"""Keep each question's state and open slots in line with its votes.

Whatever changes a vote, a decision, an exclusion or the team calls `settle` afterwards.
"""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import QuerySet
from django.utils import timezone

from labeling.jobs.kinds import Progress, silently
from labeling.models import Question, Route, Slot, Study, Vote
from labeling.models.bulk import id_chunks
from labeling.models.prepared import Update, prepared_update
from labeling.queue.facts import Facts, SurplusVote, facts_about, team_of
from labeling.queue.standing import is_dismissed, missing_on_demand

State = Question.State

CHUNK = 500


def settle(study: Study, question_ids: Collection[int]) -> None:
    """Settle a few hundred questions at most, inside `study.locked()`."""
    team = dict(team_of(study.pk))
    changed: dict[tuple[str, bool], list[int]] = defaultdict(list)
    new_slots: list[Slot] = []
    spare_slots: list[int] = []
    now_counted: list[int] = []
    for question in facts_about(question_ids):
        for vote in _take_up_surplus(study, question, team):
            now_counted.append(vote.id)
            new_slots.append(_next_slot(study, question, filled_by=vote.member))
        missing = _missing_votes(study, question)
        wanted = missing if _is_being_asked(study, question) else 0
        complete = question.closed or question.imported_votes > 0 or missing == 0
        stuck = wanted > 0 and all(pk in question.barred or question.tweet_id <= seen for pk, seen in team.items())
        standing = (_state(question, complete, stuck), complete)
        if standing != (question.state, question.complete):
            changed[standing].append(question.id)
        spare_slots += question.open_slots[wanted:]
        new_slots += [_next_slot(study, question) for _ in range(wanted - len(question.open_slots))]

    for (state, complete), ids in changed.items():
        _store(ids, state, complete)
    Slot.objects.bulk_create(new_slots)
    if spare_slots:
        Slot.objects.filter(pk__in=spare_slots).delete()
    if now_counted:
        Vote.objects.filter(pk__in=now_counted).update(kind=Vote.Kind.COUNTED)
        study.touch()


def settle_all(study: Study, questions: QuerySet[Question], progress: Progress = silently) -> None:
    """Settle any number of questions, in transactions short enough for people to keep labelling."""
    for number, ids in enumerate(id_chunks(questions, CHUNK)):
        progress("Updating questions", number * CHUNK)
        with study.locked():
            settle(study, ids)
    study.touch()


def _take_up_surplus(study: Study, question: Facts, team: Collection[int]) -> list[SurplusVote]:
    """Their authors cannot answer again, so the oldest count before anyone new is asked. None displaces a lease."""
    taken = []
    for vote in sorted(vote for vote in question.surplus if vote.member in team):
        if _is_being_asked(study, question) and _missing_votes(study, question) > question.leased_slots:
            question.labels.append(vote.label)
            taken.append(vote)
    return taken


def _missing_votes(study: Study, question: Facts) -> int:
    cast_here = len(question.labels) - question.imported_votes
    # The question's own mark outlasts the setting, since alpha must still leave out its later votes.
    if study.votes_on_demand and question.on_demand and not question.in_sample:
        return missing_on_demand(question.labels, study.max_votes)
    return max(0, study.overlap - cast_here)


def _is_being_asked(study: Study, question: Facts) -> bool:
    level_is_asked = study.asks_targets if question.entity_id else study.asks_tweets
    # The guidelines show everyone an example's answer.
    withheld = question.closed or question.excluded or question.is_example
    return level_is_asked and question.route not in ("", Route.IMPORTED) and not withheld


def _state(question: Facts, complete: bool, stuck: bool) -> str:
    if question.excluded:
        return State.EXCLUDED
    if question.is_example is not None:
        return State.DECIDED
    # An imported question is not asked, so it waits for nothing when its votes are set aside.
    if not complete and question.route != Route.IMPORTED:
        return State.STUCK if stuck else State.OPEN if question.route else State.WAITING
    if not question.labels:
        return State.CLOSED
    if is_dismissed(question.labels):
        return State.DISMISSED
    return State.AGREED if len(set(question.labels)) == 1 else State.DISPUTED


def _next_slot(study: Study, question: Facts, filled_by: int | None = None) -> Slot:
    question.last_slot_number += 1
    free_from = None if filled_by else timezone.now()
    return Slot(
        study=study, question_id=question.id, number=question.last_slot_number, member_id=filled_by, free_from=free_from
    )


@prepared_update
def _store(ids: Collection[int], state: str, complete: bool) -> Update:
    return Question.objects.filter(pk__in=ids), {"state": state, "complete": complete}
