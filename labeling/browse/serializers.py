from typing import Any

from rest_framework import serializers

from labeling.annotate.cards import name_of
from labeling.browse.actions import ACTIONS
from labeling.browse.filters import FilterSerializer
from labeling.browse.labels import Shown
from labeling.entities.serializers import EntitySerializer, IdsSerializer
from labeling.models import Question, Tweet, Vote


class ShownSerializer(serializers.Serializer[Shown]):
    id = serializers.IntegerField(source="question.pk")
    entity = serializers.CharField(source="question.entity.name", allow_null=True)
    spans = serializers.ListField(
        source="question.spans", child=serializers.ListField(child=serializers.IntegerField())
    )
    state = serializers.CharField(source="question.state")
    route = serializers.CharField(source="question.route")
    votes = serializers.SerializerMethodField(help_text="By label. Null while the question is unfinished.")
    decision = serializers.SerializerMethodField()

    def get_votes(self, shown: Shown) -> dict[str, int] | None:
        return None if shown.hidden else {name_of(label): count for label, count in shown.tally}

    def get_decision(self, shown: Shown) -> str | None:
        return name_of(shown.decision.label) if shown.decision else None


class ListedTweetSerializer(serializers.ModelSerializer[Tweet]):
    key = serializers.IntegerField(source="pk", help_text="What other calls name it by.")
    id = serializers.CharField(source="external_id", help_text="As imported.")
    questions = ShownSerializer(source="shown", many=True)

    class Meta:
        model = Tweet
        fields = [
            *("key", "id", "text", "author", "posted_at", "language", "extra", "source", "route"),
            *("in_sample", "drawn", "is_copy", "excluded", "erased", "questions"),
        ]


class ListedTargetSerializer(ShownSerializer):
    tweet = serializers.IntegerField(source="question.tweet_id", help_text="The tweet's key.")
    tweet_id = serializers.CharField(source="question.tweet.external_id")


class TargetChangeSerializer(serializers.Serializer[Question]):
    excluded = serializers.BooleanField()


class ListedVoteSerializer(serializers.ModelSerializer[Vote]):
    tweet_id = serializers.CharField(source="question.tweet.external_id")
    entity = serializers.CharField(source="question.entity.name", allow_null=True)
    annotator = serializers.CharField(source="member.name")
    label = serializers.SerializerMethodField()  # type: ignore[assignment]
    kind = serializers.CharField()
    route = serializers.CharField()

    class Meta:
        model = Vote
        fields = [
            *("id", "question", "tweet_id", "entity", "member", "annotator", "label", "kind", "route"),
            *("guidelines_version", "note", "seconds", "cast_at"),
        ]

    def get_label(self, vote: Vote) -> str:
        return name_of(vote.label)


class VoteFilterSerializer(FilterSerializer):
    unfinished = serializers.BooleanField(
        required=False, help_text="Also list votes on unfinished questions, which you can then no longer answer."
    )


class TweetActionSerializer(IdsSerializer):
    action = serializers.ChoiceField(list(ACTIONS))


class ActionOutcomeSerializer(serializers.Serializer[Any]):
    message = serializers.CharField()


class EntityFiguresSerializer(EntitySerializer):
    targets = serializers.IntegerField(source="figures.targets")
    states = serializers.DictField(source="figures.states", child=serializers.IntegerField())
    labels = serializers.DictField(source="figures.labels", child=serializers.IntegerField(), help_text="Gold counts.")
    compared = serializers.IntegerField(source="figures.compared", help_text="Both target and tweet have gold.")
    differing = serializers.IntegerField(source="figures.differing", help_text="Of those, the two labels differ.")
    agreement = serializers.DictField(source="figures.agreement", allow_null=True)

    class Meta(EntitySerializer.Meta):
        fields = [*EntitySerializer.Meta.fields, "states", "labels", "compared", "differing", "agreement"]
