import json
import shutil

import pytest

from labeling.agreement.headline import current_headline
from labeling.errors import Refusal
from labeling.gold.export.options import Format
from labeling.intake.commands import import_paths
from labeling.intake.tasks import start_undo
from labeling.models import Question, Slot, Study, Tweet
from labeling.queue.settling import settle
from labeling.queue.starting import start_next_tweet
from labeling.reading.choices import Choices
from labeling.studies.lifecycle import change_study, create_study
from tests.builders import add_member, add_tweets, add_votes, run_jobs
from tests.gold.exports import export, import_into, rows

NOTHING = {"tweets": 0, "targets": 0, "votes": 0, "decisions": 0, "skipped": 0}


def everything_in(study, folder):
    """All that an export can say about a study, but its name."""
    export(study, folder, "--rule", "weighted")
    summary = json.loads((folder / "study.json").read_text()) | {"name": "", "files": ""}
    tables = {path.name: rows(path) for path in folder.glob("*.jsonl")}
    for row in tables["questions.jsonl"]:
        row["position"] = row["position"] and round(row["position"], 12)  # A workbook keeps 16 digits.
    return summary, tables


def counts(source):
    return {key: source.report[key] for key in NOTHING}


@pytest.mark.parametrize("format", Format)
def test_a_restored_study_is_the_same_study_and_restoring_again_adds_nothing(worked, tmp_path, format):
    folder = export(worked, tmp_path / "out", "--format", format)
    add_member(create_study("copy", None), "manager", "manager")
    copy = import_into("copy", folder).study
    assert everything_in(copy, tmp_path / "copy") == everything_in(worked, tmp_path / "original")
    assert current_headline(copy) == current_headline(worked)
    assert copy.decisions.count() == 1
    assert counts(import_into("copy", folder)) == NOTHING


def test_unfinished_questions_are_served_again_from_a_zip(worked, tmp_path):
    archive = shutil.make_archive(tmp_path / "out", "zip", export(worked, tmp_path / "out"))
    copy = import_into("copy", tmp_path / archive).study
    slots = Slot.objects.filter(study=copy, free_from__isnull=False).values_list("question__tweet__text", flat=True)
    assert sorted(slots) == ["secretword 1 about Acme", *["secretword 7 about Acme"] * 3]


@pytest.mark.parametrize("options", [[], ["--names"], ["--ids-only"]])
def test_a_studys_own_export_adds_nothing_to_it(worked, tmp_path, options):
    assert counts(import_into(worked.slug, export(worked, tmp_path / "out", *options))) == NOTHING
    assert worked.members.count() == 7


def test_named_annotators_come_back_apart_from_accounts_of_the_same_name(worked, tmp_path):
    account = add_member(create_study("copy", None), "username2")
    copy = import_into("copy", export(worked, tmp_path / "out", "--names")).study
    assert not account.votes.exists()
    votes = [study.votes.filter(member__name="username2").count() for study in (copy, worked)]
    assert votes[0] == votes[1] > 0


def test_without_the_unlabelled_tweets_the_sample_does_not_take_in_what_a_model_picked(worked, tmp_path):
    copy = import_into("copy", export(worked, tmp_path / "out", "--contents", "labelled")).study
    assert copy.tweets.count() == worked.tweets.count() - 2
    assert start_next_tweet(copy) is None
    assert list(copy.tweets.filter(route="uncertain").values_list("in_sample", flat=True)) == [False, False]


def test_an_ids_only_export_needs_its_texts_first_and_then_gives_the_same_gold(worked, tmp_path):
    folder = export(worked, tmp_path / "ids", "--ids-only")
    with pytest.raises(Refusal, match="Import the tweets with their texts first"):
        import_into("copy", folder)
    texts = worked.tweets.filter(erased=False).order_by("pk").values_list("external_id", "text")
    (tmp_path / "texts.json").write_text(json.dumps([{"id": id, "text": text} for id, text in texts]))
    import_into("copy", tmp_path / "texts.json")
    copy = import_into("copy", folder).study
    ours, theirs = (rows(export(study, tmp_path / study.slug) / "tweets.jsonl") for study in (copy, worked))
    assert {row["id"]: row["label"] for row in ours} == {row["id"]: row["label"].lower() for row in theirs}


def test_complete_questions_keep_their_gold_in_a_study_with_a_higher_overlap(worked, tmp_path):
    add_tweets(create_study("copy", None, overlap=5), 1)
    copy = import_into("copy", export(worked, tmp_path / "out")).study
    assert len(rows(export(copy, tmp_path / "copy") / "tweets.jsonl")) == len(rows(tmp_path / "out/tweets.jsonl"))


def test_votes_on_demand_that_had_stopped_keep_their_gold_in_a_study_without_them(study, annotators, tmp_path):
    change_study(study, None, votes_on_demand=True)
    question = add_votes(add_tweets(study, 1)[0], dict.fromkeys(annotators[:2], "mixed"), "uncertain")
    Question.objects.update(on_demand=True)
    settle(study, [question.pk])
    add_tweets(create_study("copy", None), ["another"])
    assert import_into("copy", export(study, tmp_path / "out")).questions.get().state == "agreed"


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx", "parquet"])
def test_an_exports_gold_files_also_import_on_their_own_as_decisions(worked, tmp_path, format):
    folder = export(worked, tmp_path / "out", "--format", format, "--contents", "gold")
    with pytest.raises(Refusal, match="Import its tweets and targets files"):
        import_into("copy", folder)
    source = import_into("copy", folder / f"tweets.{format}", folder / f"targets.{format}")
    assert counts(source) == NOTHING | {"tweets": 17, "targets": 2, "decisions": 18}


