"""Hashed character n-grams."""

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer


def character_ngrams(texts: list[str], size: int, columns: int) -> sparse.csr_array:
    """Which n-grams of one size each text has."""
    vectorizer = HashingVectorizer(
        analyzer="char",
        ngram_range=(size, size),
        n_features=columns,
        lowercase=False,
        binary=True,
        norm=None,
        dtype=np.float32,
    )
    return sparse.csr_array(vectorizer.transform(texts))
