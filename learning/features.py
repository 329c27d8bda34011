"""The views of a text that the classifier weighs. Their statistics come from the pool, and need no labels."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import linalg, sparse

from learning.examples import Examples
from learning.surface import BUCKETS, LEXICON_TOTALS

# Dense or sparse matrices by name, each with a row for every text.
Views = dict[str, Any]

# The view through which a text takes after the labelled texts that are most like it.
NEIGHBOURS = "neighbours"
ANCHOR_SCORES = 2
POOL_LEXICON_PENALTY = 3
# Where a score's slope may change, in standard deviations.
BENDS = (-1.0, 0.0, 1.0)


@dataclass
class Features:
    language: str
    statistics: dict[str, np.ndarray] = field(default_factory=dict)

    def fit(self, pool: Examples) -> "Features":
        surface = pool.surface(self.language)
        self.statistics["cue_mean"] = surface.cues.mean(axis=0)
        self._fit_ngrams("words", surface.words)
        self._fit_ngrams("characters", surface.characters)
        if pool.vectors is not None:
            self._fit_vectors(pool.vectors.astype(np.float32), surface.cues[:, :LEXICON_TOTALS])
        return self

    def views(self, examples: Examples) -> Views:
        surface = examples.surface(self.language)
        views: Views = {
            "lexicon": surface.cues - self.statistics["cue_mean"],
            "words": self._ngrams("words", surface.words),
            "characters": self._ngrams("characters", surface.characters),
        }
        if self.uses_encoder:
            views |= self.vector_views(examples.vectors)
            views[NEIGHBOURS] = views["encoder"] / _nonzero(np.linalg.norm(views["encoder"], axis=1, keepdims=True))
        return views

    @property
    def uses_encoder(self) -> bool:
        return "vector_mean" in self.statistics

    def vector_views(self, vectors: np.ndarray | None) -> Views:
        if vectors is None or vectors.shape[1] != len(self.statistics["vector_mean"]):
            raise ValueError("This model needs vectors from the encoder that it was trained with.")
        scaled = self._scaled(vectors)
        embeddings = scaled[:, :-ANCHOR_SCORES]
        return {
            "encoder": embeddings,
            "anchors": _bent(scaled[:, -ANCHOR_SCORES:]),
            "pool_lexicon": _bent(embeddings @ self.statistics["pool_lexicon"]),
        }

    def _scaled(self, vectors: np.ndarray) -> np.ndarray:
        scaled = vectors.astype(np.float32)
        scaled -= self.statistics["vector_mean"]
        scaled /= self.statistics["vector_scale"]
        return scaled

    def _fit_vectors(self, vectors: np.ndarray, lexicon_totals: np.ndarray) -> None:
        # An embedding gets a mean length of 1, and each anchor score a variance of 1.
        scale = vectors.std(axis=0)
        scale[:-ANCHOR_SCORES] = np.linalg.norm(scale[:-ANCHOR_SCORES])
        self.statistics |= {"vector_mean": vectors.mean(axis=0), "vector_scale": _nonzero(scale)}
        # Regressing the lexicon on the embeddings carries its knowledge to texts that have none of its words.
        embeddings = self._scaled(vectors)[:, :-ANCHOR_SCORES]
        gram = embeddings.T @ embeddings + POOL_LEXICON_PENALTY * np.eye(embeddings.shape[1], dtype=np.float32)
        axes = linalg.cho_solve(linalg.cho_factor(gram), embeddings.T @ (lexicon_totals - lexicon_totals.mean(axis=0)))
        self.statistics["pool_lexicon"] = axes / _nonzero((embeddings @ axes).std(axis=0))

    def _fit_ngrams(self, name: str, indicators: sparse.csr_array) -> None:
        frequency = np.bincount(indicators.indices, minlength=BUCKETS)
        columns = np.flatnonzero(frequency >= min(2, indicators.shape[0] / 100))
        self.statistics[f"{name}_columns"] = columns.astype(np.int32)
        self.statistics[f"{name}_idf"] = (1 + np.log(indicators.shape[0] / frequency[columns])).astype(np.float32)

    def _ngrams(self, name: str, indicators: sparse.csr_array) -> sparse.csr_array:
        weights = indicators[:, self.statistics[f"{name}_columns"]]
        weights.data = self.statistics[f"{name}_idf"][weights.indices]
        counts = np.diff(weights.indptr)
        squares = np.bincount(np.repeat(np.arange(len(counts)), counts), weights.data**2, len(counts))
        weights.data /= np.repeat(np.sqrt(squares), counts)
        return weights


def leaning(views: Views) -> np.ndarray:
    """How positive each text seems before any label is seen, in about standard deviations."""
    opinions = [views[name][:, 0] for name in ("anchors", "pool_lexicon") if name in views]
    if "lexicon" in views:
        opinions.append(2 * views["lexicon"][:, 0])
    return np.mean(opinions, axis=0)


def _bent(scores: np.ndarray) -> np.ndarray:
    """The scores, and curves of them: a linear model can then put neutral between negative and positive."""
    return np.hstack([scores, *(np.exp(-((scores - bend) ** 2) / 2) - 0.5 for bend in BENDS)])


def _nonzero(scale: np.ndarray) -> np.ndarray:
    return np.where(scale > 1e-6, scale, 1)
