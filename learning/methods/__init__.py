"""The papers' methods, by name. Importing this package loads neither scikit-learn nor NLTK."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any

from learning.lexicon import is_english
from learning.methods import nltk_data

if TYPE_CHECKING:
    from learning.methods.base import TextClassifier

# The name of the product's own learner, wherever a method's name could stand.
DEFAULT = "default"

SURVEY = "da Silva, Coletta and Hruschka 2016"
GRAPHS = "Psomakelis et al. 2014"
RULES = "Dinsoreanu and Bacu 2014"
STREAMS = "A study of perceptrons on tweet streams"


class MethodUnavailable(Exception):
    """The method cannot run here. The message says what would make it run."""


class AuthoredText(str):
    """A text whose author is known. Any method takes it as a text, and label propagation also reads the author."""

    author = ""

    @classmethod
    def by(cls, author: str, text: str) -> "AuthoredText":
        authored = cls(text)
        authored.author = author
        return authored


@dataclass(frozen=True)
class Method:
    name: str
    estimator: str
    paper: str
    description: str
    needs_nltk: bool = False
    english_only: bool = False

    def obstacle(self, language: str = "en") -> str | None:
        """Why the method cannot run on texts in this language, or None if it can."""
        if self.english_only and not is_english(language):
            return "It reads English only."
        return nltk_data.obstacle() if self.needs_nltk else None

    def build(self, polarities: Sequence[int | None], language: str = "en", **params: Any) -> "TextClassifier":
        """An unfitted estimator for labels with these polarities: -1, 0, 1 or None."""
        if obstacle := self.obstacle(language):
            raise MethodUnavailable(f"The method {self.name} is unavailable. {obstacle}")
        module, _, name = self.estimator.partition(":")
        return getattr(import_module(f"{__name__}.{module}"), name)(polarities=tuple(polarities), **params)


METHODS = {
    method.name: method
    for method in (
        Method(
            "svm",
            "svm:SurveySVM",
            SURVEY,
            "A linear SVM on word n-grams, negation, part of speech, writing style and lexicon counts.",
            needs_nltk=True,
        ),
        Method(
            "self-training",
            "self_training:SelfTraining",
            SURVEY,
            "The SVM, retrained on the unlabelled tweets that it is surest of.",
            needs_nltk=True,
        ),
        Method(
            "co-training",
            "co_training:CoTraining",
            SURVEY,
            "An n-gram model and a lexicon model that label tweets for each other.",
            needs_nltk=True,
        ),
        Method(
            "topic-mixture",
            "topic_mixture:TopicMixture",
            SURVEY,
            "One SVM for each topic, mixed by a tweet's topics and retrained on confident tweets.",
            needs_nltk=True,
        ),
        Method(
            "label-propagation",
            "propagation:LabelPropagation",
            SURVEY,
            "Labels spread from tweet to tweet through shared words, hashtags and authors.",
        ),
        Method(
            "distant-supervision",
            "distant:DistantSupervision",
            SURVEY,
            "The SVM, with emoticons, emoji and hashtags in place of labels.",
            needs_nltk=True,
        ),
        Method(
            "lexicon",
            "bag_of_words:LexiconThresholds",
            GRAPHS,
            "The mean SentiWordNet polarity of a tweet's words, with learned thresholds.",
            needs_nltk=True,
            english_only=True,
        ),
        Method(
            "char-ngrams",
            "char_ngrams:CharNgrams",
            GRAPHS,
            "Each run of 3 to 5 characters speaks for the label under which it is most frequent.",
        ),
        Method(
            "ngram-graphs",
            "ngram_graphs:NgramGraphs",
            GRAPHS,
            "A tweet's graph of neighbouring character n-grams, compared with each label's merged graph.",
        ),
        Method(
            "ensemble",
            "ensemble:Ensemble",
            GRAPHS,
            "Seven kinds of classifier on character n-gram polarity, with their opinions combined.",
        ),
        Method(
            "rules",
            "rules:Rules",
            RULES,
            "Lexicons, word senses, negation, boosters and idioms. It needs no labels.",
            needs_nltk=True,
            english_only=True,
        ),
        Method(
            "perceptron",
            "perceptron:StreamPerceptron",
            STREAMS,
            "Perceptrons on character n-grams that see each tweet once, in bounded memory.",
        ),
    )
}
