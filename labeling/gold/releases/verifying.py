"""Check a release from its files alone."""

import math
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory

import orjson

from labeling.errors import Refusal
from labeling.gold.export.cases import Gold
from labeling.gold.export.description import FILE_NAME, LAYOUT
from labeling.gold.export.files import checksum, files_in, write_tables
from labeling.gold.export.options import Contents, Options
from labeling.gold.export.tables import Row
from labeling.gold.releases import derived
from labeling.gold.releases.derived import CHECKSUMS, FIGURES
from labeling.gold.rules import Rule
from labeling.reading.archives import unpacked


def verify_release(path: Path, fingerprint: str = "") -> Row:
    """Returns the release's figures and its fingerprint, or refuses with the first difference."""
    if path.is_dir():
        return _verify(path, fingerprint)
    with unpacked([path]) as files:
        folder = next((file.parent for file in files if file.name == CHECKSUMS), None)
        if folder is None or not all(file.is_relative_to(folder) for file in files):
            raise Refusal(f"{path.name} is not a release's zip.")
        return _verify(folder, fingerprint)


def _verify(folder: Path, fingerprint: str) -> Row:
    if not (folder / CHECKSUMS).is_file():
        raise Refusal(f"This is not a release: it has no {CHECKSUMS}.")
    _check_files(folder)
    actual = checksum(folder / CHECKSUMS)
    if fingerprint and fingerprint.strip().lower() != actual:
        raise Refusal(f"This is not the release with that fingerprint. Its own is {actual}.")
    try:
        summary, figures = (orjson.loads((folder / name).read_bytes()) for name in (FILE_NAME, FIGURES))
        if summary["goldfinch_export"] != LAYOUT:
            raise Refusal("This release was made by a later version of Goldfinch. Upgrade, and try again.")
        _check_gold(folder, summary, figures)
        _check_alphas(folder, summary, figures)
    except (ValueError, LookupError, TypeError, AttributeError, FileNotFoundError) as error:
        raise Refusal(f"The release's files are not as Goldfinch writes them: {error!r}.") from None
    return figures | {"fingerprint": actual}


def _check_files(folder: Path) -> None:
    listed, actual = (folder / CHECKSUMS).read_bytes().decode(errors="replace"), derived.checksums_of(folder)
    then, now = ({line[66:]: line[:64] for line in text.splitlines()} for text in (listed, actual))
    for name in sorted(then.keys() | now.keys()):
        if then.get(name) != now.get(name):
            change = "is missing" if name not in now else "was added" if name not in then else "has changed"
            raise Refusal(f"{name} {change} since the release was made, according to {CHECKSUMS}.")
    if listed != actual:
        raise Refusal(f"{CHECKSUMS} has changed since the release was made.")


def _check_gold(folder: Path, summary: Row, figures: Row) -> None:
    """Write every table and split again from the questions and votes, and compare them line by line."""
    given = summary["options"]
    options = Options(rule=Rule(given["rule"]), contents=Contents.RELEASE, ids_only=given["ids_only"])
    gold = Gold(summary, options.rule)
    with TemporaryDirectory() as scratch:
        again = Path(scratch)
        write_tables(gold.rows(lambda: derived.cases_in(folder)), summary, options, again)
        splits = derived.write_splits(again, figures["seed"])
        for path in files_in(again):
            name = path.relative_to(again).as_posix()
            if line := _first_difference(path, folder / name):
                raise Refusal(f"{name}, line {line}, does not follow from the release's votes and decisions.")
    for name, file in summary["files"].items():
        if (folder / name).parent != folder or checksum(folder / name) != file["sha256"]:
            raise Refusal(f"{name} has changed since the release was made, according to {FILE_NAME}.")
    if splits != figures["splits"] or any(summary[part] != counts for part, counts in gold.summary().items()):
        raise Refusal("The release's counts do not match its rows.")


def _first_difference(first: Path, second: Path) -> int | None:
    with first.open("rb") as one, second.open("rb") as other:
        return next((number for number, (a, b) in enumerate(zip_longest(one, other), 1) if a != b), None)


def _check_alphas(folder: Path, summary: Row, figures: Row) -> None:
    card = (folder / derived.CARD).read_text(encoding="utf-8")
    for level, actual in derived.alphas_in(folder, summary).items():
        stated, alpha = figures["alpha"][level], actual["alpha"]
        if alpha is None or stated["alpha"] is None:
            is_same = alpha == stated["alpha"]
        else:
            is_same = math.isclose(alpha, stated["alpha"], abs_tol=1e-9) and f"| {stated['alpha']:.3f} |" in card
        if not is_same or (stated["units"], stated["basis"]) != (actual["units"], actual["basis"]):
            raise Refusal(f"The stated {level} alpha is not the one that the release's votes give.")
