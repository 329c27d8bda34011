"""Character n-gram polarity (Psomakelis et al. 2014, section 4)."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from learning.methods.characters import character_ngrams
from learning.methods.profiles import ProfileClassifier

COLUMNS = 2**18


@dataclass(repr=False, eq=False)
class CharNgrams(ProfileClassifier):
    """An n-gram counts only for the class in which it is most frequent, and a text takes the mean of its n-grams.

    The paper adds the positive mean and subtracts the negative one. Kept apart, they serve any label scheme.
    """

    sizes: tuple[int, ...] = (3, 4, 5)

    def _count(self, texts: list[str]) -> sparse.csr_array:
        return sparse.hstack([character_ngrams(texts, size, COLUMNS) for size in self.sizes], format="csr")

    def _profiles(self, rows: sparse.csr_array, y: np.ndarray) -> sparse.csr_array:
        means = self._class_means(rows, y)
        seen = np.unique(means.indices)
        frequencies = means[:, seen].toarray()
        # By raw frequency, "the" would outweigh every n-gram that tells the classes apart.
        lead = (frequencies.max(axis=0) - frequencies.mean(axis=0)) / (frequencies.sum(axis=0) + 10 / len(y))
        return sparse.csr_array((lead, (frequencies.argmax(axis=0), seen)), shape=means.shape)

    def _compare(self, rows: sparse.csr_array, profiles: sparse.csr_array) -> np.ndarray:
        blocks = [slice(start, start + COLUMNS) for start in range(0, rows.shape[1], COLUMNS)]
        totals = np.hstack([(rows[:, block] @ profiles[:, block].T).toarray() for block in blocks])
        return totals / np.maximum(rows.sum(axis=1), 1)[:, None]
