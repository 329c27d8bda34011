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

DESCRIBE_SCHEMA = """
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
look, cursor = connection.introspection, connection.cursor()
for table in look.table_names():
    for column in look.get_table_description(cursor, table):
        print(table, column.name, column.type_code, column.internal_size, column.null_ok, column.default)
    for name, rule in look.get_constraints(cursor, table).items():
        # The database makes up some names of its own, and Django finds those by their columns.
        print(table, name if table.startswith("labeling") and rule["index"] else "", sorted(rule.items()))
for migration in MigrationRecorder(connection).applied_migrations():
    print(migration)
"""


def rows_of(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run")


def test_a_new_database_is_what_the_migrations_would_have_made(installation_on_each_database):
    goldfinch = installation_on_each_database
    goldfinch.run("agreement", "any", check=False)
    made_at_once = sorted(goldfinch.python(DESCRIBE_SCHEMA).splitlines())
    for app in ("sessions", "contenttypes"):
        goldfinch.run("migrate", app, "zero")
    assert goldfinch.value("connection.introspection.table_names()") == ["django_migrations"]
    goldfinch.run("migrate")
    assert made_at_once == sorted(goldfinch.python(DESCRIBE_SCHEMA).splitlines())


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
