"""The base of the methods that judge polarity without labels, and then name it in the study's scheme."""

import numpy as np

from learning.methods.base import TextClassifier, labelled_only, shares

POLARITIES = (-1, 0, 1)
NEGATIVE, NEUTRAL, POSITIVE = range(3)


class PolarityClassifier(TextClassifier):
    """Each polarity goes to the scheme's most used label that carries it.

    A scheme that lacks a negative or a positive label is matched to the polarities through its labelled texts.
    """

    needs_labels = False

    def _fit(self, texts: list[str], y: np.ndarray) -> None:
        self._prepare(texts)
        if {-1, 1} <= set(self.polarities):
            self.naming_ = self._naming_by_scheme()
        else:
            self.naming_ = self._naming_by_examples(*labelled_only(texts, y))

    def _naming_by_scheme(self) -> np.ndarray:
        naming = np.zeros((len(POLARITIES), len(self.classes_)))
        for row, polarity in enumerate(POLARITIES):
            if labels := [label for label in self.classes_ if self.polarities[label] == polarity]:
                naming[row, max(labels, key=self.class_counts_.__getitem__)] = 1
        return naming

    def _naming_by_examples(self, texts: list[str], y: np.ndarray) -> np.ndarray:
        together = np.zeros((len(POLARITIES), len(self.classes_)))
        if texts:
            together = self._judge(texts).T @ np.eye(len(self.classes_))[y]
        return shares(together / np.maximum(self.class_counts_, 1))

    def _support(self, texts: list[str]) -> np.ndarray:
        return self._judge(texts) @ self.naming_

    def _prepare(self, texts: list[str]) -> None:
        """Learn whatever the method takes from texts alone."""

    def _judge(self, texts: list[str]) -> np.ndarray:
        """Each text's probability of being negative, neutral and positive."""
        raise NotImplementedError
