"""What the model page says of one level's model. Nothing here is an opinion on a single question."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from labeling.models import Label
from labeling.training.fitting import Fitted
from labeling.training.levels import polarities_of
from learning.classifier import SentimentClassifier
from learning.curve import WORTHWHILE_GAIN, gain_from_doubling, learning_curve
from learning.evaluation import calibration_error, mean_f1, score
from learning.scheme import Polarities, scored_labels

Json = dict[str, Any]

# While the F1's interval is wider than this, a flat curve is no reason to stop labelling.
NOISY_INTERVAL = 0.1
# Each point of the curve costs a fit, so past this many labels the run's own score is the only further point.
CURVE_LABELS = 3000


def describe(fitted: Fitted, labels: Sequence[Label]) -> tuple[Json, Json]:
    """The scores that every run keeps, and the fuller figures."""
    labelled, polarities = fitted.material.labelled, polarities_of(labels)
    votes, held_out = labelled.votes[labelled.scored], fitted.labelled_held_out[labelled.scored]
    scores = score(votes, fitted.model.decide(held_out), polarities)
    predicted = np.sum(scores.confusion, axis=0)
    basis = "sample" if labelled.is_representative else "all"
    f1_of = [number for number in scored_labels(polarities) if scores.support[number] or predicted[number]]
    # With one label, guessing it every time would score 100.
    has_f1 = np.count_nonzero(scores.support) > 1 and any(scores.support[number] for number in f1_of)
    headline = {
        "labelled": len(labelled),
        "basis": basis,
        "uses_encoder": fitted.material.encoder is not None,
        "questions": scores.questions,
        "accuracy": scores.accuracy,
        **{name: getattr(scores, name) if has_f1 else None for name in ("f1", "low", "high")},
    }
    examples = np.count_nonzero(labelled.votes, axis=0).tolist()
    columns = ("label", "examples", "support", "precision", "recall", "f1", "predicted_as")
    precision = [value if count else None for value, count in zip(scores.precision, predicted, strict=True)]
    by_label = (examples, scores.support, precision, scores.recall, scores.label_f1, scores.confusion)
    figures = {
        "f1_of": [labels[number].name for number in f1_of],
        "labels": [dict(zip(columns, row, strict=True)) for row in zip(map(str, labels), *by_label, strict=True)],
        "calibration_error": calibration_error(votes, held_out),
        "annotator_f1": _annotator_f1(labelled.cast[labelled.scored], polarities),
        "ranked": len(fitted.material.unlabelled),
    }
    return headline, figures


def describe_learning(fitted: Fitted, scores: Json, previous: Json | None) -> Json:
    """What was kept, the curve and the advice. `previous` has them if model selection did not run again."""
    model, labelled = fitted.model, fitted.material.labelled
    if not isinstance(model, SentimentClassifier):
        return {"steps": [], "curve": [], "gain_from_doubling": None, "labels_still_pay": None}
    curve = [(point["labels"], point["f1"]) for point in previous["curve"]] if previous else []
    if scores["f1"] is None:
        curve = []
    # A curve that ends outside the score's interval was drawn on labels that have since changed.
    elif not (curve and scores["low"] <= curve[-1][1] <= scores["high"]):
        rows = np.sort(np.random.default_rng(0).permutation(len(labelled))[:CURVE_LABELS])
        part = (fitted.examples[rows], labelled.votes[rows], labelled.groups[rows], labelled.scored[rows])
        curve = list(learning_curve(model, *part))
        if len(rows) < len(labelled):
            curve.append((len(labelled), scores["f1"]))
    gain = gain_from_doubling(curve)
    if gain is not None and gain < WORTHWHILE_GAIN and scores["high"] - scores["low"] > NOISY_INTERVAL:
        gain = None
    return {
        "steps": [asdict(step) for step in model.recipe_.steps()],
        "curve": [{"labels": size, "f1": f1} for size, f1 in curve],
        "gain_from_doubling": gain,
        "labels_still_pay": None if gain is None else gain >= WORTHWHILE_GAIN,
    }


def _annotator_f1(cast: np.ndarray, polarities: Polarities) -> float | None:
    """One annotator's vote, scored as the model's label is, against the shares of the other votes."""
    counts = cast[cast.sum(axis=1) > 1]
    voters = counts.sum(axis=1, keepdims=True)
    weighted = counts / (voters * (voters - 1))
    return float(mean_f1(weighted.T @ counts - np.diag(weighted.sum(axis=0)), polarities)) if len(counts) else None
