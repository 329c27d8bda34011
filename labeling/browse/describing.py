"""Words for the filters that a link can set and the form does not show."""

from collections.abc import Iterator

from labeling.browse.filters import Filters
from labeling.models import Study

PHRASES = {
    "ids": "chosen tweets",
    "copies": "retweets and near-duplicates",
    "sample": "in the random sample",
    "drawn": "in the draw",
    "level": "{} labels",
    "gold": "gold label {}",
    "differs": "target and tweet differ",
    "disagree": "votes differ",
    "voted": "with votes",
    "version": "guidelines version {}",
    "since": "from vote {}",
    "until": "up to vote {}",
}


def linked_filters(study: Study, filters: Filters) -> Iterator[tuple[str, object, str]]:
    """The name, value and description of each."""
    for name, phrase in PHRASES.items():
        if name in filters:
            yield name, filters[name], phrase.format(filters[name])
    if "source" in filters:
        source = study.imports.filter(pk=filters["source"]).first()
        yield "source", filters["source"], f"from {source.name if source else 'an undone import'}"
    for label in filters.get("label", [])[1:]:
        yield "label", label, f"also labelled {label}"
    for member in study.members.filter(pk__in=filters.get("annotator", [])):
        yield "annotator", member.pk, f"answered by {member}"
