import numpy as np
import pytest

from learning.classifier import SentimentClassifier
from learning.encoder import Encoder
from learning.hub import default_encoder
from learning.targets import Target, target_examples

LABELLED = [
    (Target("My Kindle is wonderful", "Kindle"), 2),
    (Target("Comcast is useless", "Comcast"), 0),
    (Target("Nokia reports on Tuesday", "Nokia"), 1),
]


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return Encoder(default_encoder("en"), tmp_path_factory.mktemp("models"))


@pytest.mark.parametrize(
    ("target", "clause"),
    [
        (Target("love the iPhone but hate Verizon", "verizon"), "hate Verizon"),
        (Target("love the iPhone, hate Verizon", "iphone"), "love the iPhone,"),
        (Target("Rain again. Love #LadyGaga!", "lady_gaga"), "Love #LadyGaga!"),
        (Target("Apple wins. It is great", "Apple", [(12, 14)]), "It is great"),
        (Target("Pineapple. Yum", "apple"), "Pineapple. Yum"),
        (Target("Obama, as ever, was brilliant", "Obama"), "Obama, as ever, was brilliant"),
        (Target("Obama! What a brilliant man", "Obama"), "Obama! What a brilliant man"),
        (Target("I love Apple, Google and Sony", "Google"), "I love Apple, Google and Sony"),
    ],
)
def test_a_target_is_read_in_its_own_clause(target, clause):
    assert target.clause().strip() == clause


@pytest.mark.parametrize("uses_encoder", [True, False])
@pytest.mark.parametrize(
    "text",
    [
        "love the iPhone but hate Verizon",
        "love the iPhone, hate Verizon",
        "I hate Verizon and love the iPhone",
        "Verizon is terrible. The iPhone is amazing though!",
    ],
)
def test_three_labels_are_enough_to_tell_two_targets_in_one_tweet_apart(encoder, text, uses_encoder):
    targets = [target for target, _ in LABELLED] + [Target(text, "iPhone"), Target(text, "Verizon")]
    examples = target_examples(targets, encoder.embed_targets(targets) if uses_encoder else None)
    model = SentimentClassifier([-1, 0, 1]).fit(examples, [label for _, label in LABELLED] + [-1, -1])
    assert model.predict(examples[np.array([3, 4])]).tolist() == [2, 0]
