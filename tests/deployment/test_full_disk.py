import os
import subprocess
from contextlib import suppress

import pytest

from benchmarks.suite.corpus import write_tweets
from tests.deployment.crowd import Caller, Crowd, set_up_study
from tests.installation import Installation, wait_for


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    as_root = [] if os.geteuid() == 0 else ["sudo", "--non-interactive"]
    try:
        subprocess.run(
            [*as_root, "mount", "-t", "tmpfs", "-o", "size=24m", "tmpfs", disk], check=True, capture_output=True
        )
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("A small tmpfs cannot be mounted")
    yield disk
    subprocess.run([*as_root, "umount", "--lazy", disk], check=True)


@pytest.fixture
def installation(small_disk):
    installed = Installation(small_disk / "home", GOLDFINCH_ENCODER="none")
    yield installed
    installed.stop()


def fill(disk, leaving=0):
    with suppress(OSError), (filler := disk / "filler").open("wb", buffering=0) as file:
        while file.write(bytes(4096)):
            pass
    os.truncate(filler, filler.stat().st_size - leaving)
    return filler


def is_sound(installation):
    return installation.value("connection.cursor().execute('PRAGMA integrity_check').fetchall()") == [["ok"]]


def test_a_full_disk_is_named_and_labelling_goes_on_once_there_is_room(installation, small_disk):
    manager_token, tokens = set_up_study(installation, tweets=100, annotators=20)
    installation.serve()
    manager = Caller([installation.url], manager_token)
    with Crowd([installation.url], tokens) as crowd:
        crowd.wait_for_more_votes()
        filler = fill(small_disk)
        wait_for(lambda: any(507 in caller.statuses for caller in crowd.callers.values()))
        upload = manager.once("POST", "imports/", files={"file": ("tweets.csv", b"text\n" + b"A tweet\n" * 20_000)})
        assert (upload.status_code, upload.json()["error"]["code"]) == (507, "disk_full")
        filler.unlink()
    crowd.check_votes(installation, tweets=100)
    assert is_sound(installation)


@pytest.mark.parametrize("room", [0, 300_000])
def test_commands_that_run_out_of_room_say_so_and_leave_nothing_half_done(installation, small_disk, tmp_path, room):
    set_up_study(installation, tweets=100, annotators=0)
    tweets = write_tweets(tmp_path / "tweets.csv", 10_000)
    filler = fill(small_disk, leaving=room)
    for command in (["import", "demo", tweets], ["backup", small_disk / "backup.zip"]):
        result = installation.run(*command, check=False)
        assert result.returncode == 1
        assert "disk is full" in result.stderr.splitlines()[-1]
    filler.unlink()
    assert not list(small_disk.glob("backup*"))
    assert installation.value("Tweet.objects.visible(Study.objects.get()).count()") == 100
    installation.run("import", "demo", tweets)
    assert installation.value("Tweet.objects.count()") == 10_100
    assert is_sound(installation)
