"""Deal cards. Started tweets are finished first, and a new one is started rather than wait for a colleague."""

from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from labeling.errors import Forbidden, Refusal
from labeling.models import Card, Member, Question, Tweet
from labeling.models.prepared import prepared
from labeling.queue import slots
from labeling.queue.checks import check_questions, is_still_fit, practice_questions
from labeling.queue.starting import start_next_tweet, start_out_of_turn

# In a pass over targets alone, tweets without one are started for the others. After this many, it looks ahead.
MAX_STARTS = 50
BOOKMARK_STEP = timedelta(seconds=1)


def hand_of(member: Member, size: int) -> list[Card]:
    """The member's next cards, in order: those that they already hold, then new ones. Call it in `study.locked()`."""
    check_is_labelling(member)
    cards = _cards_still_held(member)
    while len(cards) < size and (card := _deal(member, cards)):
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
    cards = _open_cards(member.pk)
    if not cards:
        return []
    question_ids = [pk for card in cards for pk in card.question_ids]
    held = set(slots.questions_held(member.pk, question_ids))
    for card in cards:
        if card.tweet.excluded or not _is_answerable(member, card, held):
            _lapse(member, card)
        elif card.leased_until < timezone.now() + slots.LEASE / 2:
            _renew(member, card)
    return [card for card in cards if card.state == Card.State.OPEN]


def _is_answerable(member: Member, card: Card, held: set[int]) -> bool:
    return held.issuperset(card.question_ids) if card.kind == Card.Kind.REGULAR else is_still_fit(member, card)


def _lapse(member: Member, card: Card) -> None:
    slots.release(slots.held_by(member, card.question_ids))
    card.state = Card.State.LAPSED
    card.save(update_fields=["state"])


def _renew(member: Member, card: Card) -> None:
    card.leased_until = timezone.now() + slots.LEASE
    slots.held_by(member, card.question_ids).update(free_from=card.leased_until)
    card.save(update_fields=["leased_until"])


def _deal(member: Member, hand: list[Card]) -> Card | None:
    if questions := practice_questions(member, hand):
        return _quality_card(member, Card.Kind.PRACTICE, questions)
    # The last look goes behind the bookmark too, in case two servers' clocks disagree.
    tweet_id = _started_tweet(member, member.caught_up_to) or _new_tweet(member) or _started_tweet(member, None)
    if tweet_id is None:
        return None
    # A check only ever stands in for a regular card. So each draw deals a card, and none comes after the work is done.
    if questions := check_questions(member, hand):
        return _quality_card(member, Card.Kind.CHECK, questions)
    until = timezone.now() + slots.LEASE
    question_ids = [pk for pk in slots.questions_offered(member, tweet_id) if slots.claim(member, pk, until)]
    return Card.objects.create(member=member, tweet=_tweet(tweet_id)[0], question_ids=question_ids, leased_until=until)


def _quality_card(member: Member, kind: Card.Kind, questions: list[Question]) -> Card:
    return Card.objects.create(
        member=member,
        tweet=questions[0].tweet,
        question_ids=[question.pk for question in questions],
        kind=kind,
        leased_until=timezone.now() + slots.LEASE,
    )


def _started_tweet(member: Member, since: datetime | None) -> int | None:
    """Moves the member's bookmark, which spares a fast annotator from passing every slot that waits for slower ones."""
    looked_at = timezone.now()
    offer = slots.first_offer(member, since)
    reached = offer.free_from if offer else looked_at
    if member.caught_up_to is None or abs(reached - member.caught_up_to) > BOOKMARK_STEP:
        member.caught_up_to = reached
        member.save(update_fields=["caught_up_to"])
    return offer.tweet_id if offer else None


def _new_tweet(member: Member) -> int | None:
    for _ in range(MAX_STARTS):
        if not _could_answer_a_new_tweet(member) or (tweet := start_next_tweet(member.study)) is None:
            return None
        if slots.questions_offered(member, tweet.pk):
            return tweet.pk
    tweet = start_out_of_turn(member)
    return tweet.pk if tweet and slots.questions_offered(member, tweet.pk) else None


def _could_answer_a_new_tweet(member: Member) -> bool:
    study = member.study
    if member.unblinded_through and not study.tweets.filter(pk__gt=member.unblinded_through, started=False).exists():
        return False
    return member.current_pass != Member.Pass.TARGETS or study.questions.filter(state=Question.State.WAITING).exists()


@prepared
def _open_cards(member: int) -> QuerySet[Card]:
    return Card.objects.filter(member=member, state=Card.State.OPEN).select_related("tweet").order_by("pk")


@prepared
def _tweet(pk: int) -> QuerySet[Tweet]:
    return Tweet.objects.filter(pk=pk)
