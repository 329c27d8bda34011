"""study.json: what an export holds besides its tables."""

from dataclasses import asdict

from django.db.models import Exists, OuterRef

from labeling.gold.export.options import Contents, Options
from labeling.gold.export.pseudonyms import entity_names, public_names
from labeling.gold.export.tables import Row
from labeling.intake.pseudonyms import pseudonym_of
from labeling.models import Decision, Entity, Study, Vote

FILE_NAME = "study.json"
LAYOUT = 1

SETTINGS = [
    *("language", "asks_tweets", "asks_targets", "ordered_labels", "overlap", "votes_on_demand", "max_votes"),
    *("random_start", "random_percent", "practice_cards", "check_percent"),
]
LABEL_FIELDS = ["name", "former_names", "polarity", "retired"]
ENTITY_FIELDS = ["name", "concept", "matched", "excluded"]
SPELLING_FIELDS = ["aliases", "case_sensitive"]


def describe(study: Study, options: Options) -> Row:
    """Guidelines quote tweets and people, and aliases are often handles, so an ids-only export has neither."""
    study = Study.objects.get(pk=study.pk)
    entity_fields = ENTITY_FIELDS if options.ids_only else ENTITY_FIELDS + SPELLING_FIELDS
    entities = Entity.objects.listed(study).order_by("pk").values("pk", *entity_fields)
    names = entity_names(study, ids_only=options.ids_only)
    guidelines = [] if options.ids_only else list(study.guidelines.order_by("version").values("version", "text"))
    return {
        "goldfinch_export": LAYOUT,
        "name": "" if options.ids_only else study.name,
        "options": asdict(options),
        "settings": {name: getattr(study, name) for name in SETTINGS},
        "draw": study.draw,
        "is_demo": study.is_demo,
        "labels": list(study.labels.values(*LABEL_FIELDS)),
        "guidelines": guidelines,
        "entities": [{field: row[field] for field in entity_fields} | {"name": names[row["pk"]]} for row in entities],
        "annotators": [] if options.contents == Contents.GOLD else _annotators(study, options),
    }


def _annotators(study: Study, options: Options) -> list[Row]:
    members = study.members.order_by("pk")
    names = public_names(members, real=options.names)
    voted = Exists(Vote.objects.visible().filter(member=OuterRef("pk")))
    decided = Exists(Decision.objects.standing().filter(member=OuterRef("pk")))
    return [
        {"name": names[one.pk], "pseudonym": pseudonym_of(one), "set_aside": one.set_aside, "simulated": one.simulated}
        for one in members.filter(voted | decided)
    ]
