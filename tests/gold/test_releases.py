import json
import os
import subprocess
import sys
from collections import defaultdict
from importlib.util import find_spec

import pytest
from django.core.files.storage import default_storage

from labeling.agreement.headline import current_headline
from labeling.errors import Refusal
from labeling.gold.export.files import checksum, files_in
from labeling.gold.releases.derived import checksums_of
from labeling.gold.releases.erasure import note_erasure
from labeling.models import Route, Tweet
from tests.builders import add_decision, add_target, add_tweets, add_votes, page_client
from tests.gold.exports import AWKWARD, export, import_into, rows, run


def release(study, folder, *options):
    run("release", study.slug, folder, *options)
    return folder


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files_in(folder)}


def test_a_release_states_the_studys_alphas_and_keeps_the_disputed_rest(worked, tmp_path):
    folder = release(worked, tmp_path / "release")
    stated, card = json.loads((folder / "release.json").read_text())["alpha"], (folder / "README.md").read_text()
    for level, figure in current_headline(worked).items():
        assert stated[level] == pytest.approx({key: figure[key] for key in stated[level]})
    assert f"| tweet | {stated['tweet']['alpha']:.3f} |" in card and r"| \<b\>odd\</b\>, {{ x }} |" in card
    reasons = sorted(row["reached"] for row in rows(folder / "disputed.jsonl"))
    assert reasons == ["dismissed", "disputed", "disputed", "disputed", "unfinished"]
    assert "> secretword 2 about Acme" in (folder / "guidelines.md").read_text()
    assert not {"note", "cast_at"} & rows(folder / "votes.jsonl")[0].keys()
    assert import_into("copy", folder).report["votes"] == worked.votes.count()


def test_an_ids_only_release_holds_no_text_and_no_name(worked, tmp_path):
    folder = release(worked, tmp_path / "release", "--ids-only", "--rule", "weighted")
    written = b" ".join(contents(folder).values()).decode()
    assert not [secret for secret in ("secretword", "username", "someone", "lines on") if secret in written]
    assert "is intact" in run("verify", folder)


def test_a_release_is_frozen_and_its_number_is_never_used_again(worked, tmp_path):
    first = contents(release(worked, tmp_path / "first"))
    add_decision(add_tweets(worked, 1)[0], "negative")
    assert "Release 2 is stored" in run("release", worked.slug)
    assert contents(release(worked, tmp_path / "again", "--number", 1)) == first
    run("release", worked.slug, "--delete", 2)
    assert not default_storage.exists(worked.releases.get(number=2).file)
    assert "Release 3 is stored" in run("release", worked.slug)
    with pytest.raises(Refusal, match=r"no release 2\. It has: 1, 3"):
        release(worked, tmp_path / "gone", "--number", 2)
    with pytest.raises(Refusal, match="not an empty folder"):
        release(worked, tmp_path / "first")
    with pytest.raises(Refusal, match="frozen"):
        export(worked, tmp_path / "first", "--force")


def test_a_study_without_gold_gets_no_release(study):
    with pytest.raises(Refusal, match="There is no gold yet"):
        run("release", study.slug)
    assert not study.releases.exists()


