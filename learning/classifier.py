"""The default learner."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, BinaryIO, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin

from learning import calibration, ridge
from learning.examples import Examples, as_examples
from learning.features import Features, Views
from learning.folds import Folds, assign_folds, prior_scores
from learning.recipe import Recipe
from learning.scheme import Polarities, vote_shares
from learning.tuning import choose_weights

# The most unlabelled rows that a fit looks at, and the most labelled ones that model selection does.
POOL_SIZE = 3000
TUNING_LABELS = 2000
# Self-training draws on this many unlabelled rows, until there are as many labels.
SELF_TRAINING_POOL = 600
CHUNK = 2000


class SentimentClassifier(ClassifierMixin, BaseEstimator):
    """A semi-supervised ridge model on embeddings, n-grams and lexicon cues, with calibrated probabilities.

    Pass the last fit's `recipe_` as `recipe`, and model selection is skipped while that recipe is current.
    After a fit, `held_out_` has probabilities for each row from a model that saw no label of its group.
    """

    def __init__(self, polarities: Polarities, language: str = "en", recipe: Recipe | None = None) -> None:
        self.polarities = polarities
        self.language = language
        self.recipe = recipe

    def fit(
        self,
        examples: Examples | Sequence[str],
        votes: ArrayLike,
        groups: ArrayLike | None = None,
    ) -> Self:
        """`votes` are as `vote_shares` takes them. Rows of one group, such as duplicates, stay in one fold."""
        examples, shares = as_examples(examples), vote_shares(votes, len(self.polarities))
        labelled, unlabelled = split_rows(shares)
        seen = examples[np.concatenate([labelled, unlabelled[:POOL_SIZE]])]
        self.features_ = Features(self.language).fit(seen)
        views = self.features_.views(seen)
        folds = assign_folds(labelled if groups is None else np.asarray(groups)[labelled])
        training = self._folds(views, shares[labelled], folds, len(labelled))
        self.recipe_ = self._current_recipe(training, views)
        fit = training.fit(self.recipe_.weights)
        self.coefficients_ = fit.coefficients
        self.calibration_ = calibration.fit_calibration(fit.held_out, shares[labelled])
        self.held_out_ = np.empty_like(shares)
        self.held_out_[labelled] = calibration.calibrated(fit.held_out, self.calibration_)
        self.held_out_[unlabelled[:POOL_SIZE]] = self.predict_proba(seen[len(labelled) :])
        self.held_out_[unlabelled[POOL_SIZE:]] = self.predict_proba(examples[unlabelled[POOL_SIZE:]])
        self.decision_ = calibration.fit_decision(self.held_out_, self.polarities)
        return self

    @property
    def classes_(self) -> np.ndarray:
        return np.arange(len(self.polarities))

    @property
    def uses_encoder_(self) -> bool:
        return self.features_.uses_encoder

    def predict_proba(self, examples: Examples | Sequence[str]) -> np.ndarray:
        examples = as_examples(examples)
        probabilities = np.empty((len(examples), len(self.polarities)))
        for start in range(0, len(examples), CHUNK):
            chunk = slice(start, start + CHUNK)
            probabilities[chunk] = self._probabilities(self.features_.views(examples[chunk]))
        return probabilities

    def rough_proba(self, vectors: np.ndarray) -> np.ndarray:
        """Probabilities from the vectors alone: many times quicker, and good enough for a shortlist."""
        chunks = (vectors[start : start + CHUNK] for start in range(0, len(vectors), CHUNK))
        return np.concatenate([self._probabilities(self.features_.vector_views(chunk)) for chunk in chunks])

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        """The labels that give the best F1. They favour rare labels more than the likeliest label does."""
        return calibration.decide(probabilities, self.decision_)

    def predict(self, examples: Examples | Sequence[str]) -> np.ndarray:
        return self.decide(self.predict_proba(examples))

    def save(self, file: Path | BinaryIO) -> None:
        """Write all that prediction needs, as plain arrays and JSON in an .npz file."""
        settings = {"polarities": list(self.polarities), "language": self.language, "recipe": asdict(self.recipe_)}
        arrays: dict[str, Any] = {f"statistics.{name}": array for name, array in self.features_.statistics.items()}
        arrays |= {f"coefficients.{name}": array for name, array in self.coefficients_.items()}
        np.savez(file, settings=json.dumps(settings), calibration=self.calibration_, decision=self.decision_, **arrays)

    @classmethod
    def load(cls, file: Path | BinaryIO) -> Self:
        with np.load(file, allow_pickle=False) as archive:
            arrays = dict(archive)
        settings = json.loads(str(arrays["settings"]))
        recipe = Recipe(**settings["recipe"])
        model = cls(settings["polarities"], settings["language"], recipe)
        model.recipe_, model.calibration_, model.decision_ = recipe, arrays["calibration"], arrays["decision"]
        model.features_ = Features(model.language, _section(arrays, "statistics."))
        model.coefficients_ = _section(arrays, "coefficients.")
        return model

    def _folds(self, views: Views, shares: np.ndarray, folds: np.ndarray, count: int) -> Folds:
        """Folds over the first `count` labelled rows."""
        rows = count + SELF_TRAINING_POOL * (len(shares) < SELF_TRAINING_POOL)
        return Folds(
            {name: view[:rows] for name, view in views.items()}, shares[:count], folds[:count], self.polarities
        )

    def _current_recipe(self, training: Folds, views: Views) -> Recipe:
        labels = len(training.shares)
        if self.recipe and self.recipe.is_current(labels, self.uses_encoder_):
            return self.recipe
        if labels > TUNING_LABELS:
            training = self._folds(views, training.shares, training.folds, TUNING_LABELS)
        weights, gains = choose_weights(training)
        return Recipe(weights, labels, gains)

    def _probabilities(self, views: Views) -> np.ndarray:
        scores = prior_scores(views, self.polarities, self.recipe_.weights) + ridge.scores(views, self.coefficients_)
        return calibration.calibrated(scores, self.calibration_)


def split_rows(shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The labelled and the unlabelled rows, shuffled so that the first of either are a random part."""
    rows = np.random.default_rng(0).permutation(len(shares))
    is_labelled = shares.sum(axis=1)[rows] > 0
    if not is_labelled.any():
        raise ValueError("There is no label to learn from.")
    return rows[is_labelled], rows[~is_labelled]


def _section(arrays: dict[str, np.ndarray], prefix: str) -> dict[str, np.ndarray]:
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}
