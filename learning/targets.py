"""A target as the classifier sees it: the part of the tweet that speaks of it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import regex

from learning.examples import Examples
from learning.lexicon import polarities, vader
from learning.text import words

Span = tuple[int, int]

CONTRAST = regex.compile(
    r"\b(?:but|while|whereas|although|however|unlike|pero|mientras|mais|aber|während|però|porém|maar)\b",
    regex.IGNORECASE,
)
PAUSE = regex.compile(rf"{CONTRAST.pattern}|[.!?;,](?=\s)|\n|\band\b", regex.IGNORECASE)


@dataclass(frozen=True)
class Target:
    text: str
    name: str
    spans: Sequence[Span] = ()

    def mentions(self) -> Sequence[Span]:
        """Its spans or, where it has none, the places where its name stands."""
        name = r"[\s_]*".join(map(regex.escape, self.name.replace("_", " ").split()))
        return self.spans or [found.span() for found in regex.finditer(rf"(?i)(?<!\w){name}(?!\w)", self.text)]

    def clause(self) -> str:
        """The clauses that mention it, if they hold an opinion. Otherwise all that no "but" sets apart from it."""
        own = self._between(PAUSE)
        return own if any(polarities(words(own), vader())) else self._between(CONTRAST)

    def _between(self, boundary: regex.Pattern) -> str:
        ends = [found.end() for found in boundary.finditer(self.text)]
        mentions = self.mentions()
        parts = zip([0, *ends], [*ends, len(self.text)], strict=True)
        own = [self.text[start:end] for start, end in parts if any(start < to and at < end for at, to in mentions)]
        return "".join(own) or self.text


def target_examples(targets: Sequence[Target], vectors: np.ndarray | None = None) -> Examples:
    return Examples([target.clause() for target in targets], vectors)
