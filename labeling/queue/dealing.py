"""Deal cards. Started tweets are finished first, and a new one is started rather than wait for a colleague."""

from datetime import timedelta

from django.utils import timezone

from labeling.errors import Forbidden, Refusal
from labeling.models import Card, Member, Question
from labeling.queue import slots
from labeling.queue.checks import decided_questions, quality_card_due
from labeling.queue.starting import start_next_tweet

# In a pass over targets alone, tweets without one are started for the others. This bounds that search.
MAX_STARTS = 50
BOOKMARK_STEP = timedelta(seconds=1)


def hand_of(member: Member, size: int) -> list[Card]:
    """The member's next cards, in order: those that they already hold, then new ones. Call it in `study.locked()`."""
    check_is_labelling(member)
    cards = _cards_still_held(member)
    while len(cards) < size and (card := _deal_quality_card(member, cards) or _deal(member)):
        cards.append(card)
    return cards[:size]


def check_is_labelling(member: Member) -> None:
    if not member.is_labelling:
        raise Forbidden("A manager has paused your labelling in this study.")


def change_pass(member: Member, questions: str) -> None:
    if not (member.study.asks_tweets and member.study.asks_targets):
        raise Refusal("Only a study that labels both tweets and targets has separate passes.")
    with member.study.locked():
        member.current_pass = questions
        member.save(update_fields=["current_pass"])
        give_back_cards(member)


def give_back_cards(member: Member) -> None:
    """Free what the member holds for others, when they stop or change what they are served."""
    with member.study.locked():
        for card in member.cards.filter(state=Card.State.OPEN):
            _lapse(member, card)
        Member.objects.filter(pk=member.pk).update(caught_up_to=None)
    member.caught_up_to = None


def _cards_still_held(member: Member) -> list[Card]:
    cards = list(Card.objects.filter(member=member, state=Card.State.OPEN).select_related("tweet").order_by("pk"))
    if not cards:
        return []
    question_ids = [pk for card in cards for pk in card.question_ids]
    held = set(slots.held_by(member, question_ids).values_list("question", flat=True))
    for card in cards:
        if card.tweet.excluded or (card.kind == Card.Kind.REGULAR and not held.issuperset(card.question_ids)):
            _lapse(member, card)
        elif card.leased_until < timezone.now() + slots.LEASE / 2:
            _renew(member, card)
    return [card for card in cards if card.state == Card.State.OPEN]


def _lapse(member: Member, card: Card) -> None:
    slots.release(slots.held_by(member, card.question_ids))
    card.state = Card.State.LAPSED
    card.save(update_fields=["state"])


def _renew(member: Member, card: Card) -> None:
    card.leased_until = timezone.now() + slots.LEASE
    slots.held_by(member, card.question_ids).update(free_from=card.leased_until)
    card.save(update_fields=["leased_until"])


def _deal_quality_card(member: Member, hand: list[Card]) -> Card | None:
    kind = quality_card_due(member)
    questions = decided_questions(member, [card.tweet_id for card in hand]) if kind else []
    if not kind or not questions:
        return None
    return Card.objects.create(
        member=member,
        tweet=questions[0].tweet,
        question_ids=[question.pk for question in questions],
        kind=kind,
        leased_until=timezone.now() + slots.LEASE,
    )


def _deal(member: Member) -> Card | None:
    tweet_id = _started_tweet_since_bookmark(member) or _new_tweet(member) or _any_started_tweet(member)
    if tweet_id is None:
        return None
    until = timezone.now() + slots.LEASE
    offered = slots.offered_to(member).filter(question__tweet=tweet_id).values_list("question", flat=True)
    question_ids = [pk for pk in sorted(set(offered)) if slots.claim(member, pk, until)]
    return Card.objects.create(member=member, tweet_id=tweet_id, question_ids=question_ids, leased_until=until)


def _started_tweet_since_bookmark(member: Member) -> int | None:
    """The bookmark spares a fast annotator from passing every slot that waits for slower ones."""
    offered = slots.offered_to(member)
    if member.caught_up_to:
        offered = offered.filter(free_from__gte=member.caught_up_to)
    tweet_id, free_from = offered.values_list("question__tweet", "free_from").first() or (None, timezone.now())
    if member.caught_up_to is None or free_from - member.caught_up_to > BOOKMARK_STEP:
        member.caught_up_to = free_from
        Member.objects.filter(pk=member.pk).update(caught_up_to=free_from)
    return tweet_id


def _new_tweet(member: Member) -> int | None:
    for _ in range(MAX_STARTS):
        if not _could_answer_a_new_tweet(member) or (tweet := start_next_tweet(member.study)) is None:
            return None
        if slots.offered_to(member).filter(question__tweet=tweet).exists():
            return tweet.pk
    return None


def _could_answer_a_new_tweet(member: Member) -> bool:
    study = member.study
    if member.unblinded_through and not study.tweets.filter(pk__gt=member.unblinded_through, started=False).exists():
        return False
    return member.current_pass != Member.Pass.TARGETS or study.questions.filter(state=Question.State.WAITING).exists()


def _any_started_tweet(member: Member) -> int | None:
    """Looks behind the bookmark too, in case two servers' clocks disagree."""
    return slots.offered_to(member).values_list("question__tweet", flat=True).first()
