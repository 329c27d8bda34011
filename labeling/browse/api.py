from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import mixins
from rest_framework.request import Request
from rest_framework.response import Response

from labeling.browse import serializers
from labeling.browse.actions import act_on_tweets, set_target_excluded
from labeling.browse.entity_figures import figures_of
from labeling.browse.filters import FilterSerializer, read_filters
from labeling.browse.labels import show_questions, show_tweets
from labeling.browse.listing import find_questions, find_tweets, find_votes
from labeling.models import Entity, Question, Role, Tweet, Vote
from labeling.queue.blindness import reveal
from labeling.web.api import StudyView, validated
from labeling.web.rest import Cursor

filtered = extend_schema_view(list=extend_schema(parameters=[FilterSerializer]))


@filtered
class Tweets(mixins.ListModelMixin, StudyView):
    """Tweets with their questions. Labels are given for finished questions, and your own votes on those then lock."""

    read_role = Role.REVIEWER
    serializer_class = serializers.ListedTweetSerializer
    queryset = Tweet.objects.all()

    def paginate_queryset(self, queryset: Any) -> list[Any]:
        cursor = Cursor().decode_cursor(self.request)
        after, wanted = int((cursor and cursor.position) or 0), Cursor().get_page_size(self.request) or 0
        tweets = find_tweets(self.study, read_filters(self.request.query_params), after, wanted)
        return self._with_questions(super().paginate_queryset(tweets) or [])

    def retrieve(self, request: Request, slug: str, pk: int) -> Response:
        tweet = get_object_or_404(Tweet.objects.visible(self.study), pk=pk)
        return Response(self.get_serializer(self._with_questions([tweet])[0]).data)

    @extend_schema(request=serializers.TweetActionSerializer, responses=serializers.ActionOutcomeSerializer)
    def act(self, request: Request, slug: str) -> Response:
        """Queue, exclude, include, close, reopen, send to review or erase the tweets with these keys."""
        given = validated(serializers.TweetActionSerializer, request.data)
        return Response({"message": act_on_tweets(self.member, given["action"], given["ids"])})

    def _with_questions(self, tweets: list[Any]) -> list[Any]:
        shown = show_tweets(self.member, [tweet.pk for tweet in tweets])
        for tweet in tweets:
            tweet.shown = shown[tweet.pk]
        return tweets


@filtered
class Targets(mixins.ListModelMixin, StudyView):
    """Targets. Labels are given for finished ones, and your own votes on those then lock."""

    read_role = Role.REVIEWER
    serializer_class = serializers.ListedTargetSerializer
    queryset = Question.objects.all()

    def paginate_queryset(self, queryset: Any) -> list[Any]:
        targets = find_questions(self.study, read_filters(self.request.query_params) | {"level": "target"})
        ids = [target.pk for target in super().paginate_queryset(targets.only("pk")) or []]
        shown = show_questions(self.member, ids)
        return [shown[pk] for pk in ids if pk in shown]

    @extend_schema(request=serializers.TargetChangeSerializer)
    def update(self, request: Request, slug: str, pk: int) -> Response:
        """Exclude or include one target. Its votes stay."""
        target = get_object_or_404(Question.objects.visible(self.study), entity__isnull=False, merged_into=None, pk=pk)
        set_target_excluded(
            self.member, target, validated(serializers.TargetChangeSerializer, request.data)["excluded"]
        )
        return Response(self.get_serializer(show_questions(self.member, [pk])[pk]).data)


@extend_schema_view(list=extend_schema(parameters=[serializers.VoteFilterSerializer]))
class Votes(mixins.ListModelMixin, StudyView):
    """The votes on the finished questions that fit the filters. Your own votes on those listed then lock."""

    role = Role.REVIEWER
    serializer_class = serializers.ListedVoteSerializer
    queryset = Vote.objects.all()

    def paginate_queryset(self, queryset: Any) -> list[Any]:
        filters = read_filters(self.request.query_params, serializers.VoteFilterSerializer)
        votes = find_votes(self.study, filters, filters.pop("unfinished", False))
        related = ("member", "label", "question__tweet", "question__entity")
        page = super().paginate_queryset(votes.select_related(*related)) or []
        reveal(self.member, {vote.question_id for vote in page})
        return page


class EntityFigures(StudyView):
    role = Role.REVIEWER
    serializer_class = serializers.EntityFiguresSerializer
    queryset = Entity.objects.filter(merged=False)

    def retrieve(self, request: Request, slug: str, pk: int) -> Response:
        """An entity's gold counts, its agreement, and how often its label differs from the tweet's."""
        entity = self.get_object()
        entity.figures = figures_of(self.study, entity)
        return Response(self.get_serializer(entity).data)
