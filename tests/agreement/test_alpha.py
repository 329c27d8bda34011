import krippendorff
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from labeling.agreement.alpha import NO_PAIRS, ONE_LABEL, estimate
from labeling.agreement.annotators import by_annotator, by_pair
from labeling.agreement.breakdown import by_label, confusions
from labeling.agreement.levels import three_levels
from labeling.agreement.table import Units, VoteRow, table_of

LABELS = "abcde"
# A row for each question and a column for each annotator; None is a missing vote.
grids = st.lists(st.lists(st.sampled_from([*LABELS, None]), min_size=4, max_size=4), min_size=8, max_size=30)


def rows_of(grid, entity=None, start=0, **flags):
    return [
        VoteRow(f"t{start + question}", entity, annotator, label, **flags)
        for question, labels in enumerate(grid)
        for annotator, label in enumerate(labels)
        if label
    ]


def levels_of(rows, **options):
    return three_levels(table_of(rows, LABELS), **options)


def oracle(grid, scale="nominal"):
    counts = np.array([[list(row).count(label) for label in LABELS] for row in grid])
    assume(counts[counts.sum(axis=1) >= 2].any(axis=0).sum() >= 2)
    return pytest.approx(krippendorff.alpha(value_counts=counts, level_of_measurement=scale))


def units_of(grid):
    """With the annotators numbered by their columns."""
    rows = rows_of(grid)
    votes = table_of(rows, LABELS)
    votes["annotator"] = [row.annotator for row in rows]
    return Units(votes, len(LABELS))


@pytest.mark.parametrize("scale", ["nominal", "ordinal"])
@given(grids)
def test_alpha_equals_the_krippendorff_packages(scale, grid):
    expected = oracle(grid, scale)
    found = levels_of(rows_of(grid), ordinal=scale == "ordinal")["tweet"]
    assert found["alpha"] == expected
    assert found["low"] <= found["alpha"] <= found["high"] <= 1
    assert found["units"] == sum(row.count(None) <= 2 for row in grid)


@given(grids, st.randoms())
def test_the_order_of_the_votes_changes_no_figure(grid, random):
    rows = [row._replace(entity=entity) for entity in (None, "x") for row in rows_of(grid)]
    rows += [row._replace(entity=f"e{int(row.tweet[1:]) % 4}") for row in rows_of(grid[::-1])]
    shuffled = levels_of(random.sample(rows, len(rows)))
    for level, figure in levels_of(rows).items():
        assert shuffled[level] == pytest.approx(figure)


@given(grids)
def test_alpha_without_an_annotator_is_that_of_the_remaining_votes(grid):
    oracle(grid)
    for row in by_annotator(units_of(grid)):
        rest = [labels[: row["annotator"]] + labels[row["annotator"] + 1 :] for labels in grid]
        assert row["alpha_without"] == oracle(rest)


@given(grids)
def test_a_pairs_alpha_is_that_of_their_own_votes(grid):
    oracle(grid)
    for row in by_pair(units_of(grid)):
        theirs = [(labels[row["annotator"]], labels[row["partner"]]) for labels in grid]
        shared = [pair for pair in theirs if None not in pair]
        assert (row["shared"], row["alpha"]) == (len(shared), oracle(shared))
        assert row["agreement"] == pytest.approx(np.mean([one == other for one, other in shared]))


@given(grids)
def test_a_labels_alpha_treats_the_other_labels_as_one(grid):
    oracle(grid)
    for row in by_label(units_of(grid)):
        binary = [[label and "ab"[label == LABELS[row["label"]]] for label in labels] for labels in grid]
        assert row["alpha"] == oracle(binary)


@given(grids)
def test_confusions_share_out_all_disagreement_and_predict_a_merge(grid):
    oracle(grid)
    pairs = confusions(units_of(grid))
    assume(pairs)
    merge = {LABELS[pairs[0]["versus"]]: LABELS[pairs[0]["label"]]}
    assert sum(pair["share"] for pair in pairs) == pytest.approx(1)
    assert pairs[0]["alpha_if_merged"] == oracle([[merge.get(label, label) for label in row] for row in grid])


@pytest.mark.parametrize(
    ("grid", "reason", "units"), [([], NO_PAIRS, 0), (["a", "b"], NO_PAIRS, 0), (["aa", "aaa", "b"], ONE_LABEL, 2)]
)
def test_an_undefined_alpha_comes_with_its_reason(grid, reason, units):
    found = levels_of(rows_of(grid))["tweet"]
    assert (found["alpha"], found["low"], found["reason"], found["units"]) == (None, None, reason, units)


def test_copies_of_a_question_within_one_tweet_do_not_narrow_the_interval():
    counts = np.array([[3, 0], [0, 3], [2, 1]] * 20)
    once = estimate(counts)
    together, apart = estimate(counts.repeat(9, axis=0), np.arange(60).repeat(9)), estimate(counts.repeat(9, axis=0))
    assert together.high - together.low == pytest.approx(once.high - once.low, rel=0.15)
    assert apart.high - apart.low < (once.high - once.low) / 2


@pytest.mark.parametrize(("sampled", "basis", "units"), [(29, "all", 39), (30, "sample", 30)])
def test_the_sample_is_the_basis_from_thirty_usable_questions(sampled, basis, units):
    sample = rows_of([["aa", "bb"][number % 2] for number in range(sampled)] + ["a"] * 5)
    found = levels_of(sample + rows_of(["ab"] * 10, start=100, in_sample=False))["tweet"]
    assert (found["basis"], found["units"], found["alpha"] == 1) == (basis, units, basis == "sample")


def test_only_the_first_two_votes_on_demand_count():
    assert levels_of(rows_of(["abaa", "bb", "aa"], on_demand=True)) == levels_of(rows_of(["ab", "bb", "aa"]))


def test_not_this_entity_is_no_vote():
    rows = rows_of(["aa", "bb", "ab", "a"], "x")
    assert levels_of([*rows, VoteRow("t0", "x", 2, None), VoteRow("t3", "x", 1, None)]) == levels_of(rows)


def test_an_entity_gets_each_annotators_most_frequent_label_and_none_on_a_tie():
    rows = rows_of(["aab", "aba", "bba"], "x") + rows_of(["ccc", "cca"], "y") + rows_of(["bb"], "z")
    found = levels_of(rows + rows_of(["aa", "ab"], "tied"))["entity"]
    expected = levels_of(rows_of(["aba", "cc", "bb", "a"]))["tweet"]
    assert (found["alpha"], found["units"]) == (pytest.approx(expected["alpha"]), 3)
    assert found["low"] < found["alpha"] < found["high"]
