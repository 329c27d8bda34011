from typing import Any

from rest_framework import serializers

from labeling.annotate.cards import name_of
from labeling.models import Card, Decision, Question, Tweet, Vote
from labeling.review.cases import Case, counts
from labeling.review.deciding import MAX_REASON
from labeling.review.queues import ReviewQueue


class ReviewQuerySerializer(serializers.Serializer[Any]):
    queue = serializers.ChoiceField(ReviewQueue.choices, default=ReviewQueue.DISPUTED)
    level = serializers.ChoiceField(["tweet", "target"], required=False)


class NewDecisionSerializer(serializers.Serializer[Any]):
    label = serializers.CharField(help_text="A label's name or, for a target, `not-this-entity`.")  # type: ignore[assignment]
    reason = serializers.CharField(max_length=MAX_REASON, allow_blank=True, default="")
    replaces = serializers.IntegerField(
        required=False, help_text="The id of the decision that you saw, or 0 for none. Any other then gives 409."
    )


class ReviewedTweetSerializer(serializers.ModelSerializer[Tweet]):
    id = serializers.CharField(source="external_id")

    class Meta:
        model = Tweet
        fields = ["id", "text"]


class ReviewedQuestionSerializer(serializers.ModelSerializer[Question]):
    tweet = ReviewedTweetSerializer()
    entity = serializers.CharField(allow_null=True)
    state = serializers.CharField()
    flag = serializers.CharField()

    class Meta:
        model = Question
        fields = ["id", "tweet", "entity", "spans", "state", "flag", "complete", "closed"]


class LabelledSerializer(serializers.ModelSerializer[Any]):
    label = serializers.SerializerMethodField()  # type: ignore[assignment]

    def get_label(self, row: Vote | Decision) -> str:
        return name_of(row.label)


class ReviewedVoteSerializer(LabelledSerializer):
    annotator = serializers.CharField(source="member")
    counted = serializers.SerializerMethodField(help_text="False for a surplus vote, or one that is set aside.")

    class Meta:
        model = Vote
        fields = ["annotator", "label", "note", "counted", "guidelines_version"]

    def get_counted(self, vote: Vote) -> bool:
        return counts(vote)


class SkipSerializer(serializers.ModelSerializer[Card]):
    annotator = serializers.CharField(source="member")

    class Meta:
        model = Card
        fields = ["annotator", "note"]


class DecisionSerializer(LabelledSerializer):
    by = serializers.CharField(source="member", allow_null=True, help_text="Null for an imported label.")

    class Meta:
        model = Decision
        fields = ["id", "label", "by", "reason", "is_example", "decided_at", "undone_at"]


class CaseSerializer(serializers.Serializer[Case]):
    question = ReviewedQuestionSerializer()
    hidden = serializers.BooleanField(help_text="You could still answer it, so the rest is empty until `show-votes`.")
    votes = ReviewedVoteSerializer(many=True)
    skips = SkipSerializer(many=True)
    decision = DecisionSerializer(allow_null=True)
    decisions = DecisionSerializer(many=True, help_text="Those that were undone too, newest first.")
    opinion = serializers.DictField(allow_null=True, help_text="If the model doubts it: `label` and `probability`.")