def test_splits_are_seeded_keep_duplicates_together_and_test_on_the_sample(study, annotators, tmp_path):
    for number, tweet in enumerate(add_tweets(study, [f"{number} Acme" for number in range(90)])):
        Tweet.objects.filter(pk=tweet.pk).update(group=number // 3 if number < 45 else number)
        route = Route.RANDOM if number % 5 < 3 else Route.UNCERTAIN
        for subject in [tweet] if number % 2 else [tweet, add_target(tweet, "Acme")]:
            add_decision(subject, "neutral", route)
    first, same, other = (release(study, tmp_path / str(n), "--seed", seed) for n, seed in enumerate([7, 7, 8]))
    assert contents(first / "splits") == contents(same / "splits") != contents(other / "splits")
    splits_of, by_split = defaultdict(set), defaultdict(list)
    for path in (first / "splits").iterdir():
        for row in rows(path):
            splits_of[row["group"]].add(path.stem.split("-")[1])
            by_split[path.stem.split("-")[1]].append(row)
    assert {len(splits) for splits in splits_of.values()} == {1}
    assert {split: len(found) for split, found in by_split.items()} == {"train": 107, "dev": 14, "test": 14}
    assert {row["route"] for row in by_split["test"]} == {"random"}


def test_verify_fails_when_any_file_is_changed_removed_or_added(worked, tmp_path):
    folder = release(worked, tmp_path / "release")
    for name, original in contents(folder).items():
        (folder / name).write_bytes(original + b"\n")
        with pytest.raises(Refusal, match="SHA256SUMS"):
            run("verify", folder)
        (folder / name).unlink()
        with pytest.raises(Refusal, match=name):
            run("verify", folder)
        (folder / name).write_bytes(original)
    assert "is intact" in run("verify", folder, "--fingerprint", worked.releases.get().fingerprint)
    (folder / "extra.txt").touch()
    with pytest.raises(Refusal, match=r"extra\.txt was added"):
        run("verify", folder)


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("tweets.jsonl", '"label":"positive"', '"label":"negative"', "tweets.jsonl, line 1, does not follow"),
        ("splits/tweets-train.jsonl", '"label":"positive"', '"label":"mixed"', "tweets-train.jsonl, line 1"),
        ("votes.jsonl", '"label":"positive"', '"label":"negative"', "does not follow"),
        ("questions.jsonl", '"on_demand":true', '"on_demand":false', "stated tweet alpha"),
        ("release.json", '"alpha": 0.', '"alpha": 0.0', "stated tweet alpha"),
        ("README.md", "| tweet | 0.", "| tweet | 0.9", "stated tweet alpha"),
        ("study.json", '"disputed": 2', '"disputed": 0', "counts do not match"),
        ("votes.jsonl", '"counted"', '"other"', "not as Goldfinch writes them"),
        ("guidelines.md", "Ask", "Never ask", "not the release with that fingerprint"),
    ],
)
def test_verify_fails_even_when_the_checksums_were_redone(worked, tmp_path, name, old, new, cause):
    path = release(worked, tmp_path / "release") / name
    folder, before = tmp_path / "release", checksum(path)
    path.write_text(path.read_text(encoding="utf-8").replace(old, new, 1), encoding="utf-8")
    (folder / "study.json").write_text((folder / "study.json").read_text().replace(before, checksum(path)))
    (folder / "SHA256SUMS").write_text(checksums_of(folder))
    fingerprint = worked.releases.get().fingerprint if "fingerprint" in cause else ""
    with pytest.raises(Refusal, match=cause):
        run("verify", folder, "--fingerprint", fingerprint)


def test_a_releases_zip_verifies_where_there_is_no_study(worked, installation):
    run("release", worked.slug)
    assert "is intact" in installation.run("verify", default_storage.path(worked.releases.get().file)).stdout
    assert not list(installation.home.glob("*.sqlite3"))


LOAD = """
import json, sys
from datasets import get_dataset_config_names, load_dataset
loaded = {name: load_dataset(sys.argv[1], name) for name in [None, *get_dataset_config_names(sys.argv[1])]}
print(json.dumps({name: {split: rows.to_list() for split, rows in splits.items()} for name, splits in loaded.items()}))
"""


@pytest.mark.skipif(not find_spec("datasets"), reason="Hugging Face datasets is not installed")
def test_the_datasets_library_loads_a_release_as_it_is(worked, tmp_path):
    folder = release(worked, tmp_path / "release", "--rule", "weighted")
    env = os.environ | {"HF_HOME": str(tmp_path / "cache"), "HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1"}
    result = subprocess.run([sys.executable, "-c", LOAD, folder], env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    loaded = json.loads(result.stdout)
    assert loaded["null"] == {
        split: rows(folder / f"splits/tweets-{split}.jsonl") for split in ("train", "dev", "test")
    }
    assert set(AWKWARD) <= {row["text"] for split in loaded["tweets"].values() for row in split}
    assert loaded["targets"]["train"] == rows(folder / "splits/targets-train.jsonl")
    for name in ("entities", "disputed", "votes"):
        assert loaded[name] == {"train": rows(folder / f"{name}.jsonl")}


def test_erasing_a_text_names_the_releases_that_still_hold_it(study, manager, annotators):
    early, late, unlabelled = add_tweets(study, 3)
    add_votes(early, dict.fromkeys(annotators, "positive"))
    run("release", study.slug)
    add_decision(late, "negative")
    run("release", study.slug)
    run("release", study.slug, "--ids-only")
    assert [note_erasure(tweet) for tweet in (early, late, unlabelled)] == [[1, 2], [2], []]
    assert "still holds 2 texts" in page_client(manager).get("/studies/demo/gold/releases/").text
