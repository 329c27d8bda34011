"""Distant supervision (Go, Bhayani and Huang 2009), after da Silva, Coletta and Hruschka (2016, section 4.4.3)."""

from dataclasses import dataclass

import numpy as np

from learning.lexicon import polarities, vader
from learning.methods.base import UNLABELLED
from learning.methods.polar import NEGATIVE, NEUTRAL, POLARITIES, POSITIVE, PolarityClassifier
from learning.methods.survey_features import is_marker
from learning.methods.svm import SURVEY_COST, SurveySVM
from learning.text import normalise, tokenize


@dataclass(repr=False, eq=False)
class DistantSupervision(PolarityClassifier):
    """The SVM learns from emoticons, emoji and hashtags, which are hidden from it so that it must read the words."""

    cost: float = SURVEY_COST

    def _prepare(self, texts: list[str]) -> None:
        unmarked = NEUTRAL if 0 in self.polarities else UNLABELLED
        pairs = [take_markers(text, unmarked) for text in texts]
        self.model_ = SurveySVM(POLARITIES, self.random_state, self.cost)
        self.model_.fit([text for text, _ in pairs], [label for _, label in pairs])

    def _judge(self, texts: list[str]) -> np.ndarray:
        return self.model_.predict_proba(texts)


def take_markers(text: str, unmarked: int) -> tuple[str, int]:
    """The text without its polar markers, and the class that they give it. Markers that disagree give none."""
    kept, classes = [], set()
    for token in tokenize(text):
        word = normalise(token)
        if is_marker(word) and (score := polarities([word], vader())[0]):
            classes.add(POSITIVE if score > 0 else NEGATIVE)
        else:
            kept.append(token)
    return " ".join(kept), UNLABELLED if len(classes) > 1 else next(iter(classes), unmarked)
