"""What an alpha means, read against Krippendorff's thresholds by its interval."""

from collections.abc import Mapping
from typing import Any

from labeling.agreement.levels import MIN_SAMPLE

TENTATIVE, RELIABLE = 0.667, 0.8
SKEWED = 0.7


def verdict_on(level: Mapping[str, Any]) -> dict[str, str]:
    """A word for the level's alpha, and a plain sentence."""
    word, sentence = _verdict(level["alpha"], level["low"], level["high"], level["units"])
    return {"verdict": word, "sentence": level["reason"] or sentence + _about_skew(level)}


def _about_skew(level: Mapping[str, Any]) -> str:
    if level["alpha"] is None or level["alpha"] >= TENTATIVE or min(level["observed"], level["chance"]) < SKEWED:
        return ""
    return (
        f" Votes match {level['observed']:.0%} of the time, but one label is so common that {level['chance']:.0%}"
        " would match by chance. Alpha counts only agreement beyond that, so it rests on the few rare votes."
    )


def _verdict(alpha: float | None, low: float, high: float, units: int) -> tuple[str, str]:
    if alpha is None:
        return "undefined", ""
    if units < MIN_SAMPLE:
        return "too few", f"It takes {MIN_SAMPLE} units to read alpha against the thresholds."
    if low >= RELIABLE:
        return "reliable", "The whole interval is at or above 0.800, so these labels can be relied on."
    if low >= TENTATIVE:
        reach = "It may yet prove to reach 0.800." if high >= RELIABLE else "It falls short of 0.800."
        return "tentative", f"The whole interval is above 0.667, enough for tentative conclusions. {reach}"
    if high < TENTATIVE:
        return "low", "The whole interval is below 0.667, the least that supports even tentative conclusions."
    return "unclear", "The interval includes 0.667, so it takes more votes to tell whether agreement is good enough."
