"""Bit-sliced signatures: each run of three characters in a text sets two of its 1,024 bits.

A text can hold a term only if it has all of the term's bits, so a search reads just those slices. Unlike a
database's own text index, this finds parts of words in any script, and works the same on SQLite and PostgreSQL.
"""

from collections.abc import Iterator, Sequence

import numpy as np

WIDTH = 1024
_MIX = np.uint32(0x9E3779B1)


def slices_of(places: Sequence[int], texts: Sequence[str], size: int) -> np.ndarray:
    """A row for each bit, packed: whether the text at each place below `size` has it."""
    owners = np.repeat(np.array(places, np.int32), [len(text) for text in texts])
    matrix = np.zeros((WIDTH, size), bool)
    for offsets, bits in _features("".join(texts)):
        matrix[bits, owners[offsets]] = True
    return np.packbits(matrix, axis=1)


def bits_of(term: str) -> list[int]:
    """Empty for a term of one or two ASCII characters, which any text may hold."""
    return sorted({int(bit) for _, bits in _features(term) for bit in bits})


def _features(text: str) -> Iterator[tuple[slice | np.ndarray, np.ndarray]]:
    """Where each feature starts, and its bit. A character beyond ASCII is one too, since it may be a whole word."""
    codes = np.frombuffer(text.encode().lower().decode().encode("utf-32-le"), np.uint32)
    runs = (codes[:-2] * _MIX + codes[1:-1]) * _MIX + codes[2:]
    beyond_ascii = np.flatnonzero(codes > 127)
    for offsets, values in ((slice(len(runs)), runs), (beyond_ascii, codes[beyond_ascii])):
        mixed = values * _MIX
        yield offsets, mixed >> 22
        yield offsets, (mixed >> 12) % WIDTH
