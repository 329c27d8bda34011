"""The sentence encoder: a vector for each tweet or target."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from learning import anchors
from learning.bert import Bert
from learning.hub import Progress
from learning.lexicon import emoji_names
from learning.targets import Target
from learning.text import ELONGATION_PATTERN, EMOJI_PATTERN, MENTION_PATTERN, URL_PATTERN, clean

# Raise it when vectors are made differently, so that stored ones are not mixed with new ones.
VECTOR_FORMAT = 1


class Encoder:
    """A vector holds the embedding and then two scores against the anchors: polarity and strength of feeling."""

    def __init__(self, source: str, cache: Path, progress: Progress | None = None, threads: int = 1) -> None:
        self._bert = Bert(source, cache, progress, threads)
        self.key = hashlib.sha256(f"{self._bert.key} {VECTOR_FORMAT}".encode()).hexdigest()[:16]

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        embeddings = self._embeddings(texts)
        return np.hstack([embeddings, embeddings @ self._anchor_axes]).astype(np.float16)

    def embed_targets(self, targets: Sequence[Target]) -> np.ndarray:
        return self.embed([target.clause() for target in targets])

    def _embeddings(self, texts: Sequence[str]) -> np.ndarray:
        embeddings = np.empty((len(texts), self._bert.config["hidden_size"]), np.float32)
        for row, (_, states) in enumerate(self._bert.token_states([f"query: {readable(text)}" for text in texts])):
            embeddings[row] = states.mean(axis=0)
        return embeddings / np.linalg.norm(embeddings, axis=1, keepdims=True)

    @cached_property
    def _anchor_axes(self) -> np.ndarray:
        positive, negative, neutral = (
            self._embeddings(texts).mean(axis=0) for texts in (anchors.POSITIVE, anchors.NEGATIVE, anchors.NEUTRAL)
        )
        return np.column_stack([positive - negative, (positive + negative) / 2 - neutral])


def readable(text: str) -> str:
    """Links and handles cost many tokens and say little, and BERT's vocabulary has no emoji."""
    text = MENTION_PATTERN.sub("@user", URL_PATTERN.sub("http", clean(text)))
    text = EMOJI_PATTERN.sub(lambda emoji: f" {emoji_names().get(emoji[0][0], emoji[0])} ", text)
    return ELONGATION_PATTERN.sub(r"\1\1", text)
