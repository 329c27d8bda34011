import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labeling.errors import Refusal
from labeling.reading import mentions
from labeling.reading.choices import parse_map
from labeling.reading.records import LeftOut


def test_a_numeric_code_is_never_guessed(read):
    with pytest.raises(Refusal, match=r"Line 2 .* “4”.*--map"):
        read("text,label\nGood,4\n")


def test_mapped_codes_match_however_the_number_is_written(read):
    rows = read("text,label\na,4.0\nb,-1\nc,9\nd,\ne,NA\n", map=parse_map("4=positive,-1=negative,9="))
    assert [row.label for row in rows] == ["positive", "negative", "", "", ""]


def test_an_unknown_label_is_refused_unless_labels_are_ignored(read):
    with pytest.raises(Refusal, match="unknown label “angry”"):
        read("text,label\nGrr,angry\n")
    assert read("text,label\nGrr,angry\n", ignore_labels=True)[0].label == ""


def test_long_and_wide_votes_read_alike(read):
    long = read("id,text,worker,label\n1,Hi,first,pos\n1,Hi,second,neg\n")
    (wide,) = read("id,text,first,second\n1,Hi,pos,neg\n")
    assert long[0].votes + long[1].votes == wide.votes == (("first", "positive"), ("second", "negative"))


def test_a_models_column_is_not_taken_for_labels(read):
    (row,) = read("text,predicted_sentiment,vader\nHi,positive,negative\n")
    assert (row.label, row.votes) == ("", ())


def test_a_target_column_that_holds_labels_is_the_label(read):
    (row,) = read("text,target\nHi,positive\n")
    assert (row.label, row.target) == ("positive", "")


def test_a_target_without_offsets_is_found_in_the_text(read):
    (row,) = read("text,entity,label\nLady Gaga! #ladygaga,lady_gaga,positive\n")
    assert row.spans == ((0, 9), (12, 20))


@pytest.mark.parametrize("offsets", ["40,45", "x,2", "3,3", "1,4"])
def test_offsets_that_miss_the_target_leave_the_row_out(read, offsets):
    (row,) = read(f"text,target,start,end\nLove my Pixel,Pixel,{offsets}\n")
    assert isinstance(row, LeftOut)
    assert "offset" in row.reason


@settings(derandomize=True, max_examples=100)
@given(
    st.lists(st.sampled_from(["👩‍🔧", "👍🏽", "&amp;", "  ", "\r\n", "שלום", "é", "a"]), max_size=6).map("".join),
    st.sampled_from([("utf-32-le", 4), ("utf-16-le", 2), ("utf-8", 1)]),
)
def test_offsets_slice_out_the_mention_however_they_were_counted(before, coding):
    text, start = f"{before} Pixel, yes", len(f"{before} ".encode(coding[0])) // coding[1]
    assert mentions.from_offsets("pixel", text, str(start), str(start + 5)) == [(len(before) + 1, len(before) + 6)]


def test_an_annotator_who_starts_late_in_a_wide_file_is_not_lost(read):
    rows = read("text,first,second,third\n" + "Hi,pos,neg,\n" * 600 + "Bye,,,neu\n")
    assert rows[-1].votes == (("third", "neutral"),)
    with pytest.raises(Refusal, match=r"line 602.*--label"):
        read("text,first,second\n" + "Hi,pos,\n" * 600 + "Bye,,neu\n")


def test_labels_that_differ_by_a_sign_stay_apart(read):
    assert [row.label for row in read("text,label\na,a\nb,A-\n", scheme=["A", "A-", "B"])] == ["A", "A-"]


@pytest.mark.parametrize(
    ("entity", "text", "found"),
    [
        ("US", "because of you", []),
        ("US", "The US let us down", ["US"]),
        ("Ford", "I cannot afford it", []),
        ("AT&T", "I love AT&amp;T", ["AT&amp;T"]),
        ("iPhone", "two iphones, #myiphonerocks", ["iphone", "iphone"]),
        ("東京", "今日は東京に", ["東京"]),
    ],
)
def test_a_name_is_not_found_inside_another_word(entity, text, found):
    assert [text[start:end] for start, end in mentions.find(entity, text)] == found


@pytest.mark.parametrize(
    ("entity", "text", "start"),
    [
        ("Pixel", "I love Pixel so", 6),
        ("Pixel", "I love Pixel so", 8),
        ("Pixel", "Tea &amp; my Pixel too", 9),
        ("Pixel 8", "😀😀 I love Pixel so", 12),
    ],
)
def test_offsets_that_are_a_little_off_are_put_right(entity, text, start):
    [(first, last)] = mentions.from_offsets(entity, text, str(start), str(start + 5))
    assert text[first:last] == "Pixel"


@pytest.mark.parametrize(
    ("entity", "mention", "rest"),
    [("Acme", "#Acme", ""), ("Acme Air", "@acmeair", ""), ("Pixel", "Pixels", ""), ("Acme", "Pixel", "8")],
)
def test_offsets_that_are_right_are_not_moved(entity, mention, rest):
    end = 3 + len(mention)
    assert mentions.from_offsets(entity, f"My {mention}{rest} too", "3", str(end)) == [(3, end)]


def test_an_alias_cannot_be_a_piece_of_a_word():
    with pytest.raises(mentions.BadOffsets):
        mentions.from_offsets("Google", "I love Pixel so", "6", "11")
