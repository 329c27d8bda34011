import sqlite3
from contextlib import closing
from zipfile import ZipFile

import pytest

from tests.deployment.crowd import STORED_VOTES, Crowd, set_up_study
from tests.installation import Installation

FILL = r"""
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from labeling.studies.lifecycle import create_study
from tests.builders import *
study = create_study("demo", None)
tweets = add_tweets(study, ["tab\there \\N 🐦\r\n", "NULL", "Apple"])
Tweet.objects.filter(pk=tweets[0].pk).update(extra={"id": 1234567890123456789, "é": [None, 0.1]})
members = [add_member(study, f"annotator{n}") for n in range(3)]
add_votes(add_target(tweets[2], "Apple"), dict(zip(members, ["positive", "negative", None])))
add_decision(tweets[1], "mixed")
page_client(members[0])
SearchSlice.objects.create(source=tweets[0].source, bit=0, first=0, bits=bytes(range(255, -1, -1)))
default_storage.save("notes/a b/é.bin", ContentFile(bytes(range(256))))
"""
EVERYTHING = """
from django.apps import apps
from django.core.files.storage import default_storage
import json
for model in [User, *apps.get_app_config("labeling").get_models()]:
    print(model.__name__, json.dumps(list(model.objects.order_by("pk").values()), default=str, sort_keys=True))
print(default_storage.open("notes/a b/é.bin").read())
"""


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    installed = Installation(tmp_path_factory.mktemp("original"))
    installed.run("migrate")
    installed.python(FILL)
    installed.archive = installed.run("backup", tmp_path_factory.mktemp("archives")).stdout.strip()
    installed.contents = installed.python(EVERYTHING)
    return installed


def repacked(archive, destination, changes):
    with ZipFile(archive) as source, ZipFile(destination, "w") as copy:
        for name, content in ({name: source.read(name) for name in source.namelist()} | changes).items():
            copy.writestr(name, content)
    return destination


def with_statement(archive, folder, statement):
    with ZipFile(archive) as source, closing(sqlite3.connect(source.extract("goldfinch.sqlite3", folder))) as database:
        database.executescript(statement)
    return repacked(archive, folder / "changed.zip", {"goldfinch.sqlite3": (folder / "goldfinch.sqlite3").read_bytes()})


def test_every_row_and_file_survives_the_move_to_postgresql_and_back(original, postgres_url, tmp_path):
    team, laptop = Installation(tmp_path / "team", DATABASE_URL=postgres_url), Installation(tmp_path / "laptop")
    team.run("restore", original.archive)
    assert team.python(EVERYTHING) == original.contents
    team.run("backup", tmp_path / "team.zip")
    laptop.run("restore", tmp_path / "team.zip")
    assert laptop.python(EVERYTHING) == original.contents
    for moved in (team, laptop):
        assert moved.run("token", "demo", "newcomer").stdout  # New rows find free ids.


def test_a_backup_made_while_people_label_is_of_one_moment(installation_on_each_database, tmp_path):
    live, restored = installation_on_each_database, Installation(tmp_path / "restored")
    _, tokens = set_up_study(live, tweets=150, annotators=4)
    live.serve(command="web")
    with Crowd([live.url], tokens, pause=0.2) as crowd:
        crowd.wait_for_more_votes()
        before = list(crowd.acknowledged)
        live.run("backup", tmp_path / "backup.zip")
    crowd.check_votes(live, tweets=150)

    restored.run("restore", tmp_path / "backup.zip")
    # An answer writes to these three tables in one transaction.
    cards, slots = "Card.objects.filter(state='answered').count()", "Slot.objects.filter(free_from=None).count()"
    votes, *counts = restored.value(f"[{STORED_VOTES}, {cards}, {slots}]")
    assert counts == [len(votes)] * 2
    assert all(vote in votes for vote in before)


def test_a_backup_holds_neither_the_secret_key_nor_a_session(original):
    session_key = original.value("Session.objects.get().pk")
    with ZipFile(original.archive) as archive:
        assert sorted(archive.namelist()) == ["files/notes/a b/é.bin", "goldfinch.sqlite3"]
        assert session_key.encode() not in archive.read("goldfinch.sqlite3")


def test_a_backup_never_overwrites_a_file(original):
    assert "already exists" in original.run("backup", original.archive, check=False).stderr


def test_data_is_replaced_only_when_asked_and_can_be_got_back(original, installation_on_each_database):
    installed = installation_on_each_database
    installed.run("migrate")
    installed.python("Study.objects.create(slug='earlier')")
    assert "--replace" in installed.run("restore", original.archive, check=False).stderr
    installed.run("restore", original.archive, "--replace")
    assert installed.value("Study.objects.values_list('slug', flat=True)") == ["demo"]
    installed.run("restore", next(installed.home.glob("backups/before-restore-*.zip")), "--replace")
    assert installed.value("Study.objects.values_list('slug', flat=True)") == ["earlier"]
    assert not list(installed.home.glob("files/**/*.bin"))


def test_a_bad_archive_is_refused_in_one_line_and_changes_nothing(original, installation, tmp_path):
    whole = repacked(original.archive, tmp_path / "whole.zip", {}).read_bytes()
    (tmp_path / "cut.zip").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "flipped.zip").write_bytes(whole.replace(bytes(range(256)), bytes(256)))
    future = "INSERT INTO django_migrations (app, name, applied) VALUES ('labeling', '9999_future', '2100-01-01')"
    odd_paths = ["files/../escaped", f"files/{tmp_path}/escaped", "files/..\\escaped", "secret-key"]
    causes = {
        tmp_path / "cut.zip": "damaged",
        tmp_path / "flipped.zip": "checksum",
        repacked(original.archive, tmp_path / "text.zip", {"goldfinch.sqlite3": "id,text" * 99}): "not a Goldfinch",
        with_statement(original.archive, tmp_path, future): "newer release",
        **{repacked(original.archive, tmp_path / f"{n}.zip", {p: ""}): "no backup" for n, p in enumerate(odd_paths)},
    }
    for archive, cause in causes.items():
        result = installation.run("restore", archive, check=False)
        assert result.returncode == 1
        assert cause in result.stderr.splitlines()[-1]
    assert installation.value("Study.objects.count()") == 0
    assert not [*tmp_path.rglob("*escaped"), *installation.home.glob("files/*"), *installation.home.glob("scratch/*")]


def test_an_upgrade_first_makes_a_backup_that_the_new_release_restores(original, installation, tmp_path):
    installation.run("restore", original.archive)
    installation.run("migrate", "auth", "0011")  # As an earlier release would have left it.
    assert "before-upgrade" in installation.run("token", "demo", "newcomer").stderr
    assert installation.run("token", "demo", "newcomer").stderr == ""

    [archive] = installation.home.glob("backups/*.zip")
    elsewhere = Installation(tmp_path / "elsewhere")
    elsewhere.run("restore", archive)
    assert elsewhere.python(EVERYTHING) == original.contents
    elsewhere.run("migrate", "--check")


def test_several_hosts_may_start_at_once_on_an_empty_postgresql(postgres_url, tmp_path):
    hosts = [Installation(tmp_path / f"host{number}", DATABASE_URL=postgres_url) for number in range(4)]
    processes = [host.start("backup", host.home) for host in hosts]
    assert [process.wait() for process in processes] == [0] * 4, [process.log.read_text() for process in processes]
