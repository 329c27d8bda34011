from typing import Any

from rest_framework import serializers

from labeling.models import Member

MAX_AHEAD = 5
MAX_NOTE_LENGTH = 2000

Plain = serializers.Serializer[Any]


class AheadSerializer(Plain):
    ahead = serializers.IntegerField(min_value=0, max_value=MAX_AHEAD, default=0, help_text="Cards to lease ahead.")


class AnswerSerializer(Plain):
    card = serializers.IntegerField(min_value=0)
    label = serializers.CharField(required=False, allow_null=True, allow_blank=True)  # type: ignore[assignment]
    targets = serializers.DictField(child=serializers.CharField(), required=False, help_text="Labels by target id.")
    skip = serializers.BooleanField(required=False)
    note = serializers.CharField(required=False, allow_null=True, allow_blank=True, max_length=MAX_NOTE_LENGTH)
    seconds = serializers.FloatField(required=False, min_value=0, max_value=10**7, help_text="Time spent on the card.")
    guidelines = serializers.IntegerField(required=False, min_value=1, help_text="The version that was at hand.")


class NewTargetSerializer(Plain):
    start = serializers.IntegerField(min_value=0)
    end = serializers.IntegerField(min_value=1)
    entity = serializers.CharField(default="", allow_blank=True, max_length=200, help_text="By default, the mention.")


class PassSerializer(Plain):
    questions = serializers.ChoiceField(Member.Pass.values)


class SubjectsField(serializers.ListField):
    child = serializers.CharField(allow_null=True, help_text="A target's entity, or null for the tweet.")


class CardTweetSerializer(Plain):
    id = serializers.CharField()
    text = serializers.CharField()


class CardTargetSerializer(Plain):
    id = serializers.IntegerField()
    entity = serializers.CharField()
    spans = serializers.ListField(child=serializers.ListField(child=serializers.IntegerField()))


class CardSerializer(Plain):
    card = serializers.IntegerField()
    tweet = CardTweetSerializer()
    ask_tweet = serializers.BooleanField()
    targets = CardTargetSerializer(many=True)
    practice = serializers.BooleanField(required=False)


class OwnCardSerializer(CardSerializer):
    answer = serializers.DictField(help_text="`label`, `targets`, `note` and `skip`, as you gave them.")
    locked = serializers.BooleanField()
    surplus = SubjectsField()


class ReceiptSerializer(Plain):
    next = CardSerializer(allow_null=True)
    ahead = CardSerializer(many=True, required=False, help_text="With `?ahead=`: the cards after `next`.")
    surplus = SubjectsField(required=False, help_text="These answers came too late to count, but are kept.")
    locked = SubjectsField(required=False, help_text="These answers were not taken.")
    feedback = serializers.ListField(child=serializers.DictField(), required=False, help_text="For a practice card.")
