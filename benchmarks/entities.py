"""Score discovery on the Broad Twitter Corpus, and time matching and search. GOLDFINCH_DATA names the public data."""

import csv
import json
import os
import resource
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.suite import corpus
from benchmarks.suite.report import print_table
from labeling.entities.ranking import MIN_TWEETS, rank_candidates
from labeling.entities.spelling import bare_key
from labeling.entities.spotting import proper_nouns
from learning.ner import join_tags
from tests.installation import Installation

SECTIONS = {"H (tuned on)": "btc-h.conll", "G (held out)": "btc-g.conll"}
TOP = 50

main = click.Group(help=__doc__)
data_option = click.option("--data", envvar="GOLDFINCH_DATA", required=True, type=click.Path(path_type=Path))


@main.command()
@data_option
def discovery(data: Path) -> None:
    """Precision and recall of what `goldfinch discover` proposes."""
    rows = []
    for section, name in SECTIONS.items():
        tweets = dict(_tagged_tweets(data / "entities" / name))
        in_tweets = Counter(key for names in tweets.values() for key in names)
        recurring = {key for key, count in in_tweets.items() if count >= MIN_TWEETS}
        with TemporaryDirectory() as folder:
            goldfinch = Installation(Path(folder, "home"))
            goldfinch.run("import", "btc", _write(Path(folder, "tweets.csv"), ["id", "text"], enumerate(tweets)))
            for method, options in {"model": [], "text alone": ["--no-model"]}.items():
                result = json.loads(goldfinch.run("discover", "btc", "--json", *options).stdout)
                assert not result["note"], result["note"]
                keys = [bare_key(proposal["entity"]) for proposal in result["proposals"]]
                right = [key in in_tweets for key in keys]
                shares = sum(right) / len(keys), sum(right[:TOP]) / TOP, len(recurring & set(keys)) / len(recurring)
                rows.append([section, method, str(len(keys)), *(f"{s:.0%}" for s in shares), str(len(recurring))])
    header = ["Section", "Method", "Proposals", "Precision", f"Of the first {TOP}", "Recall", "Recurring names"]
    print_table("Discovery", header, rows)


def _tagged_tweets(path: Path) -> Iterator[tuple[str, set[str]]]:
    """Each text, rebuilt from its tokens, and the keys of the names in it. The corpus splits "@" from its handle."""
    for block in path.read_text(encoding="utf-8").split("\n\n"):
        text, words = "", []
        for token, _, tag in (line.rpartition("\t") for line in block.splitlines()):
            text += " " if text and not text.endswith(("@", "#")) else ""
            words.append((len(text), len(text) + len(token), tag))
            text += token
        if text.strip():
            yield text, {bare_key(text[start:end]) for start, end, _ in join_tags(words)} - {""}


@main.command()
@data_option
def matching(data: Path) -> None:
    """Match the 1,000 most frequent names in SemEval's training tweets over 100,000 copies of those tweets."""
    with (data / "semeval" / "train.csv").open(encoding="utf-8", newline="") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    names = [[candidate.name] for candidate in rank_candidates(texts, proper_nouns(texts))[:1000]]
    with TemporaryDirectory() as folder:
        goldfinch = _installation(folder)
        tweets = _write(Path(folder, "tweets.csv"), ["id", "text"], enumerate(islice(cycle(texts), 100_000)))
        goldfinch.run("import", "matching", tweets)
        entities = _write(Path(folder, "entities.csv"), ["entity"], names)
        for attempt in ("First", "Again"):
            began, processor = time.perf_counter(), _children_seconds()
            outcome = goldfinch.run("entities", "matching", entities).stdout.strip()
            seconds, processor = time.perf_counter() - began, _children_seconds() - processor
            click.echo(f"{attempt}: {seconds:.1f} s, {processor:.1f} s of CPU. {outcome}")


@main.command()
def search() -> None:
    """Time searches and filters over 1,000,000 made-up tweets with 300,000 votes."""
    with TemporaryDirectory() as folder:
        goldfinch = _installation(folder)
        goldfinch.run("import", "bench", corpus.write_tweets(Path(folder, "tweets.csv"), 1_000_000))
        goldfinch.run("entities", "bench", corpus.write_entities(Path(folder, "entities.csv")))
        goldfinch.python("from benchmarks.suite.history import add_history; add_history('bench', 300_000)")
        click.echo(goldfinch.python("from benchmarks.entities_search import measure; measure()"))


def _installation(folder: str) -> Installation:
    """On PostgreSQL where DATABASE_URL names an empty database."""
    return Installation(Path(folder, "home"), DATABASE_URL=os.environ.get("DATABASE_URL", ""), GOLDFINCH_ENCODER="none")


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _write(path: Path, header: list[str], rows: Iterable[Sequence[object]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


if __name__ == "__main__":
    main()
