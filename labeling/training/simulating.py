"""Feed labelled files to the simulator."""

import hashlib
import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from django.conf import settings

from labeling.errors import Refusal
from labeling.gold.rules import most_frequent
from labeling.jobs.kinds import Progress
from labeling.reading.choices import Choices
from labeling.reading.duplicates import group_of
from labeling.reading.labels import NOT_THIS_ENTITY
from labeling.reading.tweets import read_tweets
from labeling.studies.scheme import polarity_of
from labeling.training.encoders import encoder_source, load_encoder
from labeling.training.levels import SIGNS, Level
from labeling.training.paper_learner import build_method
from labeling.training.passages import Passages, embed, examples_from
from labeling.training.predicting import BATCH, passage_of
from learning.encoder import Encoder
from learning.examples import Examples
from learning.hub import EncoderUnavailable
from learning.methods import DEFAULT
from learning.simulation import Point, simulate
from learning.targets import Target

FILES_REMEMBERED = 30


@dataclass(frozen=True)
class LabelledFile:
    level: Level
    passages: Passages
    labels: list[str]

    @cached_property
    def groups(self) -> list[int]:
        return [group_of(passage if isinstance(passage, str) else passage.text) for passage in self.passages]


def simulate_files(
    paths: Sequence[Path],
    choices: Choices,
    budgets: Sequence[int | None],
    seeds: int,
    language: str,
    method: str,
    progress: Progress,
    tell: Callable[[str], None],
) -> list[Point]:
    """The first file is the pool, and the others are test sets."""
    pool = _read(paths[0], choices, choices.labels or None, tell)
    names = sorted(set(pool.labels))
    if len(names) < 2:
        raise Refusal(f'{paths[0].name} has only the label "{names[0]}", so there is nothing to learn.')
    files = [pool, *(_read(path, choices, choices.labels or names, tell) for path in paths[1:])]
    names = sorted({label for file in files for label in file.labels})
    if len({file.level for file in files}) > 1:
        raise Refusal("Either the pool and every test file must label targets, or none of them.")
    polarities = [SIGNS.get(polarity_of(name)) for name in names]
    learner = None if method == DEFAULT else build_method(method, polarities, language)
    for path, file in zip(paths[1:], files[1:], strict=True):
        _check_apart(pool, file, path.name, tell)
    encoder = _encoder(language, progress) if learner is None else None
    (examples, labels), *tests = [
        (_examples(file, encoder, progress), np.array([names.index(label) for label in file.labels])) for file in files
    ]
    progress("Simulating", 0, seeds)
    return simulate(
        examples, labels, tests, polarities, budgets, seeds, language, learner, partial(progress, "Simulating")
    )


def _check_apart(pool: LabelledFile, test: LabelledFile, name: str, tell: Callable[[str], None]) -> None:
    """Published splits share a few tweets, and keep them so that their figures can be compared."""
    learned = set(pool.groups)
    shared = sum(group in learned for group in test.groups)
    count = f"{shared:,} of the {len(test.groups):,} test {test.level}s in {name} have a duplicate in the pool"
    if 2 * shared > len(test.groups):
        raise Refusal(f"{count}, so the score would mean nothing. Test on tweets that the pool does not hold.")
    if shared:
        tell(f"{count}. They are scored like the rest, which flatters the F1.")


def _read(path: Path, choices: Choices, scheme: list[str] | None, tell: Callable[[str], None]) -> LabelledFile:
    """A question with several votes gets the most frequent. One with a tie or no label is left out."""
    votes: dict[tuple[str, str | Target], Counter[str]] = {}
    for row in read_tweets(path, choices, scheme, tell):
        given = [row.label] if row.label else [label for _, label in row.votes]
        counts = votes.setdefault((row.id, passage_of(row.text, row.target, row.spans)), Counter())
        counts.update(label for label in given if label != NOT_THIS_ENTITY)
    labelled = [(passage, label) for (_, passage), counts in votes.items() if (label := most_frequent(counts))]
    if not labelled:
        raise Refusal(f"{path.name} has no labels. Name their column with --label.")
    texts = [pair for pair in labelled if isinstance(pair[0], str)]
    level, kept = (Level.TWEET, texts) if texts else (Level.TARGET, labelled)
    return LabelledFile(level, [passage for passage, _ in kept], [label for _, label in kept])


def _encoder(language: str, progress: Progress) -> Encoder | None:
    source = encoder_source(language)
    try:
        return load_encoder(source, progress) if source else None
    except EncoderUnavailable as error:
        progress(f"Going on with lexicon and n-gram features only. {error}")
        return None


def _examples(file: LabelledFile, encoder: Encoder | None, progress: Progress) -> Examples:
    return examples_from(file.level, file.passages, _remembered_vectors(file, encoder, progress) if encoder else None)


def _remembered_vectors(file: LabelledFile, encoder: Encoder, progress: Progress) -> np.ndarray:
    """Embedding is most of a simulation's time, so the vectors of the last few files are kept."""
    folder = settings.HOME / "simulations"
    path = folder / f"{hashlib.sha256(repr([encoder.key, file.passages]).encode()).hexdigest()}.npy"
    if path.exists():
        return np.load(path, allow_pickle=False)
    parts = []
    for start in range(0, len(file.passages), BATCH):
        progress(f"Embedding {len(file.passages):,} {file.level}s", start, len(file.passages))
        parts.append(embed(file.level, file.passages[start : start + BATCH], encoder))
    vectors = np.concatenate(parts)
    folder.mkdir(exist_ok=True)
    draft = path.with_suffix(f".{os.getpid()}.npy")
    np.save(draft, vectors)
    draft.replace(path)
    for old in sorted(folder.iterdir(), key=lambda kept: kept.stat().st_mtime)[:-FILES_REMEMBERED]:
        old.unlink(missing_ok=True)
    return vectors