def test_what_contradicts_the_study_is_reported_and_changes_nothing(worked, tmp_path):
    folder = export(worked, tmp_path / "out")
    copy = import_into("copy", folder).study
    Tweet.objects.filter(study=copy, text="null").update(text="another text")
    copy.votes.filter(question__tweet__text="-1").update(label=copy.labels.get(name="mixed"))
    Study.objects.filter(pk=copy.pk).update(overlap=2)
    assert counts(import_into("copy", folder)) == NOTHING | {"skipped": 7}
    assert Study.objects.get(pk=copy.pk).overlap == 2


def test_a_restored_export_can_be_undone_but_for_erased_ids_and_restored_again(worked, tmp_path):
    manager = add_member(create_study("copy", None), "manager", "manager")
    start_undo(import_into("copy", export(worked, tmp_path / "out")), manager)
    run_jobs()
    copy = manager.study
    assert list(copy.tweets.values_list("erased", "text")) == [(True, "")]
    assert (copy.votes.count(), copy.entities.count(), copy.members.count()) == (0, 0, 1)

    change_study(Study.objects.get(pk=copy.pk), None, overlap=7)
    import_into("copy", tmp_path / "out")
    assert (Study.objects.get(pk=copy.pk).overlap, copy.votes.count()) == (worked.overlap, worked.votes.count())


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("votes.jsonl", '"label":"mixed"', '"label":"unheard of"', r"votes.jsonl, line \d+: .unheard of. is not"),
        ("votes.jsonl", '"seconds":1.5', '"seconds":"inf"', "not a possible seconds"),
        ("questions.jsonl", '"spans":[[19,23]]', '"spans":[[19,999]]', "not a possible spans"),
        ("questions.jsonl", '"state":"open"', '"state":"lost"', "not a possible state"),
        ("study.json", '"overlap": 3', '"overlap": 0', "overlap must be between"),
        ("study.json", '"retired": false', '"retired": []', 'its "labels" are not'),
        ("study.json", '"goldfinch_export": 1', '"goldfinch_export": 2', "later version"),
        ("study.json", '"goldfinch_export"', '"other"', "not from a Goldfinch export"),
        ("study.json", '"rows": ', '"rows": 9', "was exported with"),
        ("study.json", "{", "", "not valid JSON"),
    ],
)
def test_a_damaged_export_is_refused_by_its_cause_and_leaves_nothing(worked, tmp_path, name, old, new, cause):
    path = export(worked, tmp_path / "out") / name
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    copy = create_study("copy", None)
    with pytest.raises(Refusal, match=cause):
        import_into("copy", path.parent)
    assert not Question.objects.filter(study=copy).exists()
    assert (copy.tweets.count(), copy.labels.count(), copy.entities.count(), copy.members.count()) == (0, 5, 0, 0)


def test_a_studys_own_votes_file_adds_no_vote(worked, tmp_path):
    assert import_into(worked.slug, export(worked, tmp_path / "out") / "votes.jsonl").report["votes"] == 0
    assert worked.members.count() == 7


@pytest.mark.parametrize("order", [1, -1])
def test_named_and_pseudonymous_exports_hold_the_same_annotators(worked, tmp_path, order):
    first, second = [export(worked, tmp_path / "named", "--names"), export(worked, tmp_path / "hidden")][::order]
    import_into("copy", first)
    assert import_into("copy", tmp_path / "hidden/votes.jsonl").report["votes"] == 0
    assert counts(import_into("copy", second)) == NOTHING


def test_options_are_not_ignored_for_an_export(worked, tmp_path):
    folder = export(worked, tmp_path / "out")
    with pytest.raises(Refusal, match="--ignore-labels"):
        import_paths("copy", [folder], Choices(ignore_labels=True))
    assert import_paths("copy", [folder], Choices(labels=["spam", "ham"])).study.labels.filter(name="spam").exists()


def test_an_edit_to_an_exports_gold_is_not_passed_over_in_silence(worked, tmp_path):
    path = export(worked, tmp_path / "out") / "tweets.jsonl"
    assert import_into("copy", path.parent).report["notes"] == []
    path.write_bytes(path.read_bytes().replace(b'"label":"', b'"label":"not ', 1))
    [note] = import_into("copy", path.parent).report["notes"]
    assert note.startswith("tweets.jsonl was changed")


def test_ids_only_writes_no_span_that_quotes_its_tweet(study, write, tmp_path):
    long = "one secret that goes on for many words"
    spans = [("Acme: my secret", 4), ("my secret", 9), (f"{long}, and then it goes on for as many more", len(long))]
    lines = [json.dumps({"text": text, "label": [[0, end, "negative"]]}) for text, end in spans]
    import_into("demo", write("\n".join(lines), "spans.jsonl"))
    folder = export(study, tmp_path / "out", "--ids-only")
    assert not any("secret" in path.read_text() for path in folder.iterdir())
    assert rows(folder / "targets.jsonl")[0]["entity"] == "Acme"
    assert counts(import_into("demo", folder)) == NOTHING
