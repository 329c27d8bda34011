"""One of the papers' methods, with what a run needs of a learner."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from sklearn.base import clone

from labeling.errors import Refusal
from learning.examples import Examples, as_examples
from learning.folds import assign_folds
from learning.methods import METHODS, MethodUnavailable
from learning.methods.base import TextClassifier
from learning.scheme import Polarities

# Fewer than the default learner's, because each costs a whole fit.
FOLDS = 5


def build_method(name: str, polarities: Polarities, language: str) -> TextClassifier:
    if name not in METHODS:
        raise Refusal(f'There is no method "{name}". There are: default, {", ".join(METHODS)}.')
    try:
        return METHODS[name].build(polarities, language)
    except MethodUnavailable as error:
        raise Refusal(str(error)) from None


class PaperLearner:
    def __init__(self, name: str, polarities: Polarities, language: str) -> None:
        self.method = build_method(name, polarities, language)

    def fit(self, texts: Sequence[str], votes: np.ndarray) -> Self:
        self.method.fit(texts, votes)
        return self

    def held_out(self, texts: Sequence[str], votes: np.ndarray, groups: np.ndarray) -> np.ndarray:
        """After `fit`: probabilities for every row, from a model that saw no label of its group."""
        probabilities = self.predict_proba(texts)
        labelled = votes.any(axis=1)
        folds = np.full(len(votes), -1)
        folds[labelled] = assign_folds(groups[labelled]) % FOLDS
        for fold in np.unique(folds[labelled]):
            seen, unseen = np.flatnonzero(folds != fold).tolist(), np.flatnonzero(folds == fold).tolist()
            if seen:
                model = clone(self.method).fit([texts[row] for row in seen], votes[seen])
                probabilities[unseen] = model.predict_proba([texts[row] for row in unseen])
            else:
                probabilities[unseen] = 1 / votes.shape[1]
        return probabilities

    def predict_proba(self, examples: Examples | Sequence[str]) -> np.ndarray:
        return self.method.predict_proba(as_examples(examples).texts)

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        return probabilities.argmax(axis=1)
