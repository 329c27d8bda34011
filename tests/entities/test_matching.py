import pytest
from hypothesis import given
from hypothesis import strategies as st

from labeling.entities.catalogue import Entry
from labeling.entities.matching import Matcher, locate
from labeling.entities.spelling import fold, is_short_capitals, origins
from labeling.entities.words import snap

AWKWARD = ["👨‍👩‍👧", "👍🏽", "❤️", "&amp;", "&lt;3", "\r\n", "  ", "İ", "ß", "ﬁ", "é", "e\u0301", "한", "…", "word", "_"]
awkward_text = st.lists(st.sampled_from(AWKWARD)).map("".join)


def entry(name):
    return Entry(name, case_sensitive=[name] if is_short_capitals(name) else [])


def mentions(text, *names):
    found = Matcher((name, entry(name)) for name in names).find(text)
    return {name: [text[start:end] for start, end in spans] for name, spans in found.items()}


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("iPhone", "IPHONE, iphone's case, #iPhone @iphone", ["IPHONE", "iphone", "iPhone", "iphone"]),
        (
            "Taylor Swift",
            "#TaylorSwift @taylor_swift Taylor\r\n Swift’s",
            ["TaylorSwift", "taylor_swift", "Taylor\r\n Swift"],
        ),
        ("taylor_swift", "I love Taylor  Swift", ["Taylor  Swift"]),
        ("AT&T", "👍🏽 AT&amp;T and #ATT", ["AT&amp;T", "ATT"]),
        ("McDonald's", "McDonald’s #mcdonalds", ["McDonald’s", "mcdonalds"]),
        ("Coca-Cola", "coca cola", ["coca cola"]),
        ("Istanbul", "İİİ İSTANBUL", ["İSTANBUL"]),
        ("Straße", "ß STRASSE", ["STRASSE"]),
        ("Beyoncé", "Beyonce\u0301!", ["Beyonce\u0301"]),
        ("Οδυσσεύς", "ΟΔΥΣΣΕΎΣ", ["ΟΔΥΣΣΕΎΣ"]),
        ("東京", "今日は東京に行く", ["東京"]),
        ("iPhone", "新しいiPhoneが欲しい ❤️iPhone❤️", ["iPhone", "iPhone"]),
        ("삼성", "삼성이 좋다", ["삼성"]),
        ("مصر", "أحب مصر كثيرا", ["مصر"]),
        ("C++", "C++ and #C", ["C++"]),
        ("$AAPL", "buy $aapl, not AAPL", ["$aapl"]),
        ("US", "the US told us, #US", ["US", "US"]),
        ("NASA", "nasa", ["nasa"]),
        ("Amazon", "amazon.com is down", ["amazon"]),
    ],
)
def test_a_name_is_found_however_it_is_written(name, text, expected):
    assert mentions(text, name) == {name: expected}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Apple", "pineapple apples @apple_fan #AppleFan"),
        ("Apple", "http://apple.com/apple www.apple.com pic.twitter.com/apple me@apple.com"),
        ("The Rapist", "therapist"),
        ("Don", "don't DON’T"),
        ("amp", "this &amp; that"),
        ("Cafe", "café cafe\u0301"),
        ("사", "삼성"),
        ("राम", "रामायण"),
    ],
)
def test_a_name_is_not_found_inside_a_word_or_link(name, text):
    assert mentions(text, name) == {}


def test_the_longest_name_wins_and_the_shorter_is_still_found_elsewhere():
    found = mentions("New York Times in New York", "York", "New York", "New York Times")
    assert found == {"New York Times": ["New York Times"], "New York": ["New York"]}


def test_an_empty_list_finds_nothing():
    assert mentions("anything") == {}


@given(awkward_text, st.sampled_from(["Taylor Swift", "TAYLOR\r\nSWIFT", "taylor_swift"]), awkward_text)
def test_offsets_slice_out_the_mention_whatever_surrounds_it(before, mention, after):
    start = len(before) + 1
    assert locate(entry("Taylor Swift"), f"{before} {mention} {after}") == [(start, start + len(mention))]


@given(st.text() | awkward_text)
def test_every_folded_offset_has_an_origin(text):
    offsets = list(origins(text))
    assert len(offsets) == len(fold(text)) + 1
    assert offsets == sorted(offsets)
    assert offsets[-1] == len(text)


@pytest.mark.parametrize(
    ("text", "selected", "expected"),
    [
        ("my new iPhone died", " iPh", "iPhone"),
        ("so 👨‍👩‍👧 cute", "👩", "👨‍👩‍👧"),
        ("a 👍🏽 b", "👍", "👍🏽"),
        ("AT&amp;T rocks", "T&a", "AT&amp;"),
        ("今日は東京に行く", "東京", "東京"),
        ("Obama's plan", "bam", "Obama"),
    ],
)
def test_a_selection_grows_to_whole_words_and_emoji(text, selected, expected):
    start = text.index(selected)
    assert text[slice(*snap(text, start, start + len(selected)))] == expected


@given(awkward_text, st.integers(0, 20), st.integers(1, 20))
def test_a_snapped_selection_holds_what_was_selected(text, start, length):
    span = snap(text, start, start + length)
    selected = text[start : start + length].strip()
    assert selected in text[slice(*span)] if selected else span is None
