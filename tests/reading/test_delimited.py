import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from labeling.errors import Refusal
from labeling.reading.records import LeftOut
from labeling.reading.tables import read_table

CLEAN = 'id,text,label\n1,"Café, at last 🎉",positive\n2,Late again,negative\n'
EXPECTED = [("1", "Café, at last 🎉", "positive"), ("2", "Late again", "negative")]
AS_SAVED = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-le"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "bare CR": CLEAN.replace("\n", "\r"),
    "title": "Tweets\n\n" + CLEAN,
    "padded title": "Tweets of May,,\n,,\n" + CLEAN,
    "comments": '# An "open quote\n# id, as given\n' + CLEAN,
    "separator hint": "sep=,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n2", "\n\n,,\n  \n2") + ",,\n",
    "header case": CLEAN.replace("id,text,label", "Tweet ID ,TEXT, Sentiment"),
    "label spelling": CLEAN.replace("positive", " POS ").replace("negative", "Negative."),
    "repeated header": CLEAN.replace("\n2", "\nid,text,label\n2"),
    "semicolons": "id;text;label\n1;Café, at last 🎉;positive\n2;Late again;negative",
    "tabs": "id\ttext\tlabel\n1\tCafé, at last 🎉\tpositive\n2\tLate again\tnegative",
    "pipes": "id|text|label\n1|Café, at last 🎉|positive\n2|Late again|negative",
    "spaces after commas": 'id, text, label\n1, "Café, at last 🎉", positive\n2, Late again, negative',
    "title with a comma": "Tweets, May, 2024\n" + CLEAN,
    "facts above": "Exported by,script\nDate,May\nTweets,2\n" + CLEAN,
    "joined files": CLEAN.replace("\n2", "\n\ufeffid,text,label\n2"),
    "R's table": '"id" "text" "label"\n"1" 1 "Café, at last 🎉" "positive"\n"2" 2 "Late again" "negative"\n',
    "R's tabs": '"id"\t"text"\t"label"\n"1"\t1\t"Café, at last 🎉"\t"pos"\n"2"\t2\t"Late again"\t"neg"\n',
    "ids as floats": CLEAN.replace("\n1,", "\n1.0,"),
}


def summary(rows):
    return [row if isinstance(row, LeftOut) else (row.id, row.text, row.label) for row in rows]


@pytest.mark.parametrize("content", AS_SAVED.values(), ids=AS_SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, content):
    assert summary(read(content)) == EXPECTED


@pytest.mark.parametrize("text", ["NA", "null", "12345", "=1+1", "'=1+1", " padded ", "#tag", "text", "&amp; <b>"])
def test_a_text_is_kept_as_it_came(read, text):
    assert [row.text for row in read(f"id,text\n1,{text}\n")] == [text]


def test_long_ids_stay_exact_beside_a_blank(read):
    rows = read("id,text\n1450000000000000001,one\n,two\n007,three\n")
    assert [rows[0].id, rows[2].id] == ["1450000000000000001", "007"]


def test_rounded_ids_do_not_merge_tweets(read):
    assert len({row.id for row in read("id,text\n1.4E+18,one\n1.4E+18,two\n")}) == 2


def test_an_unclosed_quote_swallows_no_row(read):
    rows = read('id,text,label\n1,"So much fun,negative\n2,Fine,neutral\n3,"Yes, good",positive\n')
    assert [row.text for row in rows] == ['"So much fun', "Fine", "Yes, good"]


def test_bare_quotes_in_a_tab_file_are_text(read):
    rows = read('100001\tnegative\t"So much fun\n100002\tneutral\tMonday"\n100003\tpositive\t"Yes"\n', "a.tsv")
    assert [row.text for row in rows] == ['"So much fun', 'Monday"', '"Yes"']


def test_rows_left_out_carry_their_line_in_the_file(read):
    rows = read('id,text\n1,"two\nlines"\n2,\n3,a, b\n4,x\0\n5,fine\n')
    assert [row.line for row in rows if isinstance(row, LeftOut)] == [4, 5, 6]
    assert rows[-1].text == "fine"


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_one_tweet_a_line_is_not_split_at_commas(read, name):
    lines = ["Gold!", "Well, that was good", "Read my, post", "It rains", "No commas", "#sun"]
    assert [row.text for row in read("\n".join(lines), name)] == lines


def test_an_unknown_header_is_not_taken_for_a_tweet(read):
    content = "Nummer\tStimmung\tBeitrag\n100001\tpositive\tGut\n100002\tnegative\tSchlecht\n"
    with pytest.raises(Refusal, match="No column is plainly the text"):
        read(content, "a.tsv")
    assert [row.text for row in read(content, "a.tsv", text="beitrag")] == ["Gut", "Schlecht"]


@pytest.mark.parametrize("above", ["", "# Exported in May, by script\n"])
def test_sentiment140_is_known_without_a_header(read, above):
    (row,) = read(above + '"4","3","Mon May 11 03:17:40 UTC 2009","NO_QUERY","reader","A good book"\n')
    assert (row.id, row.text, row.label, row.cells["author"]) == ("3", "A good book", "positive", "reader")


