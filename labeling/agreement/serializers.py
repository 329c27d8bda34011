"""The shape of the agreement calls, for the OpenAPI schema."""

from typing import Any

from rest_framework import serializers


class AlphaSerializer(serializers.Serializer[Any]):
    alpha = serializers.FloatField(allow_null=True, help_text="Null where it is undefined.")
    low = serializers.FloatField(allow_null=True)
    high = serializers.FloatField(allow_null=True)


class AgreementLevelSerializer(AlphaSerializer):
    units = serializers.IntegerField(help_text="Questions, or entities, with two votes or more.")
    basis = serializers.CharField(help_text="`sample`, or `all` while the random sample is too small.")
    observed = serializers.FloatField(allow_null=True, help_text="The share of pairs of votes that match.")
    chance = serializers.FloatField(allow_null=True, help_text="The share that would match by chance.")
    skipped = serializers.IntegerField()
    unfinished = serializers.IntegerField()
    reason = serializers.CharField(allow_null=True, help_text="Why alpha is undefined.")
    verdict = serializers.CharField()
    sentence = serializers.CharField()
    ordinal = AlphaSerializer(required=False, help_text="Only where the labels are a scale.")


class FreshnessSerializer(serializers.Serializer[Any]):
    computed_at = serializers.DateTimeField()
    current = serializers.BooleanField(help_text="False while a job catches up with a large study's latest votes.")


class AgreementSerializer(FreshnessSerializer):
    tweet = AgreementLevelSerializer()
    target = AgreementLevelSerializer()
    entity = AgreementLevelSerializer()


def _rows(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.DictField(), help_text=help_text)


class AgreementDetailsSerializer(FreshnessSerializer):
    """Each row has `tweets`, the page that lists the tweets behind it."""

    findings = _rows("text")
    routes = _rows("The sample, all tweets and each route: name, alpha, low, high, units")
    labels = _rows("Each label against the rest: name, share, alpha, low, high")
    confusions = _rows("name, versus_name, questions, share (of all disagreement), alpha_if_merged")
    entities = _rows("name, alpha, low, high, units")
    periods = _rows("date, alpha, low, high, units")
    versions = _rows("version, alpha, low, high, units")
    annotators = _rows("name, votes, mix (pairs of label and share), seconds, shared, agreement, alpha_without")
    pairs = _rows("name, partner_name, shared, agreement, alpha")
