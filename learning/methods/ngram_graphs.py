"""N-gram graphs (Psomakelis et al. 2014, section 4), with the similarities of Aisopos et al. (2012)."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import FeatureHasher

from learning.methods.profiles import ProfileClassifier

EDGE_COLUMNS = 2**22


@dataclass(repr=False, eq=False)
class NgramGraphs(ProfileClassifier):
    """A graph is a sparse row of edge weights. An edge joins n-grams that start at most `size` characters apart."""

    size: int = 4
    pruning: float = 0.001

    def _count(self, texts: list[str]) -> sparse.csr_array:
        hasher = FeatureHasher(EDGE_COLUMNS, input_type="string", alternate_sign=False, dtype=np.float32)
        return sparse.csr_array(hasher.transform(edges(text, self.size) for text in texts))

    def _profiles(self, rows: sparse.csr_array, y: np.ndarray) -> sparse.csr_array:
        merged = self._class_means(rows, y)
        # The bar is set by the whole class, or an inner fold could keep all the rare edges that the final graph drops.
        bars = self.pruning * self.class_counts_ / np.bincount(y, minlength=len(self.classes_)).clip(1)
        merged.data[merged.data < np.repeat(bars, np.diff(merged.indptr))] = 0
        merged.eliminate_zeros()
        return merged

    def _compare(self, rows: sparse.csr_array, profiles: sparse.csr_array) -> np.ndarray:
        return np.hstack([similarities(rows, profiles[[label]].toarray()[0]) for label in self.classes_])


def edges(text: str, size: int) -> list[str]:
    grams = [text[start : start + size] for start in range(len(text) - size + 1)]
    return [first + second for gap in range(1, size + 1) for first, second in zip(grams, grams[gap:], strict=False)]


def similarities(graphs: sparse.csr_array, merged: np.ndarray) -> np.ndarray:
    """Each graph's containment, value and normalised value similarity to a merged graph."""
    theirs = merged[graphs.indices]
    ratios = np.minimum(graphs.data, theirs) / np.maximum(graphs.data, theirs)
    agreement = sparse.csr_array((ratios, graphs.indices, graphs.indptr), shape=graphs.shape)
    common, value = agreement.sign().sum(axis=1), agreement.sum(axis=1)
    sizes, merged_size = np.diff(graphs.indptr).clip(1), int(np.count_nonzero(merged)) or 1
    smaller, larger = np.minimum(sizes, merged_size), np.maximum(sizes, merged_size)
    return np.column_stack([common / smaller, value / larger, value / smaller])
