"""A PostgreSQL and a Redis of a test's own, which it may kill."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import psycopg
import pytest

from tests.installation import free_port, wait_for


def program(name):
    debian = [str(folder) for folder in sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)]
    folders = os.pathsep.join([*debian, os.environ["PATH"], "/usr/sbin"])
    return shutil.which(name, path=folders) or pytest.skip(f"{name} is not installed")


def kill_with_children(process):
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(process.pid)
        parent.suspend()  # So that it starts no new child meanwhile.
        family = [*parent.children(recursive=True), parent]
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        wait_for(lambda: all(map(is_gone, family)))
    process.wait()


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Server:
    user = None

    def __init__(self):
        # Not under pytest's own folder, which the postgres user cannot enter.
        self.folder = Path(tempfile.mkdtemp(prefix="goldfinch-server-"))
        self.port = free_port()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.process.send_signal(self.quit_signal)
        self.process.wait()
        shutil.rmtree(self.folder)

    def start(self):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(self.command(), user=self.user, cwd=self.folder, stdout=log, stderr=log)
        wait_for(lambda: self.process.poll() is not None or self.is_ready())
        assert self.process.poll() is None, (self.folder / "log").read_text()

    def kill(self):
        kill_with_children(self.process)

    def is_ready(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Redis(Server):
    quit_signal = signal.SIGTERM

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return [program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]


class PostgreSQL(Server):
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
    quit_signal = signal.SIGQUIT

    def __enter__(self):
        initdb = [program("initdb"), "--no-sync", "--auth=trust", "--username=postgres", "--encoding=UTF8", "data"]
        if self.user:
            shutil.chown(self.folder, self.user)
        subprocess.run(initdb, user=self.user, cwd=self.folder, check=True, capture_output=True)
        return super().__enter__()

    @property
    def url(self):
        return f"postgres://postgres@127.0.0.1:{self.port}/postgres"

    def command(self):
        return [program("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]

    def is_ready(self):
        try:
            psycopg.connect(self.url).close()
        except psycopg.OperationalError:
            return False
        return True
