"""The figures by which Saif, Fernandez, He and Alani (2013, section 4) compare sentiment datasets."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import GroupKFold, cross_val_predict

from learning.text import tokenize

FOLDS = 10
# A larger set is scored on a seeded sample, which keeps the ten fits within a minute.
MAX_SCORED = 50_000
SEED = 0


@dataclass(frozen=True)
class Vocabulary:
    size: int
    sparsity: float | None


@dataclass(frozen=True)
class Baseline:
    """In points, over `tweets` positive and negative tweets."""

    tweets: int
    accuracy: float
    f_negative: float
    f_positive: float
    f_average: float


def unigrams(text: str) -> list[str]:
    """Every token, with links, emoticons and punctuation; no stemming and no stop list."""
    return [token.lower() for token in tokenize(text)]


def vocabulary_of(texts: Iterable[str]) -> Vocabulary:
    """Sparsity is the paper's formula 1: the share of empty cells in the table of tweets by words."""
    words: set[str] = set()
    tweets = filled = 0
    for text in texts:
        distinct = set(unigrams(text))
        words |= distinct
        tweets, filled = tweets + 1, filled + len(distinct)
    return Vocabulary(len(words), 1 - filled / (tweets * len(words)) if words else None)


def maxent_baseline(texts: Sequence[str], is_positive: Sequence[bool], groups: Sequence[Hashable]) -> Baseline | None:
    """Unigram MaxEnt by 10-fold cross-validation, with duplicates in one fold. None with too few of either label."""
    chosen = np.sort(np.random.default_rng(SEED).permutation(len(texts))[:MAX_SCORED])
    truth, chosen_groups = np.array(is_positive, bool)[chosen], [groups[place] for place in chosen]
    distinct = Counter(label for label, _ in set(zip(truth.tolist(), chosen_groups, strict=True)))
    if min(distinct[True], distinct[False]) < FOLDS:
        return None
    # A word that occurs only in the held-out fold gets no weight, so one shared vocabulary leaks nothing.
    counts = CountVectorizer(analyzer=unigrams).fit_transform(texts[place] for place in chosen)
    folds = GroupKFold(FOLDS, shuffle=True, random_state=SEED)
    model = LogisticRegression(solver="liblinear", random_state=SEED)
    predicted = cross_val_predict(model, counts, truth, groups=chosen_groups, cv=folds)
    negative, positive = (100 * f1_score(truth, predicted, labels=[False, True], average=None)).tolist()
    return Baseline(len(truth), 100 * float(np.mean(predicted == truth)), negative, positive, (negative + positive) / 2)
