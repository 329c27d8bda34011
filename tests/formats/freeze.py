"""Store a small installation in today's format, for every later release to open.

Run it as `python -m tests.formats.freeze VERSION`.
Its tweets are the demo's model-written ones, and its votes are simulated.
"""

import sqlite3
import sys
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

from tests.installation import Installation

FILL = """
from django.test.utils import setup_test_environment
from tests.whole.busy import make_busy_study
setup_test_environment()
make_busy_study()
"""


def freeze(version, scratch):
    installation = Installation(scratch / "home", GOLDFINCH_ENCODER="none")
    installation.run("migrate")
    installation.python(FILL)
    installation.run("export", "busy", scratch / "export")
    (scratch / "agreement.json").write_text(installation.run("agreement", "busy", "--json").stdout)
    with closing(sqlite3.connect(installation.home / "goldfinch.sqlite3")) as database:
        database.execute("VACUUM")
    kept = ["home/goldfinch.sqlite3", "home/files/**/*", "export/*.jsonl", "agreement.json"]
    with zipfile.ZipFile(Path(__file__).with_name(f"{version}.zip"), "w", zipfile.ZIP_LZMA) as archive:
        for path in sorted(path for pattern in kept for path in scratch.glob(pattern) if path.is_file()):
            archive.write(path, path.relative_to(scratch))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        freeze(sys.argv[1], Path(folder))
