import json

import pytest

from labeling.intake.commands import import_paths
from labeling.reading.choices import Choices
from tests.installation import wait_for

COUNT = "from labeling.models import *; print(Tweet.objects.count(), Import.objects.count())"


def test_the_command_counts_on_stdout_and_refuses_in_one_line(installation_on_each_database, write):
    goldfinch = installation_on_each_database
    path = write("key;body;who;code\n1;Good;first;1\n1;Good;second;0\n2;;first;0\n")
    options = ["--id", "key", "--annotator", "who", "--label", "code", "--labels", "bad,good", "--json"]

    refused = goldfinch.run("import", "new", path, *options, check=False)
    assert (refused.returncode, refused.stdout, refused.stderr.count("\n")) == (1, "", 1)
    assert "--map" in refused.stderr

    done = goldfinch.run("import", "new", path, *options, "--map", "0=bad,1=good", "--overlap", "2")
    assert json.loads(done.stdout) == {"tweets": 1, "votes": 2, "skipped": 1}
    assert "line 4: It has no text." in done.stderr
    assert "text “body”; id “key”; annotator “who”; tweet votes “code”" in done.stderr


def test_an_import_that_is_killed_is_run_again_without_duplicates(installation_on_each_database, write):
    goldfinch = installation_on_each_database
    path = write("id,text\n" + "".join(f"{n},tweet {n}\n" for n in range(10_000)))
    process = goldfinch.start("import", "big", path, write("id,text\nx,last\n", "last.csv"), *[path] * 20)
    wait_for(lambda: "last.csv" in process.log.read_text())
    process.kill()
    process.wait()

    assert json.loads(goldfinch.run("import", "big", path, "--json").stdout)["tweets"] == 10_000
    assert goldfinch.python(COUNT) == "10000 1"


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("votes/debate.csv", {"tweets": 3238, "votes": 10_628, "decisions": 0, "skipped": 0}),
        ("sts-gold", {"tweets": 2034, "targets": 405, "decisions": 2439, "skipped": 0}),
        ("targets/test.csv", {"tweets": 692, "targets": 692, "decisions": 692, "skipped": 0}),
    ],
)
def test_public_datasets_import_whole(db, data_dir, names, expected):
    assert expected.items() <= import_paths("public", [data_dir / names], Choices()).report.items()
