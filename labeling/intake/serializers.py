from typing import Any

from rest_framework import serializers

from labeling.models import Import, LeftOutRow


def _column(help_text: str) -> serializers.CharField:
    return serializers.CharField(required=False, allow_blank=True, max_length=500, help_text=help_text)


class ChoicesSerializer(serializers.Serializer[Any]):
    """The options of `goldfinch import`. Whatever is left out is recognised from the file."""

    text = _column("The text's column, by name or by number from 1.")
    id = _column("The id's column; - for none.")
    label = serializers.ListField(  # type: ignore[assignment]
        child=serializers.CharField(), required=False, help_text="Label columns. Several give votes."
    )
    gold = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Finished labels beside votes."
    )
    tweet_label = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="The tweet's label columns, beside its targets'."
    )
    annotator = _column("The column that says whose vote a row is.")
    target = _column("The entity that the label is about; - for none.")
    labels = serializers.CharField(required=False, allow_blank=True, help_text="Labels to add, as a,b,c.")
    map = serializers.CharField(required=False, allow_blank=True, help_text="As 0=negative,4=positive.")
    ignore_labels = serializers.BooleanField(required=False)
    encoding = serializers.CharField(required=False, allow_blank=True, max_length=40)
    separator = serializers.CharField(required=False, allow_blank=True, trim_whitespace=False, max_length=10)
    sheet = serializers.CharField(required=False, allow_blank=True, trim_whitespace=False, max_length=100)
    no_header = serializers.BooleanField(required=False)


class UploadSerializer(ChoicesSerializer):
    file = serializers.ListField(child=serializers.FileField(), min_length=1)
    hold = serializers.BooleanField(default=False, help_text="Keep the files for a preview, and do not start.")


class ImportReportSerializer(serializers.Serializer[Any]):
    """Empty until the import is done."""

    tweets = serializers.IntegerField(required=False)
    copies = serializers.IntegerField(required=False, help_text="New tweets that are retweets or near-duplicates.")
    targets = serializers.IntegerField(required=False)
    votes = serializers.IntegerField(required=False)
    decisions = serializers.IntegerField(required=False)
    already_there = serializers.IntegerField(required=False, help_text="Rows that brought nothing new.")
    skipped = serializers.IntegerField(required=False, help_text="Rows left out.")
    notes = serializers.ListField(child=serializers.CharField(), required=False)
    columns = serializers.ListField(child=serializers.CharField(), required=False, help_text="How each file was read.")


class ImportSerializer(serializers.ModelSerializer[Import]):
    report = ImportReportSerializer()

    class Meta:
        model = Import
        fields = ["id", "name", "state", "job", "report", "error", "created_at"]


class LeftOutRowSerializer(serializers.ModelSerializer[LeftOutRow]):
    class Meta:
        model = LeftOutRow
        fields = ["file", "line", "reason"]


class PreviewRowSerializer(serializers.Serializer[Any]):
    line = serializers.IntegerField()
    id = serializers.CharField()
    text = serializers.CharField()
    target = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    votes = serializers.ListField(child=serializers.ListField(child=serializers.CharField()))


class PreviewFileSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(source="table.name")
    format = serializers.CharField(source="table.format")
    encoding = serializers.CharField(source="table.encoding")
    separator = serializers.CharField(source="table.separator")
    columns = serializers.ListField(source="table.columns", child=serializers.CharField())
    roles = serializers.DictField(source="roles.__dict__", help_text="The column, or columns, for each role.")
    rows = PreviewRowSerializer(many=True)


class LabelValueSerializer(serializers.Serializer[Any]):
    value = serializers.CharField()
    label = serializers.CharField(allow_null=True, help_text="Null until it is mapped.")  # type: ignore[assignment]
    count = serializers.IntegerField()


class ImportPreviewSerializer(serializers.Serializer[Any]):
    is_ready = serializers.BooleanField()
    is_export = serializers.BooleanField()
    problem = serializers.CharField()
    files = PreviewFileSerializer(many=True)
    labels = LabelValueSerializer(source="label_values", many=True)
