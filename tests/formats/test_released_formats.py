import json
import zipfile
from pathlib import Path

import pytest
from django.core.management import call_command

CAN_GO_ON = """
from django.contrib.auth import authenticate
from django.test.utils import setup_test_environment
from tests.labelling import Labeller
setup_test_environment()
manager = Member.objects.get(user=authenticate(username="manager", password="a long password"))
print(len(Labeller(manager).work(3)))
"""


def rows_of(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run")


@pytest.mark.parametrize("frozen", sorted(Path(__file__).parent.glob("*.zip")), ids=lambda path: path.stem)
def test_an_installation_of_a_released_format_opens_whole(frozen, installation, tmp_path):
    with zipfile.ZipFile(frozen) as archive:
        archive.extractall(tmp_path)

    alphas = json.loads(installation.run("agreement", "busy", "--json").stdout)
    for level, then in json.loads((tmp_path / "agreement.json").read_text()).items():
        assert (alphas[level]["alpha"], alphas[level]["units"]) == (pytest.approx(then["alpha"]), then["units"])

    installation.run("export", "busy", tmp_path / "today")
    for name in ("tweets", "targets", "entities", "votes", "questions"):
        then, now = (rows_of(tmp_path / folder / f"{name}.jsonl") for folder in ("export", "today"))
        assert then
        # A later release may add fields, but changes none.
        assert [{field: row[field] for field in old} for old, row in zip(then, now, strict=True)] == then

    installation.run("release", "busy", tmp_path / "release", "--number", "1")
    installation.run("verify", tmp_path / "release")
    (tmp_path / "new.csv").write_text("id,text\n1,What a lovely day\n")
    assert installation.run("predict", "busy", tmp_path / "new.csv").stdout.startswith("id,label,confidence\n1,")
    assert installation.python(CAN_GO_ON) == "3"
