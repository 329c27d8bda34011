import gzip
import io
import json
import zipfile

import pyarrow.parquet
import pytest
import xlsxwriter

from labeling.errors import Refusal
from labeling.reading import limits
from labeling.reading.records import LeftOut

CSV = b"id,text\n1,Hello\n"


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def workbook(sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for place, cells in rows.items():
                sheet.write_row(place, cells)
    return file.getvalue()


PACKED = {
    "a.csv.gz": gzip.compress(CSV),
    "a.zip": zipped({"README.txt": "Notes", "__MACOSX/._a.csv": "x", "data/a.csv": CSV}),
    "nested.zip": zipped({"a.csv.gz": gzip.compress(CSV)}),
    "account.zip": zipped({"a.txt": "x", "data/tweets.js": 'window.YTD.tweets.part0 = [{"id": 1, "text": "Hello"}]'}),
    "a.xlsx": workbook({"Notes": {"A1": ["About"]}, "Data": {"B2": ["May"], "B4": ["ID", "Text"], "B5": [1, "Hello"]}}),
}


@pytest.mark.parametrize("name", PACKED)
def test_the_tweets_are_found_inside(read, name):
    assert [(row.id, row.text) for row in read(PACKED[name], name)] == [("1", "Hello")]


def test_a_sheet_can_be_chosen_and_keeps_its_row_numbers(read):
    book = workbook({"A": {"A1": ["text"], "A2": ["a"]}, "B": {"A3": ["id", "text"], "A4": [1.45e18, 12345]}})
    (row,) = read(book, "a.xlsx", sheet="B")
    assert (row.line, row.text) == (4, "12345")
    assert not row.id.startswith("145")


def test_parquet_keeps_long_ids_beside_a_null(read_path, tmp_path):
    table = pyarrow.table({"id": [1450000000000000001, None], "text": ["NA", None]})
    pyarrow.parquet.write_table(table, tmp_path / "a.parquet")
    first, second = read_path(tmp_path / "a.parquet")
    assert (first.id, first.text, second) == ("1450000000000000001", "NA", LeftOut(2, "It has no text."))


BAD = {
    "empty": (b"", "empty"),
    "cut gzip": (gzip.compress(CSV)[:-9], "damaged"),
    "cut zip": (zipped({"a.csv": CSV})[:-9], "damaged"),
    "cut Parquet": (b"PAR1 and no more", "damaged"),
    "zip of pictures": (zipped({"a.png": "x"}), "holds no"),
    "PDF": (b"%PDF-1.7", "PDF"),
    "web page": (b"<!DOCTYPE html><p>Sign in", "web page"),
    "far-off cell": (workbook({"A": {"A1": ["text"], "XFD1048576": ["x"]}}), "limit of 8,000,000 cells"),
    "no text column": (b"colour,size\nred,3\n", "--text"),
}


@pytest.mark.parametrize(("content", "cause"), BAD.values(), ids=BAD)
def test_a_bad_file_is_refused_with_its_name_and_cause(read, content, cause):
    with pytest.raises(Refusal, match=f"tweets.csv.*{cause}"):
        read(content)


@pytest.mark.parametrize("pack", [gzip.compress, lambda content: zipped({"a.csv": content})])
def test_an_archive_that_unpacks_to_too_much_is_refused(read, monkeypatch, pack):
    monkeypatch.setattr(limits, "PACKING_ALLOWANCE", limits.MB)
    with pytest.raises(Refusal, match="unpacks to more than"):
        read(pack(b"a\n" * 2 * limits.MB))


def test_a_file_or_a_line_over_the_limit_is_refused(read, monkeypatch):
    with pytest.raises(Refusal, match="line longer"):
        read(b"text\n" + b"a" * limits.RECORD_CHARACTERS)
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    with pytest.raises(Refusal, match="larger than the limit"):
        read(CSV)


def test_a_text_over_the_limit_is_left_out(read):
    assert "25,000 characters" in read("id,text\n1," + "a" * 25_001)[0].reason


def test_a_workbook_that_repeats_a_long_text_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", limits.MB)
    with pytest.raises(Refusal, match="unpacks to more than"):
        read(workbook({"A": {"A1": ["a" * 30_000] * 50}}), "a.xlsx")


def test_parquet_gives_the_ids_in_a_range_index_and_the_text_in_bytes(read_path, tmp_path):
    index = {"index_columns": [{"kind": "range", "name": "id", "start": 7, "stop": 11, "step": 2}]}
    table = pyarrow.table({"text": ["Café".encode(), b"Tea"], "picture": [b"\xff", b"\0"]})
    pyarrow.parquet.write_table(table.replace_schema_metadata({"pandas": json.dumps(index)}), tmp_path / "a.parquet")
    assert [(row.id, row.text) for row in read_path(tmp_path / "a.parquet")] == [("7", "Café"), ("9", "Tea")]


def test_a_cell_merged_down_belongs_to_each_of_its_rows(read_path, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        for row, cells in enumerate([["id", "text", "annotator", "label"], *[["", "", who, "pos"] for who in "abc"]]):
            sheet.write_row(row + 1, 1, cells)
        sheet.merge_range("B3:B4", "7")
        sheet.merge_range("C3:C4", "Good")
    first, second, third = read_path(tmp_path / "a.xlsx")
    assert (first.id, second.id, second.text, third) == ("7", "7", "Good", LeftOut(5, "It has no text."))
