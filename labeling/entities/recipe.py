"""Choose the tweets to label as STS-Gold did (Saif, Fernandez, He and Alani 2013, section 3.1)."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

# The most that each number of a recipe may be. The least is 0.
LIMITS = {
    "concepts": 100,
    "frequent": 100,
    "mid_frequent": 100,
    "per_entity": 100_000,
    "without_entities": 1_000_000,
    "seed": 2**31 - 1,
}


@dataclass(frozen=True)
class Recipe:
    concepts: int = 7
    frequent: int = 2
    mid_frequent: int = 2
    per_entity: int = 100
    without_entities: int = 200
    seed: int = 0


@dataclass
class Stratum:
    """One entity, the tweets that mention it, and those of them that are drawn."""

    name: str
    concept: str
    tweets: list[int]
    band: str = ""
    drawn: list[int] = field(default_factory=list)


def choose_entities(recipe: Recipe, entities: Sequence[Stratum]) -> list[Stratum]:
    """The frequent and mid-frequent entities of the concepts with the most mentions."""
    by_concept: dict[str, list[Stratum]] = defaultdict(list)
    for entity in sorted(entities, key=lambda entity: (-len(entity.tweets), entity.name)):
        by_concept[entity.concept.casefold()].append(entity)
    concepts = sorted(by_concept.values(), key=lambda ranked: -sum(len(entity.tweets) for entity in ranked))
    chosen = []
    for ranked in concepts[: recipe.concepts]:
        bands = {"frequent": ranked[: recipe.frequent], "mid-frequent": _middle(recipe, ranked[recipe.frequent :])}
        for band, members in bands.items():
            chosen += [Stratum(entity.name, entity.concept, entity.tweets, band) for entity in members]
    return chosen


def _middle(recipe: Recipe, ranked: list[Stratum]) -> list[Stratum]:
    # The median of all entities is mentioned once or twice, so only those that can fill their quota are ranked.
    large_enough = sum(len(entity.tweets) >= recipe.per_entity for entity in ranked)
    first = max(0, (large_enough - recipe.mid_frequent) // 2)
    return ranked[first : first + recipe.mid_frequent]


def draw_tweets(recipe: Recipe, chosen: Sequence[Stratum], without_entities: Sequence[int]) -> list[int]:
    """Fill in each stratum's `drawn`, and return the tweets drawn from those without an entity.

    No tweet is drawn twice. The rarest entity draws first, so that a common one does not take its tweets.
    """
    generator = random.Random(recipe.seed)
    taken: set[int] = set()
    for stratum in sorted(chosen, key=lambda stratum: len(stratum.tweets)):
        free = sorted(set(stratum.tweets) - taken)
        stratum.drawn = generator.sample(free, min(recipe.per_entity, len(free)))
        taken.update(stratum.drawn)
    return generator.sample(sorted(without_entities), min(recipe.without_entities, len(without_entities)))
