from typing import Any

from rest_framework import serializers

from labeling.entities.catalogue import MAX_ALIASES, MAX_ENTITIES
from labeling.entities.changes import ACTIONS
from labeling.entities.directory import MAX_NAME_LENGTH
from labeling.entities.discovery import SAMPLE, SAMPLE_RANGE
from labeling.entities.recipe import LIMITS, Recipe
from labeling.jobs.api import JobSerializer
from labeling.models import Entity, Proposal


def _names(**options: Any) -> serializers.ListField:
    return serializers.ListField(
        child=serializers.CharField(max_length=MAX_NAME_LENGTH), max_length=MAX_ALIASES + 1, **options
    )


class EntitySerializer(serializers.ModelSerializer[Entity]):
    aliases = _names(required=False)
    case_sensitive = _names(required=False, help_text="Names that match only as written. By default, short capitals.")
    targets = serializers.IntegerField(source="target_count", read_only=True)

    class Meta:
        model = Entity
        fields = ["id", "name", "concept", "aliases", "case_sensitive", "matched", "excluded", "targets"]
        read_only_fields = ["excluded"]


class EntrySerializer(EntitySerializer):
    class Meta(EntitySerializer.Meta):
        fields = ["name", "concept", "aliases", "case_sensitive"]


class EntityListSerializer(serializers.Serializer[Any]):
    entities = serializers.ListField(child=EntrySerializer(), min_length=1, max_length=MAX_ENTITIES)


class EntityFileSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(help_text="A table with the columns entity, concept and aliases.")


class MatchingSerializer(serializers.Serializer[Any]):
    entities = EntitySerializer(many=True)
    job = JobSerializer(help_text="Finds their targets.")


class IdsSerializer(serializers.Serializer[Any]):
    ids = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=2**63 - 1), min_length=1, max_length=1000
    )


class ChangeSerializer(IdsSerializer):
    action = serializers.ChoiceField(ACTIONS)
    into = serializers.CharField(required=False, help_text="The name of the entity that a merge keeps; else the first.")


class DiscoverySerializer(serializers.Serializer[Any]):
    sample = serializers.IntegerField(min_value=SAMPLE_RANGE[0], max_value=SAMPLE_RANGE[1], default=SAMPLE)
    use_model = serializers.BooleanField(default=True)


class ExampleSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    spans = serializers.ListField(child=serializers.ListField(child=serializers.IntegerField()))


class ProposalSerializer(serializers.ModelSerializer[Proposal]):
    aliases = _names(read_only=True)
    examples = ExampleSerializer(source="shown_examples", many=True, read_only=True)

    class Meta:
        model = Proposal
        fields = ["id", "name", "concept", "aliases", "count", "examples", "rejected"]
        read_only_fields = ["count", "rejected"]


def _number(name: str) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=LIMITS[name], default=getattr(Recipe, name))


class RecipeSerializer(serializers.Serializer[Any]):
    concepts = _number("concepts")
    frequent = _number("frequent")
    mid_frequent = _number("mid_frequent")
    per_entity = _number("per_entity")
    without_entities = _number("without_entities")
    seed = _number("seed")


class DrawSerializer(serializers.Serializer[Any]):
    draw = serializers.JSONField(allow_null=True, help_text="The recipe, the chosen entities and the counts, or null.")
