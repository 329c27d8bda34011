from typing import Any

from django.db.models import QuerySet
from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.annotate import serializers
from labeling.annotate.adding import add_target
from labeling.annotate.answering import Answer, record_answer
from labeling.annotate.cards import finished_cards, present, present_with_answers, subjects_of
from labeling.annotate.practice import feedback_on
from labeling.models import Card, Role
from labeling.models.prepared import prepared
from labeling.queue.dealing import change_pass, hand_of
from labeling.web.api import StudyView, validated


class Cards(StudyView):
    role = Role.ANNOTATOR
    serializer_class = serializers.OwnCardSerializer

    @extend_schema(
        request=None, parameters=[serializers.AheadSerializer], responses={200: serializers.CardSerializer, 204: None}
    )
    def next(self, request: Request, slug: str) -> Response:
        """Your next card, the same until it is answered; with `ahead=1`, the one after. 204 when nothing is left."""
        ahead = self._ahead()
        with self.study.locked():
            cards = hand_of(self.member, ahead + 1)[ahead:]
        return Response(present(cards)[0]) if cards else Response(status=204)

    @extend_schema(
        request=None, parameters=[serializers.AheadSerializer], responses=serializers.CardSerializer(many=True)
    )
    def hand(self, request: Request, slug: str) -> Response:
        """Your next card and those `ahead` of it, in one call."""
        with self.study.locked():
            cards = hand_of(self.member, self._ahead() + 1)
        return Response(present(cards))

    @extend_schema(
        request=serializers.AnswerSerializer,
        parameters=[serializers.AheadSerializer],
        responses=serializers.ReceiptSerializer,
    )
    def answer(self, request: Request, slug: str) -> Response:
        """Answer or skip a card, and get the next. A repeat changes nothing; a different answer revises."""
        given, ahead = validated(serializers.AnswerSerializer, request.data), self._ahead()
        with self.study.locked():
            card = self._own_card(given.pop("card"))
            outcome = record_answer(self.member, card, Answer(**given))
            extras: dict[str, Any] = {why: subjects_of(which) for why, which in vars(outcome).items() if which}
            if card.kind == Card.Kind.PRACTICE:
                extras["feedback"] = feedback_on(self.member, card)
            # An answer is taken even from someone who was paused while giving it.
            hand = hand_of(self.member, ahead + 1) if self.member.is_labelling else []
        cards = present(hand)
        return Response({"next": cards[0] if cards else None, **({"ahead": cards[1:]} if ahead else {}), **extras})

    @extend_schema(responses=serializers.OwnCardSerializer(many=True))
    def list(self, request: Request, slug: str) -> Response:
        """The cards that you have answered or skipped, with your answers."""
        cards = self.paginate_queryset(finished_cards(self.member))
        return self.get_paginated_response(present_with_answers(self.member, cards or []))

    @extend_schema(request=serializers.NewTargetSerializer, responses=serializers.CardSerializer)
    def add_target(self, request: Request, slug: str, pk: int) -> Response:
        """Mark a mention that the entity list missed. It becomes a question for you and for the others."""
        mention = validated(serializers.NewTargetSerializer, request.data)
        with self.study.locked():
            card = self._own_card(pk)
            add_target(self.member, card, **mention)
        return Response(present([card])[0])

    @extend_schema(request=serializers.PassSerializer, responses={204: None})
    def choose_pass(self, request: Request, slug: str) -> Response:
        """Take tweets and targets on one card, or as separate passes."""
        change_pass(self.member, validated(serializers.PassSerializer, request.data)["questions"])
        return Response(status=204)

    def _ahead(self) -> int:
        query = self.request.query_params
        return validated(serializers.AheadSerializer, query)["ahead"] if query else 0

    def _own_card(self, pk: int) -> Card:
        if pk < 2**63 and (cards := _card(self.member.pk, pk)):
            return cards[0]
        raise Http404(f"You have no card {pk} in this study.")


@prepared
def _card(member: int, pk: int) -> QuerySet[Card]:
    return Card.objects.filter(pk=pk, member=member)
