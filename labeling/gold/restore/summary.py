"""study.json as it comes from a user, checked before anything is stored."""

from pathlib import Path
from typing import Any

import orjson
from rest_framework import serializers

from labeling.errors import Refusal
from labeling.gold.export import description
from labeling.gold.export.options import Contents, Format
from labeling.gold.export.tables import Row
from labeling.gold.rules import Rule
from labeling.models import Entity, Label, Study
from labeling.reading import limits
from labeling.studies.guidelines import MAX_LENGTH
from labeling.studies.scheme import label_key

MAX_BYTES = 64 * limits.MB


def _words(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(max_length=200), **options)


class _Options(serializers.Serializer[Row]):
    format = serializers.ChoiceField(list(Format))
    rule = serializers.ChoiceField(list(Rule))
    contents = serializers.ChoiceField(list(Contents))
    ids_only = serializers.BooleanField()


class _Settings(serializers.ModelSerializer[Study]):
    class Meta:
        model = Study
        fields = description.SETTINGS


class _Label(serializers.ModelSerializer[Label]):
    former_names = _words()

    class Meta:
        model = Label
        fields = description.LABEL_FIELDS


class _Entity(serializers.ModelSerializer[Entity]):
    aliases = _words(default=list)
    case_sensitive = _words(default=list)

    class Meta:
        model = Entity
        fields = description.ENTITY_FIELDS + description.SPELLING_FIELDS


class _Guidelines(serializers.Serializer[Row]):
    version = serializers.IntegerField(min_value=1, max_value=1_000_000)
    text = serializers.CharField(max_length=MAX_LENGTH, trim_whitespace=False)


class _Annotator(serializers.Serializer[Row]):
    name = serializers.CharField(max_length=limits.NAME_CHARACTERS, trim_whitespace=False)
    pseudonym = serializers.CharField()
    set_aside = serializers.BooleanField()
    simulated = serializers.BooleanField()


class _File(serializers.Serializer[Row]):
    rows = serializers.IntegerField(min_value=0)
    sha256 = serializers.CharField(default="")


class _Summary(serializers.Serializer[Row]):
    options = _Options()
    settings = _Settings()
    draw = serializers.DictField(allow_null=True)
    labels = _Label(many=True, allow_empty=False)
    guidelines = _Guidelines(many=True)
    entities = _Entity(many=True)
    annotators = _Annotator(many=True)
    files = serializers.DictField(child=_File())

    def validate(self, attrs: Row) -> Row:
        keys = {
            "labels": [label_key(label["name"]) for label in attrs["labels"]],
            "guidelines": [guidelines["version"] for guidelines in attrs["guidelines"]],
            "entities": [entity["name"] for entity in attrs["entities"]],
            "annotators": [annotator["name"] for annotator in attrs["annotators"]],
        }
        for part, values in keys.items():
            if len(set(values)) < len(values):
                raise serializers.ValidationError({part: "One is listed twice."})
        return attrs


def read_summary(folder: Path) -> Row:
    path = folder / description.FILE_NAME
    if path.stat().st_size > MAX_BYTES:
        raise Refusal(f"{path.name} is larger than the limit of {MAX_BYTES // limits.MB} MB.")
    try:
        given = orjson.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise Refusal(f"{path.name} is not valid JSON: {error}.") from None
    if not isinstance(given, dict) or "goldfinch_export" not in given:
        raise Refusal(f"{path.name} is not from a Goldfinch export. Import the other files without it.")
    if given["goldfinch_export"] != description.LAYOUT:
        raise Refusal(f"{path.name} was written by a later version of Goldfinch. Upgrade, and try again.")
    summary = _Summary(data=given)
    if not summary.is_valid():
        raise Refusal(f'{path.name} is damaged: its "{next(iter(summary.errors))}" are not as Goldfinch writes them.')
    return summary.validated_data
