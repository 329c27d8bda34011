"""Seeded, made-up tweets. They have a Zipf vocabulary, a mood, entities and retweets, so every feature has work."""

import csv
import itertools
import random
import string
from collections.abc import Iterator
from pathlib import Path

MOODS = {"positive": "love", "negative": "hate", "neutral": "noted"}
LABELS = list(MOODS)
NAMES = [f"Brand{first}{second}" for first in "aeiouy" for second in "klmnprstvz"]
# The other names are left for discovery to find.
ENTITIES = NAMES[:50]


def tweets(count: int, seed: int = 0) -> Iterator[tuple[str, str]]:
    """Ids and texts of about 110 characters. One in five names an entity, and one in twenty is a retweet."""
    rng = random.Random(0)
    words = ["".join(rng.choices(string.ascii_lowercase, k=rng.randint(2, 9))) for _ in range(30_000)]
    frequencies = list(itertools.accumulate(1 / rank for rank in range(10, len(words) + 10)))
    rng, text = random.Random(seed), ""
    for number in range(count):
        if number % 20 == 19:
            text = f"RT @{rng.choice(words)}: {text}"
        else:
            chosen = rng.choices(words, cum_weights=frequencies, k=14)
            chosen[3] = MOODS[rng.choice(LABELS)]
            if rng.random() < 0.2:
                chosen[4] = rng.choice(NAMES)
            text = " ".join(chosen) + rng.choice([".", "!", " 🎉", f" #{chosen[0]}", f" https://t.co/{number:x}"])
        yield str(10**18 + seed * 10**9 + number), text


def mood_of(text: str) -> str:
    return next((label for label, word in MOODS.items() if f" {word} " in text), "neutral")


def write_tweets(path: Path, count: int, seed: int = 0, *, labelled: bool = False) -> Path:
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file)
        rows.writerow(["id", "text", "annotator", "label"] if labelled else ["id", "text"])
        rows.writerows((*row, "voter", mood_of(row[1])) if labelled else row for row in tweets(count, seed))
    return path


def write_entities(path: Path) -> Path:
    path.write_text("entity,concept\n" + "".join(f"{name},Company\n" for name in ENTITIES))
    return path
