"""Run the tutorial's commands with the `goldfinch` on the PATH, then open the demo that it describes.

This uses the standard library alone, so that it can check a bare installation. It writes to the current folder.
"""

import re
import subprocess
from pathlib import Path
from urllib.request import urlopen

TUTORIAL = Path(__file__).resolve().parent.parent / "docs" / "tutorial.md"
# A block of commands, and the block of output that may follow it directly.
STEP = re.compile(r"```sh\n(.*?)```\n(?:\n```text\n(.*?)```)?", re.DOTALL)


def run_commands():
    steps = STEP.findall(TUTORIAL.read_text())
    assert len(steps) >= 5
    for commands, expected in steps:
        result = subprocess.run(["bash", "-eo", "pipefail", "-c", commands], capture_output=True, text=True)
        assert result.returncode == 0, (commands, result.stderr)
        assert not expected or result.stdout == expected, (commands, result.stdout)


def open_demo():
    with subprocess.Popen(["goldfinch", "serve", "--demo", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http\S+", server.stdout.readline())[0]
            page = urlopen(url).read().decode()
            assert "Sign in" in page
            for path in ["healthz", "static/label/main.js", *re.findall(r'="/(static/[^"]+)"', page)]:
                assert urlopen(url + path).status == 200
        finally:
            server.terminate()


if __name__ == "__main__":
    run_commands()
    open_demo()
