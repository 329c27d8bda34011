"""Gives each term of a tweet a polarity in its context (sections 3.1 and 3.4 of the paper)."""

import re
from functools import lru_cache
from math import copysign

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from learning.lexicon import NEGATION_FACTOR, VADER_SCALE, vader
from learning.methods.english import WORDNET_POS, Sense, opinion_words, part_of_speech, senses
from learning.methods.rules.normalising import IDIOMS, VOCABULARY, Term
from learning.text import CLAUSE_MARKS, is_negation

BOOSTERS: dict[str, float] = VOCABULARY["boosters"]
STRONG = 3
NEGATION_REACH = 3
# How far each kind of evidence is trusted, from trials on training tweets.
VADER_ALONE = 0.6
MAYBE_A_NAME = 0.75
OPINION_WORD_ALONE = 0.75
SENTIWORDNET_ALONE = 0.5


def scores(terms: list[Term]) -> list[float]:
    """The polarity of each term that a resource knows. An objective term has 0."""
    context = frozenset(term.word for term in terms) - ENGLISH_STOP_WORDS
    found = []
    boost = previous = 0.0
    negated = 0
    for term, following in zip(terms, [*(term.word for term in terms[1:]), ""], strict=False):
        if term.word in BOOSTERS and following.isalpha():
            boost += BOOSTERS[term.word]
            continue
        score = prior_polarity(term, context)
        if score:
            score = _boosted(score, boost + term.stressed + following.startswith("!"), previous)
            if negated and term.word[0].isalpha():
                score *= NEGATION_FACTOR
        if score is not None:
            found.append(score)
        boost, previous = 0, score or 0
        negated = _negation_left(term.word, negated)
    return found


def _boosted(score: float, boost: float, previous: float) -> float:
    follows_its_like = min(abs(score), abs(previous)) >= STRONG and score * previous > 0
    return copysign(max(abs(score) + boost + follows_its_like, abs(score) / 2), score)


def _negation_left(word: str, left: int) -> int:
    if is_negation(word):
        return NEGATION_REACH
    return 0 if word[0] in CLAUSE_MARKS or word == "but" else max(left - 1, 0)


def prior_polarity(term: Term, context: frozenset[str]) -> float | None:
    """The polarity from the first resource that knows the term, or None."""
    word = term.word
    if word in IDIOMS:
        return IDIOMS[word]
    if word in vader():
        trust = VADER_ALONE if word.isalpha() and word not in opinion_words() else 1
        return VADER_SCALE * vader()[word] * trust * (MAYBE_A_NAME if term.capitalised else 1)
    if word in opinion_words():
        return OPINION_WORD_ALONE * opinion_words()[word]
    if word in ENGLISH_STOP_WORDS or not (sense := best_sense(word, context)):
        return None
    return SENTIWORDNET_ALONE * (sense.positive - sense.negative)


def best_sense(word: str, context: frozenset[str]) -> Sense | None:
    """The sense whose gloss shares most words with the tweet (Lesk 1986), and on a tie the commonest."""
    pos = WORDNET_POS.get(part_of_speech(word))
    others = context - {word}
    return max(senses(word, pos) if pos else (), key=lambda sense: len(others & _gloss_words(sense)), default=None)


@lru_cache(maxsize=20_000)
def _gloss_words(sense: Sense) -> frozenset[str]:
    return frozenset(re.findall(r"[a-z]+", sense.gloss.lower()))
