"""A target as the classifier sees it: the part of the tweet that speaks of it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import regex

from learning.examples import Examples

Span = tuple[int, int]

CLAUSE_BREAK = regex.compile(
    r"[.!?;\n]+(?=\s)|\b(?:but|yet|while|whereas|although|though|however|unlike|pero|mais|aber)\b", regex.IGNORECASE
)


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
        """The clauses that mention it, or the whole tweet if none does."""
        breaks = [found.end() for found in CLAUSE_BREAK.finditer(self.text)]
        clauses = zip([0, *breaks], [*breaks, len(self.text)], strict=True)
        mentions = self.mentions()
        own = [self.text[start:end] for start, end in clauses if any(start < to and at < end for at, to in mentions)]
        return " ".join(own) or self.text


def target_examples(targets: Sequence[Target], vectors: np.ndarray | None = None) -> Examples:
    return Examples([target.clause() for target in targets], vectors)
