"""English resources from NLTK: parts of speech, word counts, word senses and an opinion lexicon."""

from collections import Counter, defaultdict
from functools import cache, lru_cache
from typing import NamedTuple

from nltk.corpus import masc_tagged, opinion_lexicon, sentiwordnet, wordnet
from nltk.tag import AffixTagger, DefaultTagger, UnigramTagger

from learning.lexicon import Lexicon

WORDNET_POS = {"JJ": "a", "NN": "n", "RB": "r", "VB": "v"}
SUFFIX = 3


class Sense(NamedTuple):
    rank: int
    positive: float
    negative: float
    gloss: str


@cache
def _tagged_words() -> Counter[tuple[str, str]]:
    """How often each word has each tag in MASC, which holds tweets, blogs, e-mail and speech beside print."""
    counts: Counter[tuple[str, str]] = Counter()
    for token, count in Counter(masc_tagged.raw().split()).items():
        word, _, tag = token.rpartition("_")
        counts[word.lower(), tag[:2]] += count
    return counts


@cache
def word_counts() -> Counter[str]:
    counts: Counter[str] = Counter()
    for (word, _), count in _tagged_words().items():
        counts[word] += count
    return counts


@cache
def _tagger() -> UnigramTagger:
    # NLTK's perceptron tagger is pickled in older data and JSON in newer, and it has read only newspapers.
    by_suffix = AffixTagger([list(_tagged_words())], affix_length=-SUFFIX, backoff=DefaultTagger("NN"))
    commonest_last = reversed(_tagged_words().most_common())
    return UnigramTagger(model=dict(pair for pair, _ in commonest_last), backoff=by_suffix)


@lru_cache(maxsize=100_000)
def part_of_speech(word: str) -> str:
    """The first two letters of a lower-case word's usual Penn Treebank tag."""
    return _tagger().tag([word])[0][1]


@cache
def opinion_words() -> Lexicon:
    """Hu and Liu's (2004) positive and negative words."""
    return dict.fromkeys(opinion_lexicon.positive(), 1.0) | dict.fromkeys(opinion_lexicon.negative(), -1.0)


@cache
def _senses_by_lemma() -> dict[tuple[str, str], list[Sense]]:
    # The file has each sense's rank and gloss. Going through WordNet would seek and parse a synset for each.
    found = defaultdict(list)
    for line in sentiwordnet.raw().splitlines():
        if line[:1].isalpha():
            pos, _, positive, negative, terms, gloss = line.split("\t")
            for term in terms.split():
                lemma, _, rank = term.rpartition("#")
                found[lemma, pos].append(Sense(int(rank), float(positive), float(negative), gloss))
    return dict(found)


@lru_cache(maxsize=100_000)
def senses(word: str, pos: str) -> tuple[Sense, ...]:
    """SentiWordNet's senses of a word as a noun, verb, adjective or adverb (n, v, a, r), the commonest first."""
    return tuple(sorted(_senses_by_lemma().get((lemma(word, pos) or word, pos), ())))


def lemma(word: str, pos: str | None = None) -> str | None:
    """A word's dictionary form, or None if WordNet does not know it."""
    return wordnet.morphy(word, pos)
