"""The shapes of the API's answers, for its schema."""

from typing import Any

from rest_framework import serializers

from labeling.compare.report import report
from labeling.models import Comparison


class LearnerSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    description = serializers.CharField()
    paper = serializers.CharField(allow_null=True)
    obstacle = serializers.CharField(allow_null=True, help_text="Why it is unavailable, and what would mend that.")
    in_use = serializers.BooleanField()


class ScoresAtShareSerializer(serializers.Serializer[Any]):
    share = serializers.FloatField()
    labels = serializers.IntegerField(help_text="Labelled tweets that one model learned from.")
    f1 = serializers.FloatField(help_text="In points, as all scores here.")
    spread = serializers.FloatField(allow_null=True, help_text="F1's standard deviation over folds or draws.")
    accuracy = serializers.FloatField()
    label_f1 = serializers.DictField(child=serializers.FloatField())
    test_f1 = serializers.ListField(child=serializers.FloatField(), help_text="For each of `tests`.")
    seconds = serializers.FloatField(help_text="Processor time to fit one model and predict with it.")


class ComparedMethodSerializer(ScoresAtShareSerializer):
    name = serializers.CharField()
    curve = ScoresAtShareSerializer(many=True)


class UnavailableMethodSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    reason = serializers.CharField()


class ComparisonSerializer(serializers.Serializer[Comparison]):
    id = serializers.IntegerField()
    created_at = serializers.DateTimeField()
    methods = ComparedMethodSerializer(many=True, help_text="Best first, at the largest share.")
    unavailable = UnavailableMethodSerializer(many=True)
    pending = serializers.ListField(child=serializers.CharField())
    shares = serializers.ListField(child=serializers.FloatField())
    tests = serializers.ListField(child=serializers.CharField())
    labelled = serializers.IntegerField()
    scored = serializers.IntegerField()
    basis = serializers.CharField(help_text="What is scored: sample, all or tests.")
    withheld = serializers.IntegerField(help_text="Labelled tweets left out because a test file has them.")
    used_encoder = serializers.BooleanField()

    def to_representation(self, instance: Comparison) -> dict[str, Any]:
        return report(instance)
