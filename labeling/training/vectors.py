"""A study's stored vectors. Each chunk is one NumPy file in Django's storage, written once."""

import io
import uuid
from collections.abc import Iterable

import numpy as np
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import QuerySet

from labeling.jobs.kinds import Progress
from labeling.models import Chunk, Study, bulk
from labeling.training.levels import Level
from labeling.training.passages import embed, examples_from, read_passages
from learning.encoder import Encoder
from learning.examples import Examples

# A few seconds of work, which is as long as a run waits for a worker that is embedding.
CHUNK_SIZE = 128
KEY = np.dtype("<i8")


class Vectors:
    """Those of one level, from one encoder."""

    def __init__(self, study: Study, level: Level, encoder: Encoder) -> None:
        self.study, self.level, self.encoder = study, level, encoder
        self.chunks = study.chunks.filter(level=level, encoder_key=encoder.key)

    def has(self, keys: np.ndarray) -> np.ndarray:
        return np.isin(keys, _keys_in(self.chunks.exclude(file="")))

    def unplanned(self, keys: np.ndarray) -> np.ndarray:
        return _distinct(keys[~np.isin(keys, _keys_in(self.chunks))])

    def plan(self, keys: np.ndarray, *, urgent: bool) -> None:
        """Leave chunks for the workers, who take the urgent ones first and otherwise keep to this order."""
        for parts in bulk.chunks(_parts(self.unplanned(keys)), 500):
            Chunk.objects.bulk_create(self._chunk(part, urgent) for part in parts)

    def add(self, keys: np.ndarray, progress: Progress) -> None:
        """Embed here and now those that have no vector."""
        missing = _distinct(keys[~self.has(keys)])
        for number, part in enumerate(_parts(missing)):
            progress(f"Embedding {self.level}s", number * CHUNK_SIZE, len(missing))
            # A worker may have got there meanwhile.
            if len(part := part[~self.has(part)]):
                self._embed(self._chunk(part, urgent=False), part)

    def fill(self, chunk: Chunk) -> None:
        """Embed a planned chunk, less the rows that were embedded, excluded or erased since."""
        planned = keys_of(chunk.keys)
        wanted = self.level.rows(self.study).filter(pk__in=planned[~self.has(planned)].tolist())
        keys = np.fromiter(wanted.values_list("pk", flat=True), KEY)
        if len(keys):
            self._embed(chunk, keys)
        else:
            chunk.delete()

    def read(self, keys: np.ndarray) -> np.ndarray:
        """The vectors of distinct keys that all have one, in their order."""
        order = np.argsort(keys)
        ascending = keys[order]
        vectors, found = np.empty((0, 0), np.float16), np.zeros(len(keys), bool)
        for packed, file in self.chunks.exclude(file="").values_list("keys", "file"):
            stored = keys_of(packed)
            places = np.minimum(np.searchsorted(ascending, stored), len(keys) - 1)
            if (wanted := ascending[places] == stored).any():
                part = _load(file)
                if not vectors.size:
                    vectors = np.empty((len(keys), part.shape[1]), part.dtype)
                rows = order[places[wanted]]
                vectors[rows], found[rows] = part[wanted], True
        if not found.all():
            raise LookupError(f"{np.count_nonzero(~found)} {self.level}s have no stored vector.")
        return vectors

    def _chunk(self, keys: np.ndarray, urgent: bool) -> Chunk:
        packed = keys.astype(KEY).tobytes()
        return Chunk(study=self.study, level=self.level, encoder_key=self.encoder.key, keys=packed, urgent=urgent)

    def _embed(self, chunk: Chunk, keys: np.ndarray) -> None:
        store_chunk(chunk, keys, embed(self.level, read_passages(self.level, keys), self.encoder))


def read_examples(
    study: Study, level: Level, keys: np.ndarray, encoder: Encoder | None, progress: Progress
) -> Examples:
    """A learner's input for distinct rows. With an encoder, any that has no vector yet gets one."""
    vectors = None
    if encoder and len(keys):
        stored = Vectors(study, level, encoder)
        stored.add(keys, progress)
        vectors = stored.read(keys)
    return examples_from(level, read_passages(level, keys), vectors)


def store_chunk(chunk: Chunk, keys: np.ndarray, vectors: np.ndarray) -> None:
    """The row names the file only once that is whole, so a worker may die at any point."""
    content = io.BytesIO()
    np.save(content, vectors, allow_pickle=False)
    name = f"vectors/{chunk.study_id}/{uuid.uuid4().hex}.npy"
    chunk.file = default_storage.save(name, ContentFile(content.getvalue()))
    chunk.keys, chunk.job = keys.astype(KEY).tobytes(), None
    chunk.save()


def drop_other_encoders(study: Study, encoder: Encoder) -> None:
    stale = study.chunks.exclude(encoder_key=encoder.key)
    files = list(stale.exclude(file="").values_list("file", flat=True))
    stale.delete()
    for file in files:
        default_storage.delete(file)


def drop_erased(study: Study) -> None:
    """A vector tells much about its text, so it goes when the text does."""
    tweets = list(study.tweets.filter(erased=True).values_list("pk", flat=True))
    if not tweets:
        return
    targets = study.questions.filter(entity__isnull=False, tweet__erased=True).values_list("pk", flat=True)
    erased = {Level.TWEET: set(tweets), Level.TARGET: set(targets)}
    for chunk in study.chunks.exclude(file=""):
        keys, old_file = keys_of(chunk.keys), chunk.file
        if gone := erased[Level(chunk.level)].intersection(keys.tolist()):
            kept = ~np.isin(keys, list(gone))
            store_chunk(chunk, keys[kept], _load(old_file)[kept])
            default_storage.delete(old_file)


def keys_of(packed: bytes | memoryview) -> np.ndarray:
    return np.frombuffer(packed, KEY)


def _keys_in(chunks: QuerySet[Chunk]) -> np.ndarray:
    return keys_of(b"".join(chunks.values_list("keys", flat=True)))


def _load(file: str) -> np.ndarray:
    with default_storage.open(file) as stored:
        return np.load(io.BytesIO(stored.read()), allow_pickle=False)


def _distinct(keys: np.ndarray) -> np.ndarray:
    return keys[np.sort(np.unique(keys, return_index=True)[1])]


def _parts(keys: np.ndarray) -> Iterable[np.ndarray]:
    return (keys[start : start + CHUNK_SIZE] for start in range(0, len(keys), CHUNK_SIZE))
