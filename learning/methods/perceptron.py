"""Perceptrons on the character n-grams of a stream of tweets."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.special import softmax

from learning.methods.base import TextClassifier, labelled_only
from learning.methods.characters import character_ngrams
from learning.methods.online import OnlinePerceptron
from learning.methods.profiles import plain
from learning.methods.ranking import FeatureRanker

COLUMNS = 2**16
RATES = (0.01, 0.03, 0.1, 1.0)
WINDOW = 250


class GramStream:
    """The perceptron for one n-gram size, and the features that it may use.

    After each window of texts the features are ranked again. Through the first there is a perceptron for each rate.
    """

    def __init__(self, n_classes: int, rates: Sequence[float], voters: int, features: int) -> None:
        self.candidates = [OnlinePerceptron(n_classes, COLUMNS, rate, voters) for rate in rates]
        self.ranker = FeatureRanker(n_classes, COLUMNS)
        self.features = features
        self.chosen = np.ones(COLUMNS, dtype=bool)
        self.window: list[tuple[sparse.csr_array, np.ndarray]] = []

    @property
    def perceptron(self) -> OnlinePerceptron:
        return min(self.candidates, key=lambda candidate: candidate.mistakes)

    def learn(self, rows: sparse.csr_array, y: np.ndarray) -> None:
        for candidate in self.candidates:
            candidate.learn(self.select(rows), y)
        self.window.append((rows, y))

    def close_window(self) -> None:
        rows, y = zip(*self.window, strict=True)
        self.ranker.add(sparse.vstack(rows, format="csr"), np.concatenate(y))
        self.chosen = np.bincount(self.ranker.best(self.features), minlength=COLUMNS) > 0
        self.candidates, self.window = [self.perceptron], []

    def select(self, rows: sparse.csr_array) -> sparse.csr_array:
        selected = rows.copy()
        selected.data *= self.chosen[selected.indices]
        selected.eliminate_zeros()
        return selected


@dataclass(repr=False, eq=False)
class StreamPerceptron(TextClassifier):
    """Sees each text once, in bounded memory, with a perceptron for each of `sizes`; their majority decides.

    One rate and one voter make the plain perceptron. With several rates, the one that errs least at first is kept.
    """

    sizes: tuple[int, ...] = (3, 4, 5)
    rates: tuple[float, ...] = RATES
    voters: int = 20
    features: int = 10_000

    def partial_fit(self, texts: Sequence[str], y: ArrayLike) -> Self:
        """Go on learning from the next texts of the stream."""
        classes = self._check_classes(texts, y)
        if not hasattr(self, "streams_"):
            self.fit([], [])
        texts, classes = labelled_only(list(texts), classes)
        self.class_counts_ += np.bincount(classes, minlength=len(self.classes_))
        self.learned_ = np.count_nonzero(self.class_counts_) > 1
        self._learn(texts, classes)
        return self

    def fit(self, texts: Sequence[str], y: ArrayLike) -> Self:
        """Start a new stream with these texts. They are shuffled, since a file is often sorted by its labels."""
        classes = self._check_classes(texts, y)
        super().fit([], [])
        self.seen_ = 0
        self.streams_ = {
            size: GramStream(len(self.classes_), self.rates, self.voters, self.features) for size in self.sizes
        }
        order = np.random.default_rng(self.random_state).permutation(len(classes))
        return self.partial_fit([texts[row] for row in order], classes[order])

    def _learn(self, texts: list[str], y: np.ndarray) -> None:
        start = 0
        while start < len(y):
            batch = slice(start, start + WINDOW - self.seen_ % WINDOW)
            cleaned = list(map(plain, texts[batch]))
            self.seen_ += len(cleaned)
            for size, stream in self.streams_.items():
                stream.learn(character_ngrams(cleaned, size, COLUMNS), y[batch])
                if self.seen_ % WINDOW == 0:
                    stream.close_window()
            start = batch.stop

    def _support(self, texts: list[str]) -> np.ndarray:
        cleaned = list(map(plain, texts))
        support = np.zeros((len(texts), len(self.classes_)))
        for size, stream in self.streams_.items():
            rows = stream.select(character_ngrams(cleaned, size, COLUMNS))
            # Most votes are unanimous. The scores break ties, and tell the queue how close each text was.
            support += stream.perceptron.votes(rows) + softmax(stream.perceptron.scores(rows), axis=1) / len(self.sizes)
        return support * (self.class_counts_ > 0)


def predict_then_learn(model: StreamPerceptron, texts: Sequence[str], y: np.ndarray) -> np.ndarray:
    """The test-then-train protocol: each text's predicted class, from the texts before it alone."""
    model.fit([], [])
    predictions = []
    for text, label in zip(texts, y, strict=True):
        predictions.append(model.predict([text])[0])
        model.partial_fit([text], [label])
    return np.array(predictions)
