import csv
import json
import re
import zipfile
from collections import Counter
from hashlib import sha256

import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from labeling.errors import Refusal
from labeling.gold.export.guard import guarded_csv
from labeling.gold.export.options import Format
from labeling.models import Member
from labeling.reading.tables import read_table
from labeling.studies.members import change_member
from labeling.studies.scheme import change_label, remove_label
from tests.builders import add_decision, add_tweets, add_votes
from tests.gold.exports import AWKWARD, export, import_into, rows, run


def csv_rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=";" if path.name.startswith("sts_") else ","))


def content_of(path):
    if path.suffix == ".parquet":
        return str(pyarrow.parquet.read_table(path).to_pylist())
    if path.suffix == ".xlsx":
        with zipfile.ZipFile(path) as archive:
            return "".join(archive.read(name).decode() for name in archive.namelist())
    return path.read_text(encoding="utf-8")


def test_the_default_export_is_unanimous_gold_as_jsonl(worked, tmp_path):
    folder = export(worked, tmp_path / "out")
    names = {"tweets", "targets", "entities", "votes", "questions"}
    assert {path.name for path in folder.iterdir()} == {"study.json", *(f"{name}.jsonl" for name in names)}
    tweets = rows(folder / "tweets.jsonl")
    assert [(row["text"], row["label"]) for row in tweets] == [
        *((text, "positive") for text in AWKWARD),
        ("secretword 2 about Acme", "neutral"),
        ("secretword 4 about Acme", "Other"),
        ("secretword 6 about Acme", "mixed"),
    ]
    first, decided = tweets[0], tweets[len(AWKWARD)]
    assert (first["id"], first["reached"], first["route"]) == ("1234567890123456789", "votes", "random")
    assert (decided["reached"], decided["route"], decided["vote_counts"]["mixed"]) == ("decision", "uncertain", 1)
    targets = rows(folder / "targets.jsonl")
    assert [row["text"][row["start"] : row["end"]] for row in targets] == ["Acme Corp", "Acme"]
    entities = rows(folder / "entities.jsonl")
    assert [(row["entity"], row["label"], row["targets"]) for row in entities] == [
        ("Acme Corp", "negative", 1),
        ("Acme", "neutral", 1),
    ]


def test_every_vote_is_written_and_says_whether_it_counts(worked, tmp_path):
    votes = rows(export(worked, tmp_path / "out") / "votes.jsonl")
    assert len(votes) == worked.votes.count()
    assert sum(not vote["counted"] for vote in votes) == 8  # One surplus, one set aside, six on excluded tweets.
    assert sum(vote["label"] == "not-this-entity" for vote in votes) == 3


def test_a_tie_among_an_entitys_targets_leaves_it_without_a_label(worked, tmp_path):
    acme = rows(export(worked, tmp_path / "out", "--rule", "majority") / "entities.jsonl")[1]
    assert (acme["label"], acme["counts"]["neutral"], acme["counts"]["positive"]) == (None, 1, 1)


def test_the_weighted_rule_gives_each_labels_probability(worked, tmp_path):
    tweets = rows(export(worked, tmp_path / "out", "--rule", "weighted") / "tweets.jsonl")
    assert tweets[0]["probabilities"]["positive"] > 0.9
    assert [row["probabilities"]["neutral"] for row in tweets if row["reached"] == "decision"] == [1]


def test_annotators_have_lasting_pseudonyms_unless_names_are_asked_for(worked, tmp_path):
    first, second, named = (
        {vote["annotator"] for vote in rows(export(worked, tmp_path / "out", *options) / "votes.jsonl")}
        for options in ([], [], ["--names"])
    )
    assert first == second and len(first) == 6 and not any("username" in name for name in first)
    assert named == {*(f"username{number}" for number in range(1, 6)), "username1 (2)"}


def test_votes_outlive_a_removed_member_and_a_renamed_or_removed_label(study, manager, annotators, tmp_path):
    for tweet, label in zip(add_tweets(study, 2), ["positive", "mixed"], strict=True):
        add_votes(tweet, dict.fromkeys(annotators, label))
    change_member(annotators[0], manager, state=Member.State.REMOVED)
    change_label(study.labels.get(name="positive"), "good", "positive", 2, manager)
    remove_label(study.labels.get(name="mixed"), manager)
    folder = export(study, tmp_path / "out")
    assert [row["label"] for row in rows(folder / "tweets.jsonl")] == ["good", "mixed"]
    assert len(rows(folder / "votes.jsonl")) == 6


