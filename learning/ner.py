"""Named entities in tweets, by a BERT token classifier with BIO tags."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from tokenizers import Encoding

from learning.bert import Bert
from learning.hub import EncoderUnavailable, Progress

DEFAULT_MODEL = "dslim/bert-base-NER"
CONCEPTS = {"PER": "Person", "ORG": "Organisation", "LOC": "Place", "MISC": "Other"}

# What the model never met in news text. It is blanked rather than cut, so that offsets stay.
_NOISE = re.compile(r"https?://\S+|^RT\b|[#@_]|(?<=&)amp;|&[lg]t;")


class Recogniser:
    def __init__(self, source: str, cache: Path, progress: Progress | None = None) -> None:
        self._bert = Bert(source, cache, progress)
        if "classifier.weight" not in self._bert.head:
            raise EncoderUnavailable(f"{source} does not classify tokens, so it cannot find entities.")
        tags = self._bert.config["id2label"]
        self._tags = [tags[str(number)] for number in range(len(tags))]

    def mentions(self, texts: Sequence[str]) -> Iterator[list[tuple[int, int, str]]]:
        """For each text in turn, the start, end and concept of each name in it."""
        cleaned = [_NOISE.sub(lambda match: " " * len(match[0]), text) for text in texts]
        for encoding, states in self._bert.token_states(cleaned):
            scores = states @ self._bert.head["classifier.weight"].T + self._bert.head["classifier.bias"]
            yield join_tags(_tagged_words(encoding, [self._tags[best] for best in np.argmax(scores, axis=1)]))


def _tagged_words(encoding: Encoding, tags: list[str]) -> list[tuple[int, int, str]]:
    """A word takes the tag of its first piece, as in the model's training."""
    words: dict[int, tuple[int, int, str]] = {}
    for word, (start, end), tag in zip(encoding.word_ids, encoding.offsets, tags, strict=True):
        if word is not None:
            first, _, first_tag = words.get(word, (start, end, tag))
            words[word] = (first, end, first_tag)
    return list(words.values())


def join_tags(words: Sequence[tuple[int, int, str]]) -> list[tuple[int, int, str]]:
    """Join each word tagged I- to the name before it, where that is of the same kind."""
    names: list[tuple[int, int, str]] = []
    previous = ""
    for start, end, tag in words:
        place, _, kind = tag.partition("-")
        if kind and place == "I" and kind == previous:
            names[-1] = (names[-1][0], end, names[-1][2])
        elif kind:
            names.append((start, end, CONCEPTS.get(kind, kind.capitalize())))
        previous = kind
    return names
