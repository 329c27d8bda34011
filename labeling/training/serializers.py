from typing import Any

from rest_framework import serializers
from rest_framework.serializers import BooleanField, CharField, FloatField, IntegerField, ListField

from labeling.models import Run
from labeling.training.asking import MAX_TEXT_LENGTH, MAX_TEXTS


class Plain(serializers.Serializer[Any]):
    """For JSON that has no table of its own."""


class RunScoresSerializer(Plain):
    labelled = IntegerField()
    basis = CharField(help_text='"sample", or "all" while the random sample has under 30 usable questions.')
    questions = IntegerField(help_text="How many the scores come from.")
    f1 = FloatField(allow_null=True, help_text="From 0 to 1, or null while the labels are too alike to score on.")
    low = FloatField(allow_null=True, help_text="With `high`, its 95% interval.")
    high = FloatField(allow_null=True)
    accuracy = FloatField()
    uses_encoder = BooleanField()


class RunSerializer(serializers.ModelSerializer[Run]):
    tweet = RunScoresSerializer(source="scores.tweet", allow_null=True)
    target = RunScoresSerializer(source="scores.target", allow_null=True)

    class Meta:
        model = Run
        fields = ["number", "created_at", "seconds", "learner", "encoder", "error", "tweet", "target"]


class LevelModelSerializer(RunScoresSerializer):
    f1_of = ListField(child=CharField(), help_text="The labels whose F1 is averaged.")
    annotator_f1 = FloatField(allow_null=True, help_text="One annotator against the others, on the same questions.")
    calibration_error = FloatField()
    skipped = IntegerField()
    unfinished = IntegerField()
    ranked = IntegerField(help_text="The unlabelled rows that the run chose from.")
    labels = ListField(child=serializers.DictField(), help_text="Each label's scores, and its row of confusions.")
    steps = ListField(child=serializers.DictField(), help_text="The steps and priors that were kept or dropped.")
    curve = ListField(child=serializers.DictField(), help_text="F1 by the number of labels.")
    gain_from_doubling = FloatField(allow_null=True)
    labels_still_pay = BooleanField(allow_null=True)


class CurrentModelSerializer(Plain):
    number = IntegerField()
    learner = CharField()
    encoder = CharField()
    encoder_note = CharField()
    tweet = LevelModelSerializer(allow_null=True)
    target = LevelModelSerializer(allow_null=True)


class EstimatedShareSerializer(Plain):
    label = CharField()  # type: ignore[assignment]
    share = FloatField()
    low = FloatField()
    high = FloatField()
    sample_low = FloatField(help_text="The interval from the sample alone.")
    sample_high = FloatField()


class ShareEstimateSerializer(Plain):
    size = IntegerField()
    sampled = IntegerField()
    unknown = IntegerField(help_text="How many the sample says nothing of yet. They widen the intervals.")
    labels = EstimatedShareSerializer(many=True)


class EntitySharesSerializer(ShareEstimateSerializer):
    entity = CharField()


class LevelSharesSerializer(ShareEstimateSerializer):
    basis = CharField()
    skipped = IntegerField()
    unfinished = IntegerField()
    entities = EntitySharesSerializer(many=True)


class StudySharesSerializer(Plain):
    run = IntegerField()
    drawn = BooleanField(help_text="Whether they describe a drawn subset.")
    tweet = LevelSharesSerializer(allow_null=True)
    target = LevelSharesSerializer(allow_null=True)


class EmbeddingSerializer(Plain):
    is_embedding = BooleanField()
    chunks = IntegerField()
    chunks_done = IntegerField()


class UncertainTweetSerializer(Plain):
    id = CharField(source="external_id")
    text = CharField()


class DoubtSerializer(Plain):
    question = IntegerField(source="question.pk")
    tweet_id = CharField(source="question.tweet.external_id")
    text = CharField(source="question.tweet.text")
    entity = CharField(source="question.entity", allow_null=True)
    gold = CharField()
    model_label = CharField(source="predicted")
    confidence = FloatField()
    flag = CharField(source="question.flag")


class DoubtsToReviewSerializer(Plain):
    questions = ListField(child=IntegerField(), write_only=True, max_length=1000)
    sent = IntegerField(read_only=True)


class TextToPredictSerializer(Plain):
    text = CharField(max_length=MAX_TEXT_LENGTH, trim_whitespace=False)
    target = CharField(max_length=200, required=False, allow_blank=True)
    spans = ListField(
        child=ListField(child=IntegerField(min_value=0), min_length=2, max_length=2), required=False, max_length=100
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not all(start < end <= len(attrs["text"]) for start, end in attrs.get("spans", [])):
            raise serializers.ValidationError("Each span must be [start, end] within the text.")
        if attrs.get("spans") and not attrs.get("target"):
            raise serializers.ValidationError("Spans need the name of their target.")
        return attrs


class TextsToPredictSerializer(Plain):
    texts = ListField(child=TextToPredictSerializer(), min_length=1, max_length=MAX_TEXTS)


class PredictionExportSerializer(Plain):
    stop_labelling = BooleanField(
        help_text="Must be true: whoever holds the predictions no longer labels those tweets."
    )
