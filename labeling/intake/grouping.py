"""Keep one tweet of each duplicate group to be served."""

from django.db import connection
from django.db.models import BigIntegerField, Count, F, Min, Q
from django.db.models.functions import Cast

from labeling.models import Import, Study, Tweet
from labeling.models.bulk import CHUNK, among, chunks
from labeling.reading.duplicates import WORDING_BITS, complete, stem_of

_MAYBE_CUT = Q(text__contains="…") | Q(text__startswith="RT @", text__contains="...")


def join_cut_texts(source: Import) -> None:
    """Move tweets that the platform cut short into the group of their whole text."""
    tweets = source.study.tweets
    cut = tweets.filter(_MAYBE_CUT).values_list("group", "text")
    stems = {group: stem for group, text in cut.iterator(CHUNK) if (stem := stem_of(text))}
    if not stems:
        return
    opening = Cast(F("group").bitrightshift(WORDING_BITS), BigIntegerField())
    alike = tweets.alias(opening=opening).filter(opening__in=among({group >> WORDING_BITS for group in stems}))
    moves = complete(stems, alike.filter(is_copy=False).values_list("group", "text").iterator(CHUNK))
    involved = tweets.filter(group__in=among({*moves, *moves.values()})).values_list("pk", "group", "is_copy", "source")
    changes, served = [], set()
    # A tweet that was here before stays the one that is served; among new ones, the whole text is.
    for pk, group, was_copy, origin in sorted(involved, key=lambda t: (t[3] == source.pk, t[1] in moves, t[0])):
        whole = moves.get(group, group)
        is_copy = was_copy or (whole in served and origin == source.pk)
        if not is_copy:
            served.add(whole)
        if (whole, is_copy) != (group, was_copy):
            changes.append((whole, is_copy, pk))
    for chunk in chunks(changes):
        with source.study.locked(), connection.cursor() as cursor:
            cursor.executemany(f'UPDATE {Tweet._meta.db_table} SET "group" = %s, is_copy = %s WHERE id = %s', chunk)


def promote_copies(study: Study) -> None:
    """After tweets have gone, let a copy stand for each group that lost the one that was served."""
    groups = study.tweets.values("group").annotate(first=Min("pk"), served=Count("pk", filter=Q(is_copy=False)))
    for ids in chunks(list(groups.filter(served=0).values_list("first", flat=True))):
        Tweet.objects.filter(pk__in=among(ids)).update(is_copy=False)
