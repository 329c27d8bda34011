"""Small files that would take a great deal of memory, read by a process under a cap."""

import gzip
import subprocess
import sys

import pyarrow.parquet
import pytest

from tests.installation import ROOT

READ = """
import resource, sys
from pathlib import Path
from labeling.errors import Refusal
from labeling.reading.tweets import read_tweets

resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
try:
    list(read_tweets(Path(sys.argv[1])))
except Refusal as refusal:
    print(refusal)
print(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
"""


def packed_zeros(path):
    path.write_bytes(gzip.compress(b"0" * 2**24) * 8)


def nested_arrays(path):
    path.write_text('[{"text": ' + "[" * 5_000_000)


def one_huge_text_in_every_row(path):
    column = pyarrow.DictionaryArray.from_arrays([0] * 600, ["a" * 2_000_000])
    pyarrow.parquet.write_table(pyarrow.table({"text": column}), path, store_schema=False)


def rows_of_separators(path):
    path.write_text("id,text\n" + ("1" + "," * 1_000_000 + "\n") * 60)


def a_new_key_in_every_row(path):
    path.write_text("".join(f'{{"text": "Hi", "key {number}": 1}}\n' for number in range(2001)))


@pytest.mark.parametrize(
    "make", [packed_zeros, nested_arrays, one_huge_text_in_every_row, rows_of_separators, a_new_key_in_every_row]
)
def test_it_is_refused_in_little_memory(tmp_path, make):
    make(tmp_path / "file")
    result = subprocess.run([sys.executable, "-c", READ, tmp_path / "file"], capture_output=True, text=True, cwd=ROOT)
    refusal, kilobytes = result.stdout.splitlines()
    assert "limit" in refusal
    assert int(kilobytes) < 400_000
