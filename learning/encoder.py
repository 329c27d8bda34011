"""The sentence encoder: a vector for each tweet or target."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from tokenizers import Encoding

from learning import anchors
from learning.bert import Bert
from learning.features import ANCHOR_SCORES
from learning.hub import Progress
from learning.lexicon import emoji_names
from learning.targets import Span, Target
from learning.text import ELONGATION_PATTERN, EMOJI_PATTERN, MENTION_PATTERN, URL_PATTERN, clean

# Raise it when vectors are made differently, so that stored ones are not mixed with new ones.
VECTOR_FORMAT = 2
# The top layers of a sentence encoder specialise in topic. Without them it is quicker, and no worse at sentiment.
DEPTH = 5 / 6
# Naming the task turns the embedding towards it.
PROMPT = "sentiment: "
MAX_CHARACTERS = 1000
# A long text is cut this many characters before a target, so that the target is within the model's reach.
LEAD_IN = 280
# A word's weight in a target's surroundings falls by a factor of e with this many tokens.
REACH = 3
# Embeddings of the tweet, the mention and its surroundings vary by different amounts. These even them out.
PART_WEIGHTS = np.array([[1.25], [0.75], [1.0]])


class Encoder:
    """A vector holds the embedding and then two scores against the anchors: polarity and strength of feeling."""

    def __init__(self, source: str, cache: Path, progress: Progress | None = None, threads: int = 1) -> None:
        self._bert = Bert(source, cache, progress, threads, DEPTH)
        self._width = self._bert.config["hidden_size"]
        self.key = hashlib.sha256(f"{self._bert.key} {VECTOR_FORMAT}".encode()).hexdigest()[:16]

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        vectors = np.empty((len(texts), self._width + ANCHOR_SCORES), np.float16)
        for row, embedding in enumerate(self._embeddings(texts)):
            vectors[row] = np.append(embedding, embedding @ self._anchor_axes)
        return vectors

    def embed_targets(self, targets: Sequence[Target]) -> np.ndarray:
        """The embeddings of the tweet, the mention and the words near it, and the anchor scores of its clause."""
        vectors = np.empty((len(targets), 3 * self._width + ANCHOR_SCORES), np.float16)
        prompts = [_target_prompt(target) for target in targets]
        for row, (encoding, states) in enumerate(self._bert.token_states([prompt for prompt, _ in prompts])):
            parts = np.array([_unit(weights @ states) for weights in _token_weights(encoding, prompts[row][1])])
            vectors[row] = np.append(parts * PART_WEIGHTS, parts[0] @ self._anchor_axes)
        clauses = {row: clause for row, target in enumerate(targets) if (clause := target.clause()) != target.text}
        vectors[list(clauses), -ANCHOR_SCORES:] = self.embed(list(clauses.values()))[:, -ANCHOR_SCORES:]
        return vectors

    def _embeddings(self, texts: Sequence[str]) -> Iterator[np.ndarray]:
        for _, states in self._bert.token_states([PROMPT + readable(text[:MAX_CHARACTERS]) for text in texts]):
            yield _unit(states.mean(axis=0))

    @cached_property
    def _anchor_axes(self) -> np.ndarray:
        positive, negative, neutral = (
            np.mean(list(self._embeddings(texts)), axis=0)
            for texts in (anchors.POSITIVE, anchors.NEGATIVE, anchors.NEUTRAL)
        )
        return np.column_stack([positive - negative, (positive + negative) / 2 - neutral])


def readable(text: str) -> str:
    """Links and handles cost many tokens and say little, and BERT's vocabulary has no emoji."""
    text = MENTION_PATTERN.sub("@user", URL_PATTERN.sub("http", clean(text)))
    text = EMOJI_PATTERN.sub(lambda emoji: f" {emoji_names().get(emoji[0][0], emoji[0])} ", text)
    return ELONGATION_PATTERN.sub(r"\1\1", text)


def _target_prompt(target: Target) -> tuple[str, Span]:
    """The text to encode, and where the first mention is in it. Without a mention, the whole tweet stands for it."""
    start, end = next(iter(target.mentions()), (0, len(target.text)))
    before = f"{PROMPT}{readable(target.text[max(start - LEAD_IN, 0) : start])} "
    mention = clean(target.text[start:end][:MAX_CHARACTERS])
    after = readable(target.text[end : end + MAX_CHARACTERS])
    return f"{before}{mention} {after}", (len(before), len(before) + len(mention))


def _token_weights(encoding: Encoding, mention: Span) -> np.ndarray:
    """A row of weights each for the whole tweet, the mention, and its surroundings."""
    starts, ends = np.array(encoding.offsets).T
    positions = np.arange(len(starts))
    inside = positions[(ends > mention[0]) & (starts < mention[1])]
    distance = np.abs(positions[:, None] - inside).min(axis=1, initial=len(positions))
    return np.stack([np.ones(len(positions)), distance == 0, (distance > 0) * np.exp(-distance / REACH)])


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / (np.linalg.norm(vector) or 1)
