"""`goldfinch serve`: one small process that keeps the web server and the workers running."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any

import click
from filelock import FileLock, Timeout

from annotator.home import home_folder
from labeling.errors import Refusal

SUPERVISED = "GOLDFINCH_SUPERVISED"
WATCH_SECONDS = 0.5


def server_options(command: Callable[..., Any]) -> Callable[..., Any]:
    host = click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets other computers join.")
    port = click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))
    demo = click.option("--demo", is_flag=True, help="Add a study of model-written tweets to try things on.")
    return host(port(demo(command)))


@click.command()
@server_options
def serve(host: str, port: int, demo: bool) -> int:
    """Start the web server and the workers."""
    home = home_folder()
    try:
        with FileLock(home / "serve.lock", timeout=0):
            # Job rows are the truth, so the embedded broker can start empty instead of growing for ever.
            for leftover in home.glob("broker.sqlite3*"):
                leftover.unlink()
            return _supervise(["web", "--host", host, "--port", str(port), *(["--demo"] if demo else [])])
    except Timeout:
        raise Refusal(f"Goldfinch is already serving {home}. Stop it, or set another GOLDFINCH_HOME.") from None


def _supervise(web_arguments: list[str]) -> int:
    stopping = threading.Event()
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signal_number, lambda *_: stopping.set())
    web = _Child(web_arguments)
    children = [web, _Child(["worker", "--queue", "general"]), _Child(["worker", "--queue", "learning"])]
    try:
        while not stopping.wait(WATCH_SECONDS):
            # An exit status, unlike a signal, means that it said why it cannot start, such as a port in use.
            if (status := web.process.poll()) and status > 0:
                return status
            for child in children:
                child.restart_if_dead()
        return 0
    finally:
        for child in children:
            child.stop()


class _Child:
    def __init__(self, arguments: list[str]) -> None:
        self.arguments = arguments
        self.process = self._start()

    def _start(self) -> "subprocess.Popen[bytes]":
        # Its own session keeps Ctrl-C from reaching it before the supervisor knows not to restart it.
        return subprocess.Popen(
            [sys.executable, "-m", "annotator", *self.arguments],
            stdin=subprocess.PIPE,
            env={**os.environ, SUPERVISED: "1"},
            start_new_session=True,
        )

    def restart_if_dead(self) -> None:
        if self.process.poll() is not None:
            click.echo(f"`{' '.join(self.arguments)}` stopped; starting it again.", err=True)
            self.stop()
            self.process = self._start()

    def stop(self) -> None:
        # Nothing needs a gentle end: writes are transactions, and an interrupted job runs again.
        self.process.kill()
        self.process.communicate()


def exit_with_supervisor() -> None:
    """End this process when its supervisor does. The pipe between them closes even on `kill -9`."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(0)

    if os.environ.get(SUPERVISED):
        threading.Thread(target=watch, daemon=True).start()
