"""What follows from a release's own files. Making a release and verifying one both compute it here."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from hashlib import sha256
from pathlib import Path

import orjson

from labeling.gold.export.cases import LEVELS, Case
from labeling.gold.export.files import checksum, files_in
from labeling.gold.export.tables import Row
from labeling.models import NOT_THIS_ENTITY

FIGURES, CARD, CHECKSUMS = "release.json", "README.md", "SHA256SUMS"
SPLITS = ("train", "dev", "test")
HELD_OUT_SHARE = 0.1


def rows_in(path: Path) -> Iterator[Row]:
    with path.open("rb") as file:
        yield from map(orjson.loads, file)


def cases_in(folder: Path) -> Iterator[Case]:
    """Votes stand in the order of their questions, and a tweet's targets follow it."""
    votes = rows_in(folder / "votes.jsonl")
    vote, tweet = next(votes, None), None
    for question in rows_in(folder / "questions.jsonl"):
        tweet = tweet if tweet and question["entity"] else question
        case = Case(tweet, question, [])
        while vote and (vote["tweet_id"], vote["entity"]) == (question["tweet_id"], question["entity"]):
            case.votes.append(vote)
            vote = next(votes, None)
        yield case
    if vote:
        raise ValueError("a vote has no question")


def alphas_in(folder: Path, summary: Row) -> dict[str, Row]:
    from labeling.agreement.levels import three_levels
    from labeling.agreement.table import VoteRow, table_of

    votes = (
        VoteRow(
            case.question["tweet_id"],
            case.question["entity"],
            vote["annotator"],
            None if vote["label"] == NOT_THIS_ENTITY else vote["label"],
            case.is_in_sample(bool(summary["draw"])),
            case.question["on_demand"],
        )
        for case in cases_in(folder)
        for vote in case.votes
        if vote["counted"]
    )
    return three_levels(table_of(votes, [label["name"] for label in summary["labels"]]))


def write_splits(folder: Path, seed: int) -> dict[str, dict[str, int]]:
    """Deal the gold files' lines into splits, and count them. An empty split gets no file."""
    split_of, sizes = _assign(folder, seed), {level: dict.fromkeys(SPLITS, 0) for level in LEVELS}
    (folder / "splits").mkdir()
    for level in LEVELS:
        with ExitStack() as stack, (folder / f"{level}.jsonl").open("rb") as gold:
            files = {}
            for line in gold:
                split = split_of.get(orjson.loads(line)["group"], "train")
                if split not in files:
                    files[split] = stack.enter_context((folder / split_name(level, split)).open("wb"))
                files[split].write(line)
                sizes[level][split] += 1
    return sizes


def split_name(level: str, split: str) -> str:
    return f"splits/{level}-{split}.jsonl"


def _assign(folder: Path, seed: int) -> dict[str, str]:
    """The groups that are held out. Duplicates, and a tweet and its targets, share a group."""
    sizes: Counter[str] = Counter()
    is_sampled: dict[str, bool] = defaultdict(lambda: True)
    for level in LEVELS:
        for row in rows_in(folder / f"{level}.jsonl"):
            sizes[row["group"]] += 1
            is_sampled[row["group"]] &= row["in_sample"]
    order = sorted(sizes, key=lambda group: sha256(f"{seed} {group}".encode()).digest())
    split_of: dict[str, str] = {}
    for split in ("test", "dev"):
        room = round(HELD_OUT_SHARE * sizes.total())
        for group in order:
            if sizes[group] <= room and group not in split_of and (split == "dev" or is_sampled[group]):
                split_of[group], room = split, room - sizes[group]
    return split_of


def checksums_of(folder: Path) -> str:
    """As `sha256sum` writes them."""
    names = (path.relative_to(folder).as_posix() for path in files_in(folder))
    return "".join(f"{checksum(folder / name)}  {name}\n" for name in names if name != CHECKSUMS)
