"""Practice cards and hidden checks: tweets whose right answer is known from a decision."""

import random

from django.db.models import Exists, OuterRef, Q, QuerySet

from labeling.models import Abstention, Card, Decision, Member, Question, Study, Vote
from labeling.queue.blindness import still_asked

# Everyone can read an example's answer, and nobody can give a retired label.
UNFIT_DECISION = Q(is_example=True) | Q(label__retired=True)


def known_answers(study: Study) -> QuerySet[Decision]:
    return Decision.objects.standing().filter(study=study).exclude(UNFIT_DECISION)


def practice_questions(member: Member, hand: list[Card]) -> list[Question]:
    """The decided questions of one tweet, or none once the member has had their practice."""
    if not member.study.practice_cards or _has_practised(member):
        return []
    decided = _in_their_pass(member).exclude(_spoilt_for(member) | _awaits_votes()).filter(state=Question.State.DECIDED)
    return _on_one_tweet(decided, _candidates(member, hand))


def check_questions(member: Member, hand: list[Card]) -> list[Question]:
    """If a check is due, all the questions of one tweet: a card that lacked some, or came back, would stand out."""
    if random.randrange(100) >= member.study.check_percent:
        return []
    questions = _in_their_pass(member)
    on_its_tweet = questions.filter(tweet=OuterRef("question__tweet"))
    whole = _candidates(member, hand).exclude(Exists(on_its_tweet.filter(_spoilt_for(member) | _awaits_votes())))
    if _is_asked_about_tweets(member):
        whole = whole.filter(Exists(on_its_tweet.filter(entity=None)))
    return _on_one_tweet(questions, whole)


def is_still_fit(member: Member, card: Card) -> bool:
    """Practice and checks hold no slots that an answer, a reveal or an exclusion could take away."""
    questions = Question.objects.included(member.study).filter(pk__in=card.question_ids)
    return questions.exclude(_spoilt_for(member)).count() == len(card.question_ids)


def _has_practised(member: Member) -> bool:
    practised = member.cards.filter(kind=Card.Kind.PRACTICE).exclude(state=Card.State.LAPSED).order_by("pk")
    return practised[member.study.practice_cards - 1 :].exists()


def _candidates(member: Member, hand: list[Card]) -> QuerySet[Decision]:
    return known_answers(member.study).exclude(question__tweet__in=[card.tweet_id for card in hand])


def _on_one_tweet(questions: QuerySet[Question], decisions: QuerySet[Decision]) -> list[Question]:
    """Those on the tweet of the first decision that is about any of them."""
    decisions = decisions.filter(Exists(questions.filter(pk=OuterRef("question")))).order_by("pk")
    tweet_id = decisions.values_list("question__tweet", flat=True).first()
    return list(questions.filter(tweet=tweet_id).order_by("pk")) if tweet_id else []


def _in_their_pass(member: Member) -> QuerySet[Question]:
    questions = Question.objects.included(member.study)
    if not _is_asked_about_tweets(member):
        return questions.filter(entity__isnull=False)
    if not member.study.asks_targets or member.current_pass == Member.Pass.TWEETS:
        return questions.filter(entity=None)
    return questions


def _is_asked_about_tweets(member: Member) -> bool:
    return member.study.asks_tweets and member.current_pass != Member.Pass.TARGETS


def _spoilt_for(member: Member) -> Q:
    theirs = {"question": OuterRef("pk"), "member": member}
    met = Exists(Vote.objects.filter(**theirs)) | Exists(Abstention.objects.filter(**theirs))
    unfit = Exists(Decision.objects.standing().filter(UNFIT_DECISION, question=OuterRef("pk")))
    return Q(tweet__lte=member.unblinded_through) | Q(met) | Q(unfit)


def _awaits_votes() -> Q:
    return Q(state=Question.State.WAITING) | still_asked()
