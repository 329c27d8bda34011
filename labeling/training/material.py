"""What one level's model can learn from right now, without waiting for the encoder."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from labeling.models import Label, Study
from labeling.training.labelled import Labelled, read_labelled
from labeling.training.levels import Level
from labeling.training.pool import MAX_POOL, WORKING_SET, before_any_gap, first_part, read_pool
from labeling.training.vectors import CHUNK_SIZE, Vectors
from learning.classifier import POOL_SIZE
from learning.encoder import Encoder
from learning.methods import DEFAULT

# The unlabelled rows that a fit predicts, for the label shares. Targets are many, because entities divide them.
PREDICTED = {Level.TWEET: POOL_SIZE, Level.TARGET: MAX_POOL[Level.TARGET]}


@dataclass(frozen=True)
class Material:
    labelled: Labelled
    pool: np.ndarray
    # None if the run reads only the texts.
    encoder: Encoder | None
    # Whether some of the study's rows are not yet planned for embedding.
    needs_planning: bool

    @property
    def level(self) -> Level:
        return self.labelled.level

    @property
    def predicted(self) -> np.ndarray:
        return first_part(self.pool, self.labelled.keys, PREDICTED[self.level])

    @property
    def unlabelled(self) -> np.ndarray:
        return self.pool[~np.isin(self.pool["key"], self.labelled.keys)]


def uses_default_learner(study: Study, level: Level) -> bool:
    """The papers' methods know nothing of targets."""
    return level == Level.TARGET or study.learner == DEFAULT


def labelled_levels(study: Study, labels: Sequence[Label]) -> list[Labelled]:
    return [labelled for level in Level if len(labelled := read_labelled(study, level, labels))]


def urgent_keys(labelled: Labelled, pool: np.ndarray) -> np.ndarray:
    """The labelled rows and the working set."""
    return np.concatenate([labelled.keys, first_part(pool, labelled.keys, WORKING_SET)["key"]])


def gather(study: Study, labelled: Labelled, encoder: Encoder | None) -> Material:
    level = labelled.level
    pool = read_pool(study, level, MAX_POOL[level])
    needs_planning = uses_default_learner(study, level)
    if encoder and needs_planning:
        vectors = Vectors(study, level, encoder)
        needs_planning = len(vectors.unplanned(np.concatenate([labelled.keys, pool["key"]]))) > 0
        embedded = before_any_gap(pool, vectors.has(pool["key"]) | np.isin(pool["key"], labelled.keys))
        to_embed_now = np.count_nonzero(~vectors.has(labelled.keys))
        if to_embed_now <= CHUNK_SIZE and 2 * len(embedded) >= min(len(pool), WORKING_SET):
            return Material(labelled, embedded, encoder, needs_planning)
    return Material(labelled, first_part(pool, labelled.keys, PREDICTED[level]), None, needs_planning)