def test_semeval_topics_are_targets_and_deleted_tweets_are_left_out(read):
    rows = read("100001\tpixel\tpositive\tMy Pixel is great\n100002\tpixel\tneutral\tNot Available\n", "a.tsv")
    assert (rows[0].target, rows[0].spans, rows[0].label) == ("pixel", ((3, 8),), "positive")
    assert isinstance(rows[1], LeftOut)


def test_two_strengths_become_labels_by_the_papers_rule(read):
    rows = read("2\t2\tSo so\n4\t2\tGreat\n3\t2\tGood, but\n1\t-3\tBad\n", "a.txt")
    assert [row.label for row in rows] == ["neutral", "positive", "negative", "negative"]


def test_ragged_wide_votes_use_the_files_own_legend(read):
    content = '# Codes: 1 = negative, 2 = positive\rtweet.id\tcontent\trating.1\trating.2\r7\t"a\rb"\t1\t2\r8\tc\t2\r'
    assert [(row.text, row.votes) for row in read(content, "a.tsv")] == [
        ("a\rb", (("rating.1", "negative"), ("rating.2", "positive"))),
        ("c", (("rating.1", "positive"),)),
    ]


def test_columns_of_a_file_without_a_header_go_by_number(read):
    rows = read("a,1,First one\nb,0,Second one\n", no_header=True, id="1", label=["2"], map={"0": "neg", "1": "pos"})
    assert summary(rows) == [("a", "First one", "positive"), ("b", "Second one", "negative")]


@pytest.mark.parametrize(
    "content",
    [
        "id,text\n1,Привет, как дела\n".encode("cp1251"),
        "id,text\n1,It’s a café\n".encode("mac_roman"),
        "id,text\n1,It’s a café\n".encode("cp1252"),
        "id,text\n1,Olé\n".encode() + b"2,caf\xe9\n",
    ],
)
def test_a_doubtful_encoding_is_refused_with_the_fix(read, content):
    with pytest.raises(Refusal, match="--encoding"):
        read(content)


def test_a_named_encoding_is_used(read):
    assert read("id,text\n1,Привет\n".encode("cp1251"), encoding="cp1251")[0].text == "Привет"


def test_only_a_flagged_row_loses_its_formula_guard(read):
    rows = read("id,text,guarded\n1,'@you hi,1\n2,''=2,1\n3,'@quoted,\n")
    assert [row.text for row in rows] == ["@you hi", "'=2", "'@quoted"]


def test_any_table_is_read_by_the_expected_names(write):
    path = write("My list\n\nEntity ;CONCEPT\nPixel;Product\n")
    assert list(read_table(path, ["entity", "concept"])) == [(4, {"entity": "Pixel", "concept": "Product"})]


TEXTS = st.text(st.sampled_from("ab ,;|\"'#\n\ré🎉"), min_size=1, max_size=12).filter(str.strip)


@settings(derandomize=True, max_examples=150, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(TEXTS, min_size=1, max_size=5), st.sampled_from(",;\t|"), st.sampled_from([0, csv.QUOTE_ALL]))
def test_whatever_a_csv_writer_wrote_comes_back(read, texts, separator, quoting):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, quoting=quoting).writerows([("id", "text"), *enumerate(texts)])
    assert [row.text for row in read(file.getvalue())] == texts


@pytest.mark.parametrize(("header", "given"), [("Tweet,Kind,By", {}), ("review,kind,by", {"text": "review"})])
@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_row_whose_cells_are_column_names_does_not_replace_the_header(read, header, given, place):
    lines = ["One,reply,brand", "Two,reply,brand"]
    lines.insert(place, "Three,post,user")
    assert [row.text for row in read("\n".join([header, *lines]), **given)] == [line.split(",")[0] for line in lines]


@pytest.mark.parametrize("content", ["#happy\n#sun\nTweet\nlove it", "Morning\nso tired\n\nMessage\nlove it"])
def test_a_tweet_of_one_word_is_no_header(read, content):
    assert [row.text for row in read(content, "a.txt")] == [line for line in content.split("\n") if line]


@pytest.mark.parametrize("header", ["", "Nr,Beitrag,Wert\n"])
def test_columns_given_by_number_lose_no_first_row(read, header):
    rows = read(header + "1,Good one,1\n2,Bad one,0\n", text="2", label=["3"], map={"0": "neg", "1": "pos"})
    assert [(row.text, row.label) for row in rows] == [("Good one", "positive"), ("Bad one", "negative")]


def test_a_data_frames_numbered_header_is_no_tweet(read):
    assert [row.text for row in read("0,1\n5,Good one\n6,Bad one\n", text="1")] == ["Good one", "Bad one"]


def test_a_byte_order_mark_inside_a_text_stays(read):
    assert read('id,text\n1,"a\n\ufeffb"\n')[0].text == "a\n\ufeffb"


def test_quotes_in_rs_table_lose_their_backslash(read):
    assert read('"text"\n"1" "a \\"b\\" c"\n', "a.txt")[0].text == 'a "b" c'