def test_parquet_and_xlsx_hold_texts_and_ids_exactly_and_as_text(worked, tmp_path):
    expected = [[row["id"], row["text"]] for row in rows(export(worked, tmp_path / "jsonl") / "tweets.jsonl")]
    table = pyarrow.parquet.read_table(export(worked, tmp_path / "p", "--format", "parquet") / "tweets.parquet")
    assert [[row["id"], row["text"]] for row in table.to_pylist()] == expected
    workbook = export(worked, tmp_path / "x", "--format", "xlsx") / "tweets.xlsx"
    sheet = CalamineWorkbook.from_path(workbook).get_sheet_by_name("tweets", load_merged_cells=False)
    assert [row[:2] for row in sheet.to_python()[1:]] == expected
    assert "<f>" not in content_of(workbook)


@pytest.mark.parametrize(
    ("format", "name", "column"), [("csv", "tweets.csv", "text"), ("sts-gold", "sts_gold_tweet.csv", "tweet")]
)
def test_csv_guards_formulas_unless_exact_and_reads_back_either_way(worked, tmp_path, format, name, column):
    guarded = export(worked, tmp_path / "guarded", "--format", format)
    cells = [cell for path in guarded.glob("*.csv") for row in csv_rows(path) for cell in row.values()]
    assert "'@someone thanks" in cells and not [cell for cell in cells if re.match(r"[=+\-@\t\r]", cell)]
    exact = export(worked, tmp_path / "exact", "--format", format, "--exact")
    assert [row[column] for row in csv_rows(exact / name)][: len(AWKWARD)] == AWKWARD
    for folder in (guarded, exact):
        tweets = import_into(folder.name, folder / name).tweets.order_by("pk")
        assert [tweet.text for tweet in tweets][: len(AWKWARD)] == AWKWARD


@given(st.lists(st.text("'=+-@\t\r\n\",; a", max_size=6), min_size=1, max_size=4), st.booleans())
def test_any_cell_survives_the_guard(tmp_path_factory, texts, exact):
    path = tmp_path_factory.getbasetemp() / "guarded.csv"
    with guarded_csv(path, ["id", "text"], exact=exact) as write:
        for text in texts:
            write([["1", text]])
    assert [cells for _, cells in read_table(path, ["id", "text"])] == [{"id": "1", "text": text} for text in texts]


@pytest.mark.parametrize("format", Format)
def test_an_ids_only_export_holds_no_text_and_no_name(worked, tmp_path, format):
    export(worked, tmp_path / "out", "--names")
    folder = export(worked, tmp_path / "out", "--format", format, "--ids-only")
    written = " ".join(f"{path.name} {content_of(path)}" for path in folder.rglob("*"))
    for secret in ("secretword", "username", "manager", "someone", "lines on", "مرحبا", "2020-01"):
        assert secret not in written
    assert sha256(AWKWARD[0].encode()).hexdigest() in written and "1234567890123456789" in written


def test_ids_only_refuses_real_names(worked, tmp_path):
    with pytest.raises(Refusal, match="never names"):
        export(worked, tmp_path / "out", "--ids-only", "--names")


def test_sts_gold_has_its_own_layout_and_refuses_a_label_without_a_code(worked, tmp_path):
    folder = export(worked, tmp_path / "out", "--format", "sts-gold")
    assert (folder / "sts_gold_entity_in_tweet.csv").read_text().splitlines()[:2] == [
        '"tweet_id";"entity";"entity_sentiment"',
        '"1234567890123456789";"acme_corp";"0"',
    ]
    before = {path: path.read_bytes() for path in folder.iterdir()}
    add_decision(add_tweets(worked, 1)[0], "<b>odd</b>, {{ x }}")
    for target in (folder, tmp_path / "new"):
        with pytest.raises(Refusal, match='no code for the label "<b>odd'):
            export(worked, target, "--format", "sts-gold")
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    assert not (tmp_path / "new").exists()


def test_an_export_replaces_the_last_one_and_leaves_other_files_alone(worked, tmp_path):
    folder = export(worked, tmp_path / "out")
    (folder / "notes.txt").write_text("mine")
    export(worked, folder, "--format", "csv", "--contents", "gold")
    assert {p.name for p in folder.iterdir()} == {
        "notes.txt",
        "study.json",
        "tweets.csv",
        "targets.csv",
        "entities.csv",
    }


