"""Propose entities from a sample of a study's tweets."""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.db.models import Q

from labeling.entities.ranking import Candidate, rank_candidates
from labeling.entities.spelling import bare_key
from labeling.entities.spotting import Mention, proper_nouns
from labeling.errors import Refusal
from labeling.jobs.kinds import Progress
from labeling.models import Entity, Proposal, Study, Tweet
from learning.hub import EncoderUnavailable
from learning.lexicon import is_english

SAMPLE = 5000
SAMPLE_RANGE = (100, 50_000)
MAX_PROPOSALS = 1000
EXAMPLES = 3


def discover_entities(study: Study, sample: int, use_model: bool, progress: Progress) -> dict[str, Any]:
    """Replace the open proposals. Where the model cannot run, they come from the text alone and `note` says why."""
    rows = Tweet.objects.included(study).filter(is_copy=False).order_by("position").values_list("pk", "text")[:sample]
    if not rows:
        raise Refusal("There are no tweets to look in. Import some first.")
    ids, texts = zip(*rows, strict=True)
    model, note = "", ""
    names = None
    if use_model:
        try:
            model, names = _recognised(study, texts, progress)
        except EncoderUnavailable as error:
            note = str(error)
    progress("Counting names")
    proposed = _store(study, rank_candidates(texts, names or proper_nouns(texts)), ids)
    return {"proposed": proposed, "tweets": len(texts), "model": model, "note": note}


def _recognised(study: Study, texts: Sequence[str], progress: Progress) -> tuple[str, list[list[Mention]]]:
    from learning.ner import DEFAULT_MODEL, Recogniser

    if not (settings.ENTITY_MODEL or is_english(study.language)):
        raise EncoderUnavailable("The default model reads only English. GOLDFINCH_ENTITY_MODEL can name another.")
    model = settings.ENTITY_MODEL or DEFAULT_MODEL
    recogniser = Recogniser(model, settings.MODEL_CACHE, lambda done, size: progress("Fetching the model", done, size))
    names: list[list[Mention]] = []
    progress("Reading tweets", 0, len(texts))
    for mentions in recogniser.mentions(texts):
        names.append(mentions)
        progress("Reading tweets", len(names), len(texts))
    return model, names


def _store(study: Study, candidates: list[Candidate], tweet_ids: Sequence[int]) -> int:
    listed = Entity.objects.listed(study).filter(Q(matched=True) | Q(excluded=True)).values_list("name", "aliases")
    rejected = study.proposals.filter(rejected=True).values_list("name", "aliases")
    known = {bare_key(spelling) for name, aliases in [*listed, *rejected] for spelling in (name, *aliases)}
    proposals = [
        Proposal(
            study=study,
            name=candidate.name,
            concept=candidate.concept,
            aliases=candidate.aliases,
            count=len(candidate.mentions),
            examples=[[tweet_ids[place], spans] for place, spans in list(candidate.mentions.items())[:EXAMPLES]],
        )
        for candidate in candidates
        if bare_key(candidate.name) not in known
    ][:MAX_PROPOSALS]
    with study.locked():
        study.proposals.filter(rejected=False).delete()
        return len(Proposal.objects.bulk_create(proposals))
