import pytest

from labeling.entities.catalogue import Entry, add_entities
from labeling.entities.marking import mark_target
from labeling.errors import Refusal
from tests.builders import add_tweets, add_votes


def started(study, text):
    (tweet,) = add_tweets(study, [text])
    add_votes(tweet, {})
    tweet.refresh_from_db()
    return tweet


def mark(tweet, selected, name=""):
    start = tweet.text.rindex(selected)
    return mark_target(tweet.study, tweet, start, start + len(selected), name)


def test_a_marked_target_is_snapped_and_opens_for_everyone(study, annotators):
    target = mark(started(study, "👍🏽 love my Pixel"), "ixe")
    assert (target.entity.name, target.spans, target.state) == ("Pixel", [[11, 16]], "open")
    assert target.slots.count() == study.overlap
    assert not target.entity.matched


@pytest.mark.parametrize("mention", ["#TaylorSwift", "taylor swift's", "Tay", "@taylor_swift"])
def test_a_known_name_gives_the_known_entity(study, mention):
    known = add_entities(study, [Entry("Taylor Swift", aliases=["Tay"])], None)
    assert [mark(started(study, f"so {mention} wow"), mention).entity] == known


def test_a_second_mention_moves_neither_the_first_nor_another_target(study, listed):
    tweet = started(study, "he said Obama &amp; Oprah")
    obama, oprah = listed("Obama", "Oprah")
    assert mark(tweet, "he", "Obama").spans == [[0, 2], [8, 13]]
    listed("Biden")
    assert (obama.targets.get().spans, oprah.targets.get().spans) == ([[0, 2], [8, 13]], [[20, 25]])


@pytest.mark.parametrize(("start", "end"), [(1, 2), (2, 2), (-1, 1), (0, 9)])
def test_a_selection_without_words_is_refused(study, start, end):
    with pytest.raises(Refusal, match="Select the words"):
        mark_target(study, started(study, "a b"), start, end)


def test_an_excluded_entity_cannot_be_marked(study):
    study.entities.create(name="Obama", excluded=True)
    with pytest.raises(Refusal, match="excluded"):
        mark(started(study, "Obama"), "Obama")
