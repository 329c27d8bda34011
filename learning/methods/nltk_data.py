"""Finds and fetches NLTK's data. Finding does not import NLTK, so the web process can ask."""

import os
import stat
import sys
from importlib.util import find_spec
from pathlib import Path

CORPORA = ("wordnet", "sentiwordnet", "opinion_lexicon", "masc_tagged")
FETCH = "goldfinch fetch-nltk"
INSTALL = "pip install 'goldfinch-annotator[methods]'"


def folders() -> list[Path]:
    """Where NLTK looks for its data, in its order."""
    named = [Path(folder).expanduser() for folder in os.environ.get("NLTK_DATA", "").split(os.pathsep) if folder]
    prefix = Path(sys.prefix)
    system = ["/usr/share", "/usr/local/share", "/usr/lib", "/usr/local/lib"]
    if sys.platform == "win32":
        system = [os.environ.get("APPDATA", "C:\\"), "C:\\", "D:\\"]
    parents = [Path.home(), prefix, prefix / "share", prefix / "lib", *map(Path, system)]
    return named + [parent / "nltk_data" for parent in parents]


def obstacle() -> str | None:
    """What keeps NLTK's corpora from being read, with the command that mends it, or None."""
    if find_spec("nltk") is None:
        return f"It needs NLTK. Run: {INSTALL} && {FETCH}"
    for copies in map(_copies, CORPORA):
        if not copies:
            return f"It needs NLTK's data. Run: {FETCH}"
        if all(map(_others_can_write, copies)):
            return f"NLTK reads no data that other accounts can change. Run: chmod -R go-w {copies[0].parent}"
    return None


def fetch() -> bool:
    """Download the missing corpora with NLTK's own downloader, and say whether all arrived."""
    import nltk

    missing = [corpus for corpus in CORPORA if not _copies(corpus)]
    return all(nltk.download(corpus, download_dir=str(folders()[0]), quiet=True) for corpus in missing)


def _copies(corpus: str) -> list[Path]:
    candidates = (folder / "corpora" / name for folder in folders() for name in (corpus, f"{corpus}.zip"))
    return [path for path in candidates if os.access(path, os.R_OK)]


def _others_can_write(corpus: Path) -> bool:
    paths = [corpus, *corpus.glob("*")]
    return os.name == "posix" and any(path.stat().st_mode & (stat.S_IWGRP | stat.S_IWOTH) for path in paths)
