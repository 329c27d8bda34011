"""An annotator marks a target that the entity list missed."""

from labeling.entities.marking import mark_target
from labeling.errors import Conflict, Refusal
from labeling.models import Card, Member
from labeling.queue import slots
from labeling.queue.dealing import check_is_labelling

MAX_QUESTIONS = 50


def add_target(member: Member, card: Card, start: int, end: int, entity: str) -> None:
    """Put the target on this card, and open it for everyone else. Call it inside `study.locked()`."""
    check_is_labelling(member)
    if not member.study.asks_targets:
        raise Refusal("This study does not label targets.")
    if len(card.question_ids) >= MAX_QUESTIONS:
        raise Refusal(f"A card holds {MAX_QUESTIONS} questions at most.")
    target = mark_target(member.study, card.tweet, start, end, entity)
    if target.pk in card.question_ids:
        return
    if target.pk not in slots.questions_offered(member, card.tweet_id, any_pass=True):
        raise Conflict(f'"{target.entity}" is already a target here, and does not need your answer on this card.')
    # A finished card holds no lease: its revised answer takes a slot, or the target comes on a new card.
    if card.state == Card.State.OPEN:
        slots.claim(member, target.pk, card.leased_until)
    card.question_ids.append(target.pk)
    card.save(update_fields=["question_ids"])
