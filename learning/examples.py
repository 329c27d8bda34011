"""The classifier's input: texts, with their vectors if there is an encoder."""

from collections.abc import Sequence

import numpy as np

from learning.surface import Surface, read_surface


class Examples:
    def __init__(self, texts: Sequence[str], vectors: np.ndarray | None = None) -> None:
        if vectors is not None and len(vectors) != len(texts):
            raise ValueError(f"There are {len(texts)} texts but {len(vectors)} vectors.")
        self.texts = texts
        self.vectors = vectors
        self._surfaces: dict[str, Surface] = {}

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, rows: np.ndarray | Sequence[int] | slice) -> "Examples":
        numbers = np.arange(*rows.indices(len(self))) if isinstance(rows, slice) else np.asarray(rows, int)
        texts = [self.texts[row] for row in numbers.tolist()]
        part = Examples(texts, None if self.vectors is None else self.vectors[numbers])
        part._surfaces = {language: surface[numbers] for language, surface in self._surfaces.items()}
        return part

    def surface(self, language: str) -> Surface:
        """Read once, and handed down to every part that is taken afterwards."""
        if language not in self._surfaces:
            self._surfaces[language] = read_surface(self.texts, language)
        return self._surfaces[language]


def as_examples(examples: Examples | Sequence[str]) -> Examples:
    return examples if isinstance(examples, Examples) else Examples(list(examples))
