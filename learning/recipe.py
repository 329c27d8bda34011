"""What the default learner is made of, and the record of what cross-validation kept."""

from dataclasses import dataclass, field

# Model selection runs again when the number of labels has changed by this factor.
GROWTH = 1.25

# The steps that have to earn their place.
STEPS = {
    "polarity_prior": "Starts from the belief that texts which sound positive or negative get those labels.",
    "lexicon": "Counts words and emoji from a sentiment lexicon, and marks of style.",
    "anchors": "Compares each text with built-in positive, negative and neutral sentences.",
    "pool_lexicon": "Learns from the unlabelled tweets how the lexicon's polarity shows in the encoder's vectors.",
    "self_training": "Learns from its own surest predictions on unlabelled tweets.",
}


@dataclass(frozen=True)
class Step:
    name: str
    description: str
    kept: bool
    # By how much it lowers the held-out log loss; None where it was not tested.
    gain: float | None


@dataclass(frozen=True)
class Recipe:
    """The weight of each view and step (0 if dropped), as chosen when the study had `labels` labels."""

    weights: dict[str, float]
    labels: int
    gains: dict[str, float] = field(default_factory=dict)

    def is_current(self, labels: int, uses_encoder: bool) -> bool:
        return uses_encoder == ("encoder" in self.weights) and self.labels / GROWTH < labels < self.labels * GROWTH

    def steps(self) -> list[Step]:
        return [
            Step(name, description, self.weights[name] > 0, self.gains.get(name))
            for name, description in STEPS.items()
            if name in self.weights
        ]
