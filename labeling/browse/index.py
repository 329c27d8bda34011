"""Narrow a search of a large study to the few tweets that could match. The database still decides which do."""

from collections import defaultdict
from functools import reduce

import numpy as np
from django.db.models import Exists, Max, Min, OuterRef, QuerySet

from labeling.browse.signatures import WIDTH, bits_of, slices_of
from labeling.jobs.kinds import Progress
from labeling.models import Import, SearchSlice, Study, Tweet

BLOCK = 2**15
# A row with this bit says that all of an import's blocks are there.
COMPLETE = WIDTH
# With more, the terms are so common that a plain scan soon fills a page.
MAX_CANDIDATES = 50_000
# More bits of a long term narrow nothing further.
BITS_PER_TERM = 16


def unindexed_imports(study: Study) -> QuerySet[Import]:
    return study.imports.finished().exclude(Exists(SearchSlice.objects.filter(source=OuterRef("pk"), bit=COMPLETE)))


def index_import(source: Import, progress: Progress) -> None:
    """Safe to repeat after an interruption."""
    keys = source.tweets.aggregate(first=Min("pk", default=1), last=Max("pk", default=0))
    for first in range(keys["first"], keys["last"] + 1, BLOCK):
        progress(f"Indexing {source.name}", first - keys["first"], keys["last"] - keys["first"])
        size = min(BLOCK, keys["last"] + 1 - first)
        # Another import's tweets in between do no harm, and leaving them in lets the keys alone find the rows.
        rows = list(Tweet.objects.filter(pk__gte=first, pk__lt=first + size).values_list("pk", "text", "author"))
        slices = slices_of([row[0] - first for row in rows], [text + author for _, text, author in rows], size)
        SearchSlice.objects.bulk_create(
            (SearchSlice(source=source, bit=bit, first=first, bits=bits.tobytes()) for bit, bits in enumerate(slices)),
            ignore_conflicts=True,
        )
    SearchSlice.objects.get_or_create(source=source, bit=COMPLETE, first=0)


def candidates(study: Study, terms: list[set[str]]) -> list[int] | None:
    """The keys of the indexed tweets that may hold a spelling of each term, or None if that narrows too little."""
    spelled = ([bits_of(spelling)[:BITS_PER_TERM] for spelling in term] for term in terms)
    wanted = [term for term in spelled if all(term)]
    if not wanted:
        return None
    blocks: dict[tuple[int, int], dict[int, np.ndarray]] = defaultdict(dict)
    needed = {bit for term in wanted for spelling in term for bit in spelling}
    slices = SearchSlice.objects.filter(source__in=study.imports.finished(), bit__in=needed)
    for source, first, bit, bits in slices.values_list("source", "first", "bit", "bits"):
        blocks[source, first][bit] = np.frombuffer(bits, np.uint8)
    found: list[int] = []
    for (_, first), block in blocks.items():
        with_each_term = (reduce(np.bitwise_or, (_with_all(block, bits) for bits in term)) for term in wanted)
        found += (first + np.flatnonzero(np.unpackbits(reduce(np.bitwise_and, with_each_term)))).tolist()
        if len(found) > MAX_CANDIDATES:
            return None
    return found


def _with_all(block: dict[int, np.ndarray], bits: list[int]) -> np.ndarray:
    return reduce(np.bitwise_and, (block[bit] for bit in bits))
