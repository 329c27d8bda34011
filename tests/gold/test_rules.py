import csv
import random
from collections import Counter, defaultdict
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from labeling.gold.lookup import gold_of
from labeling.gold.rules import Ballot, Outcome, Rule, judge
from labeling.gold.weighting import weigh

votes = st.lists(st.sampled_from(["a", "b", "c", None]), min_size=1, max_size=9)


def ballot(labels, complete=True, **decision):
    return Ballot(False, complete, tuple(labels), tuple(range(len(labels))), **decision)


def verdicts(ballots, rule, labels="abc"):
    weights = weigh(ballots, rule, list(labels))
    return [judge(one, rule, next(weights)) for one in ballots]


@given(votes)
def test_each_counting_rule_gives_the_label_that_has_its_share(labels):
    shares = {label: Fraction(count, len(labels)) for label, count in Counter(labels).items()}
    for rule, is_enough in {
        Rule.UNANIMOUS: lambda share: share == 1,
        Rule.MAJORITY: lambda share: share > Fraction(1, 2),
        Rule.TWO_THIRDS: lambda share: share >= Fraction(2, 3),
    }.items():
        assert judge(ballot(labels), rule).label == next((key for key in shares if is_enough(shares[key])), None)


@given(votes, st.sampled_from(Rule))
def test_an_unfinished_question_has_no_gold_unless_it_is_decided(labels, rule):
    ballots = [
        ballot(labels, complete=False),
        ballot(labels, complete=False, decided=True, decision="c"),
        ballot(labels, decided=True, decision=None),
    ]
    assert verdicts(ballots, rule) == [(Outcome.UNFINISHED, None), (Outcome.DECISION, "c"), (Outcome.DISMISSED, None)]


@pytest.mark.parametrize("rule", Rule)
def test_a_tie_gives_no_gold_and_a_majority_for_not_this_entity_dismisses(rule):
    assert verdicts([ballot("ab")], rule) == [(Outcome.DISPUTED, None)]
    assert verdicts([ballot(["a", None])], rule) == [(Outcome.DISPUTED, None)]
    assert verdicts([ballot(["a", None, None])], rule) == [(Outcome.DISMISSED, None)]


@given(st.lists(votes, min_size=1, max_size=20))
def test_weighted_gold_is_a_label_that_someone_gave_and_its_probabilities_add_up(questions):
    ballots = [ballot(labels) for labels in questions]
    for one, weights in zip(ballots, weigh(ballots, Rule.WEIGHTED, list("abc")), strict=True):
        assert judge(one, Rule.WEIGHTED, weights).label in (*one.labels, None)
        assert set(one.labels) == {None} if weights is None else sum(weights.values()) == pytest.approx(1, abs=1e-3)


def test_a_reliable_annotator_outweighs_two_who_guess():
    draw = random.Random(0)
    truths = draw.choices("abc", k=200)
    ballots = [ballot([truth, truth, *draw.choices("abc", k=2)]) for truth in truths]
    contested = Ballot(False, True, ("a", "b", "b"), (0, 2, 3))
    assert verdicts([*ballots, contested], Rule.WEIGHTED)[-1].label == "a"


def test_weighted_beats_majority_on_three_weather_votes_a_tweet(data_dir):
    cast = defaultdict(list)
    with (
        (data_dir / "votes/weather300.csv").open(encoding="utf-8") as file,
        (data_dir / "votes/weather300-truth.csv").open(encoding="utf-8") as reference,
    ):
        truth = {row["id"]: row["label"] for row in csv.DictReader(reference)}
        for row in csv.DictReader(file):
            cast[row["id"]].append((row["label"], row["annotator"]))
    labels, draw, right = sorted({label for one in cast.values() for label, _ in one}), random.Random(0), Counter()
    for _ in range(50):
        ballots = [Ballot(False, True, *zip(*draw.sample(one, 3), strict=True)) for one in cast.values()]
        for id, one, verdict in zip(cast, ballots, verdicts(ballots, Rule.WEIGHTED, labels), strict=True):
            right["weighted"] += verdict.label == truth[id]
            # Majority may guess on a tie, which only flatters it.
            right["majority"] += Counter(one.labels).most_common(1)[0][0] == truth[id]
    weighted, majority = (100 * right[rule] / (50 * len(cast)) for rule in ("weighted", "majority"))
    assert majority == pytest.approx(76.7, abs=0.7)
    assert weighted > max(majority + 1, 78)


def test_gold_is_looked_up_in_three_queries(worked, django_assert_num_queries):
    with django_assert_num_queries(3):
        gold = gold_of(worked.questions.exclude(entity=None), Rule.MAJORITY)
    names = dict(worked.labels.values_list("pk", "name"))
    assert [(gold[pk].outcome, names.get(gold[pk].label)) for pk in sorted(gold)] == [
        ("votes", "negative"),
        ("votes", "neutral"),
        ("dismissed", None),
        ("votes", "positive"),
        ("unlabelled", None),
    ]
