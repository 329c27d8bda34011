"""A real installation in a scratch folder, driven through the `goldfinch` command."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSWORD = "a long password"


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "Gave up waiting."
        time.sleep(0.1)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Installation:
    def __init__(self, home, **variables):
        self.home = Path(home)
        self.env = {**os.environ, "GOLDFINCH_HOME": str(home), "DATABASE_URL": "", "PYTHONPATH": str(ROOT)}
        # Whoever runs the tests may have these set for a real installation.
        for name in ("BROKER_URL", "GOLDFINCH_FILES", "GOLDFINCH_STORAGE", "GOLDFINCH_URL"):
            self.env.pop(name, None)
        self.env.update(variables)
        self.processes = []

    def command(self, *arguments):
        return [sys.executable, "-m", "annotator", *map(str, arguments)]

    def run(self, *arguments, check=True):
        result = subprocess.run(self.command(*arguments), env=self.env, capture_output=True, text=True)
        assert not check or result.returncode == 0, result.stderr
        return result

    def python(self, source):
        """Run Python with the installation's models, and return what it prints."""
        return self.run("shell", "--verbosity=0", "--command", source).stdout.strip()

    def value(self, expression):
        """The value of an expression over the installation's models, by way of JSON."""
        return json.loads(
            self.python(f"import json; from django.db import connection; print(json.dumps({expression}, default=list))")
        )

    def start(self, *arguments):
        self.home.mkdir(parents=True, exist_ok=True)
        log = self.home / f"process-{len(self.processes)}.log"
        with log.open("w") as output:
            process = subprocess.Popen(self.command(*arguments), env=self.env, stdout=output, stderr=output)
        process.log = log
        self.processes.append(process)
        return process

    def serve(self, *arguments, command="serve", port=0):
        """Start a server and wait for it. Sets `url`, and `first_link` on the first start."""
        process = self.start(command, "--port", port, *arguments)
        wait_for(lambda: "running at" in process.log.read_text() or process.poll() is not None)
        output = process.log.read_text()
        assert process.poll() is None, output
        self.url = re.search(r"running at (\S+)/", output)[1]
        self.first_link = next(iter(re.findall(r"http\S+/join/\S+", output)), None)
        return process

    def stop(self):
        for process in self.processes:
            process.send_signal(signal.SIGTERM if process.args[3] in ("serve", "worker") else signal.SIGKILL)
            process.wait()
