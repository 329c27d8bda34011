import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from labeling.browse import index, listing
from labeling.browse.signatures import bits_of, slices_of
from tests.builders import add_tweets, run_jobs


@given(st.lists(st.text(), min_size=1, max_size=4), st.integers(0, 3), st.integers(0, 5), st.integers(1, 8))
def test_a_text_has_every_bit_of_any_part_of_it(texts, place, start, length):
    place %= len(texts)
    slices = np.unpackbits(slices_of(range(len(texts)), texts, len(texts)), axis=1)
    assert slices[bits_of(texts[place][start : start + length]), place].all()


def test_the_index_narrows_across_blocks_and_hides_no_later_import(study, monkeypatch):
    monkeypatch.setattr(listing, "FEW", 1)
    monkeypatch.setattr(index, "BLOCK", 8)
    tweets = add_tweets(study, ["A NEEDLE", *["only hay"] * 8, "needles 東京"])
    listing.find_tweets(study, {})
    run_jobs()
    assert sorted(index.candidates(study, [{"needle"}])) == [tweets[0].pk, tweets[9].pk]
    assert index.candidates(study, [{"needle"}, {"東"}]) == [tweets[9].pk]

    add_tweets(study, ["a later needle"])
    assert listing.find_tweets(study, {"q": "needle"}).count() == 3
