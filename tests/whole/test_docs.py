"""What the manual tells people to run, runs."""

import os
import re
import subprocess
import sys

from annotator.cli import COMMANDS
from tests.installation import ROOT

VOTES = "id,text,annotator,label\n" + "".join(
    f"{number},{text},{annotator},{label}\n"
    for number, (text, label) in enumerate([("A fine day", "positive"), ("A foul day", "negative")])
    for annotator in "ab"
)


def test_the_tutorials_commands_print_what_it_says(installation, tmp_path):
    wrapper = tmp_path / "goldfinch"
    wrapper.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m annotator "$@"\n')
    wrapper.chmod(0o700)
    env = {**installation.env, "PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    result = subprocess.run(
        [sys.executable, "-P", ROOT / "tests/tutorial.py"], env=env, cwd=tmp_path, capture_output=True
    )
    assert result.returncode == 0, result.stderr.decode()


def test_the_worked_script_goes_from_a_file_to_a_release_that_verifies(installation, tmp_path):
    (tmp_path / "votes.csv").write_text(VOTES + "9,No votes yet,,\n")
    installation.run("import", "first", tmp_path / "votes.csv")
    token = installation.run("token", "first", "analyst").stdout.strip()
    installation.serve()
    script = [sys.executable, ROOT / "docs/file_to_release.py", installation.url, token, "votes.csv"]
    result = subprocess.run(script, cwd=tmp_path, capture_output=True, text=True)
    assert result.stdout == "Imported 3 tweets\nNot labelled: No votes yet\nAlpha: 1.0\nWrote release.zip\n", (
        result.stderr
    )
    installation.run("verify", tmp_path / "release.zip")


def test_every_link_in_the_manual_leads_to_a_file():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), (page.name, target)


def test_the_manual_lists_every_command():
    listed = re.findall(r"^\| `([a-z-]+)", (ROOT / "docs/commands.md").read_text(), re.MULTILINE)
    assert sorted(listed) == sorted(COMMANDS)