@pytest.mark.parametrize("name", ["tweets.jsonl", "study.json"])
@pytest.mark.parametrize("exported_before", [False, True])
def test_a_file_that_the_user_wrote_is_replaced_only_by_force(study, tmp_path, name, exported_before):
    if exported_before:
        export(study, tmp_path)
    (tmp_path / name).write_text("mine")
    with pytest.raises(Refusal, match="--force"):
        export(study, tmp_path)
    assert (tmp_path / name).read_text() == "mine"
    assert (export(study, tmp_path, "--force") / name).read_text() != "mine"


def test_an_empty_export_says_what_is_missing(study, annotators, tmp_path):
    assert "has no tweets" in run("export", study.slug, tmp_path)
    first, second = add_tweets(study, 2)
    assert "No tweet has a vote" in run("export", study.slug, tmp_path)
    add_votes(first, {annotators[0]: "positive"})
    add_votes(second, dict(zip(annotators, ["positive", "positive", "negative"], strict=True)))
    said = run("export", study.slug, tmp_path)
    assert "1 question is not complete: each needs 3 votes" in said and "1 question is disputed" in said
    assert "no gold" not in run("export", study.slug, tmp_path, "--rule", "majority")
    assert study.events.filter(subject="exports").count() == 4


def test_the_debate_votes_give_the_published_gold_counts(db, data_dir, tmp_path):
    study = import_into("debate", data_dir / "votes/debate.csv").study
    expected = {
        "unanimous": (569, 347, 53, 151),
        "majority": (1196, 710, 245, 482),
        "two-thirds": (1195, 709, 241, 481),
    }
    for rule, counts in expected.items():
        labels = Counter(row["label"] for row in rows(export(study, tmp_path, "--rule", rule) / "tweets.jsonl"))
        assert labels == dict(zip(["negative", "positive", "mixed", "other"], counts, strict=True))


def test_sts_gold_comes_back_row_for_row(db, data_dir, tmp_path):
    study = import_into("sts", *(data_dir / "sts-gold").glob("*.csv")).study
    export(study, tmp_path, "--format", "sts-gold", "--exact")
    for name in ("sts_gold_tweet.csv", "sts_gold_entity_in_tweet.csv"):
        ours, theirs = (
            sorted(map(json.dumps, csv_rows(folder / name))) for folder in (tmp_path, data_dir / "sts-gold")
        )
        assert ours == theirs
    totals = csv_rows(tmp_path / "sts_gold_entity_aggregated.csv")
    assert (len(totals), sum(int(n) for row in totals for key, n in row.items() if key != "entity")) == (58, 405)


VOTING_DURING_AN_EXPORT = """
from pathlib import Path
from threading import Thread
from labeling.gold.export.exporting import export_to_folder
from labeling.gold.export.options import Options
from labeling.studies.lifecycle import create_study
from tests.builders import add_member, add_tweets, add_votes

study = create_study("busy", None, overlap=1)
member, tweets = add_member(study, "annotator1"), add_tweets(study, 3)
add_votes(tweets.pop(), {{member: "positive"}})

def vote_meanwhile(*progress):
    voter = Thread(target=add_votes, args=(tweets.pop(), {{member: "negative"}}))
    voter.start()
    voter.join()

export_to_folder(study, Options(rule="weighted"), Path({folder!r}), vote_meanwhile)
print(study.votes.count())
"""


def test_people_vote_during_an_export_and_it_still_shows_one_moment(installation_on_each_database, tmp_path):
    installation_on_each_database.run("migrate")
    stored = installation_on_each_database.python(VOTING_DURING_AN_EXPORT.format(folder=str(tmp_path / "out")))
    assert stored == "3"
    assert [len(rows(tmp_path / "out" / name)) for name in ("votes.jsonl", "tweets.jsonl")] == [1, 1]


PLAN_OF_AN_EXPORT = """
from labeling.demo.study import add_demo
from labeling.gold.export.loading import StoredCases
from labeling.gold.export.options import Options
from labeling.gold.export.streams import one_view
from labeling.studies.lifecycle import create_study

add_demo()
study = create_study("new", None)
with one_view():
    print(StoredCases(study, Options(contents="labelled"), print).questions.explain())
"""


def test_postgresql_joins_in_linear_time_for_a_study_that_its_statistics_do_not_know(installation, postgres_url):
    installation.env["DATABASE_URL"] = postgres_url
    installation.run("migrate")
    plan = installation.python(PLAN_OF_AN_EXPORT)
    assert "Join" in plan
    assert "Nested Loop" not in plan
