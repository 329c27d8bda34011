"""What a manager does with the entities that discovery proposed."""

from collections.abc import Sequence
from typing import Any

from labeling.entities.catalogue import Entry, add_entities, clean_concept, distinct_names
from labeling.entities.directory import Directory, clean_name
from labeling.errors import Refusal
from labeling.models import Entity, Member, Proposal, Study, Tweet


def edit_proposal(proposal: Proposal, name: str, concept: str) -> None:
    """The name that was found stays as an alias."""
    name, concept = clean_name(name), clean_concept(concept)
    if (name, concept) == (proposal.name, proposal.concept):
        return
    proposal.name, *proposal.aliases = distinct_names([name, proposal.name, *proposal.aliases])
    proposal.concept = concept
    proposal.save()


def merge_proposals(proposals: Sequence[Proposal]) -> Proposal:
    """The most frequent takes the others' names as aliases."""
    if len(proposals) < 2:
        raise Refusal("Choose at least two proposals to merge.")
    kept, *absorbed = ranked = sorted(proposals, key=lambda proposal: (-proposal.count, proposal.pk))
    names = [name for proposal in ranked for name in (proposal.name, *proposal.aliases)]
    kept.name, *kept.aliases = distinct_names(names)
    kept.count = sum(proposal.count for proposal in ranked)
    with kept.study.locked():
        kept.save()
        _delete(absorbed)
    return kept


def accept_proposals(study: Study, proposals: Sequence[Proposal], by: Member | None) -> list[Entity]:
    """One that bears a listed entity's name adds its aliases to that entity."""
    with study.locked():
        directory = Directory(study)
        entries = []
        for proposal in proposals:
            aliases = [alias for alias in proposal.aliases if not directory.find(alias)]
            listed = directory.find(proposal.name)
            entries.append(Entry(proposal.name, (listed and listed.concept) or proposal.concept, aliases))
        entities = add_entities(study, entries, by)
        _delete(proposals)
    return entities


def set_rejected(proposals: Sequence[Proposal], rejected: bool) -> None:
    Proposal.objects.filter(pk__in=[proposal.pk for proposal in proposals]).update(rejected=rejected)


def examples_of(proposals: Sequence[Proposal]) -> dict[int, list[dict[str, Any]]]:
    """By proposal, the text and spans of each example that is still in the study."""
    ids = {tweet for proposal in proposals for tweet, _ in proposal.examples}
    texts = dict(Tweet.objects.filter(pk__in=ids, erased=False).values_list("pk", "text"))
    return {
        proposal.pk: [{"text": texts[tweet], "spans": spans} for tweet, spans in proposal.examples if tweet in texts]
        for proposal in proposals
    }


def _delete(proposals: Sequence[Proposal]) -> None:
    Proposal.objects.filter(pk__in=[proposal.pk for proposal in proposals]).delete()
