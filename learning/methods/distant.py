"""Distant supervision (Go, Bhayani and Huang 2009), after da Silva, Coletta and Hruschka (2016, section 4.4.3)."""

import numpy as np

from learning.lexicon import polarities, vader
from learning.methods.polar import NEGATIVE, NEUTRAL, POLARITIES, POSITIVE, PolarityClassifier
from learning.methods.survey_features import is_marker
from learning.methods.svm import SurveySVM
from learning.scheme import UNLABELLED
from learning.text import normalise, tokenize


class DistantSupervision(PolarityClassifier):
    """The SVM learns from emoticons, emoji and hashtags, which are hidden from it so that it must read the words."""

    def _prepare(self, texts: list[str]) -> None:
        pairs = [take_markers(text) for text in texts]
        y = np.array([label for _, label in pairs], dtype=int)
        # Most texts have no marker. All of them as neutral, as in the survey, would teach that everything is neutral.
        unmarked = np.random.default_rng(self.random_state).permutation(np.flatnonzero(y == NEUTRAL))
        kept = np.isin(y, [NEGATIVE, POSITIVE]).sum() // 2 if 0 in self.polarities else 0
        y[unmarked[kept:]] = UNLABELLED
        self.model_ = SurveySVM(POLARITIES, self.random_state).fit([text for text, _ in pairs], y)

    def _judge(self, texts: list[str]) -> np.ndarray:
        return self.model_.predict_proba(texts)


def take_markers(text: str) -> tuple[str, int]:
    """The text without its polar markers, and the class that they give it. Markers that disagree give none."""
    kept, classes = [], set()
    for token in tokenize(text):
        word = normalise(token)
        if is_marker(word) and (score := polarities([word], vader())[0]):
            classes.add(POSITIVE if score > 0 else NEGATIVE)
        else:
            kept.append(token)
    return " ".join(kept), UNLABELLED if len(classes) > 1 else next(iter(classes), NEUTRAL)
