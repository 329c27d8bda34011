"""A comparison as the page, the API and the command give it."""

from typing import Any

from labeling.compare.learners import NAMES
from labeling.models import Comparison


def report(comparison: Comparison) -> dict[str, Any]:
    """Methods come best first. Each has its scores at the largest share, and at every share in `curve`."""
    scored = [(name, comparison.results[name]) for name in NAMES if name in comparison.results]
    curves = {name: [_named(comparison, result) for result in results] for name, results in scored}
    methods = [{"name": name, **curve[-1], "curve": curve} for name, curve in curves.items()]
    plain = ("id", "shares", "tests", "labelled", "scored", "basis", "withheld", "used_encoder", "pending")
    return {
        "methods": sorted(methods, key=lambda method: -method["f1"]),
        "unavailable": [{"name": n, "reason": comparison.obstacles[n]} for n in NAMES if n in comparison.obstacles],
        "created_at": comparison.created_at.isoformat(),
        **{field: getattr(comparison, field) for field in plain},
    }


def _named(comparison: Comparison, result: dict[str, Any]) -> dict[str, Any]:
    by_label = zip(comparison.labels, result["label_f1"], strict=True)
    return result | {"label_f1": {label: f1 for label, f1 in by_label if f1 is not None}}


def share_name(share: float) -> str:
    return f"{100 * share:g}%"
