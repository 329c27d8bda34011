"""A frozen release keeps a text that is erased from the study, so its managers have to be told."""

from django.db.models import F, Min, Q

from labeling.gold.export import stored
from labeling.models import Decision, Tweet, Vote


def note_erasure(tweet: Tweet) -> list[int]:
    """Delete the stored exports, and return the numbers of the releases that still hold the tweet's text."""
    stored.discard(tweet.study)
    holds = Q(pk__in=[])
    for model, last in ((Vote, "last_vote__gte"), (Decision, "last_decision__gte")):
        if first := model._default_manager.filter(question__tweet=tweet).aggregate(first=Min("pk"))["first"]:
            holds |= Q(**{last: first})
    releases = tweet.study.releases.filter(holds, deleted=False, ids_only=False)
    releases.update(erased_texts=F("erased_texts") + 1)
    return list(releases.order_by("number").values_list("number", flat=True))
