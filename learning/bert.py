"""Runs a BERT-shaped model in int8 on the CPU, and gives the state of each token."""

import hashlib
import json
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

import ctranslate2
import numpy as np
from filelock import FileLock
from tokenizers import Encoding, Tokenizer

from learning.hub import EncoderUnavailable, Progress, fetch

MAX_TOKENS = 128
# Texts are sorted by length within a window, so that a batch needs little padding.
WINDOW = 1024
BATCH_TOKENS = 512


class Bert:
    """`source` is a hub name or a local folder. It is converted once, and kept under `cache`.

    With a `depth` under 1, only that part of the layers is run, from the bottom.
    """

    def __init__(
        self, source: str, cache: Path, progress: Progress | None = None, threads: int = 1, depth: float = 1
    ) -> None:
        folder = _converted(source, depth, cache, progress)
        self.key = folder.name
        self.config = json.loads((folder / "bert.json").read_bytes())
        with np.load(folder / "head.npz") as head:
            self.head = dict(head)
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(min(MAX_TOKENS, self.config["max_position_embeddings"]))
        self._model = ctranslate2.Encoder(str(folder), compute_type="int8", intra_threads=threads)

    def token_states(self, texts: Sequence[str]) -> Iterator[tuple[Encoding, np.ndarray]]:
        """For each text in turn, its tokens and their last hidden states. A text is cut at MAX_TOKENS."""
        for start in range(0, len(texts), WINDOW):
            encodings = [self.tokenizer.encode(text) for text in texts[start : start + WINDOW]]
            yield from zip(encodings, self._forward([encoding.ids for encoding in encodings]), strict=True)

    def _forward(self, sequences: list[list[int]]) -> list[np.ndarray]:
        states = {}
        waiting = sorted(range(len(sequences)), key=lambda row: -len(sequences[row]))
        while waiting:
            size = BATCH_TOKENS // len(sequences[waiting[0]])
            batch, waiting = waiting[:size], waiting[size:]
            output = np.array(self._model.forward_batch([sequences[row] for row in batch]).last_hidden_state)
            states.update({row: padded[: len(sequences[row])] for row, padded in zip(batch, output, strict=True)})
        return [states[row] for row in range(len(sequences))]


def _converted(source: str, depth: float, cache: Path, progress: Progress | None) -> Path:
    """The converted model's folder. It appears whole or not at all, and only one worker builds it."""
    folder = cache / hashlib.sha256(f"{_identity(source)} {depth}".encode()).hexdigest()[:16]
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            from learning.conversion import convert

            draft = folder.with_suffix(".draft")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            try:
                convert(source, depth, draft, progress)
            except EncoderUnavailable:
                raise
            except Exception as error:  # `tokenizers` raises nothing narrower for a broken file.
                raise EncoderUnavailable(f"The files of {source} could not be converted: {error!r}") from error
            draft.rename(folder)
    return folder


def _identity(source: str) -> str:
    """What tells one model from another. The weights in a local folder may be replaced."""
    if not Path(source).expanduser().is_dir():
        return source
    weights = fetch(source, "model.safetensors")
    return f"{weights.resolve()} {weights.stat().st_mtime_ns}"
