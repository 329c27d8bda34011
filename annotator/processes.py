"""Keep child `goldfinch` commands running, and make sure that none outlives its supervisor."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import click

SUPERVISED = "GOLDFINCH_SUPERVISED"
WATCH_SECONDS = 0.2
# A child that cannot start is tried again at this pace, not in a tight loop.
RESTART_SECONDS = 3
STOP_SECONDS = 5


def supervise(commands: list[list[str]], first_is_ready: Callable[[], bool] = lambda: True) -> int:
    """Run the commands until a signal comes. The rest wait for the first, so that a fault at start is told once."""
    signals: list[int] = []
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signal_number, lambda number, _: signals.append(number))
    children = [_Child(commands[0])]
    try:
        while not signals and not first_is_ready():
            if children[0].process.poll() is not None:
                return 1
            time.sleep(WATCH_SECONDS / 4)
        children.extend(_Child(command) for command in commands[1:] if not signals)
        while not signals:
            for child in children:
                child.restart_if_dead()
            time.sleep(WATCH_SECONDS)
        return 0
    finally:
        for child in children:
            child.stop()


class _Child:
    def __init__(self, arguments: list[str]) -> None:
        self.arguments = arguments
        self._start()

    def _start(self) -> None:
        self.started_at = time.monotonic()
        self.process = subprocess.Popen(
            # -P keeps a folder named `learning` or `annotator` in the working directory from hiding ours.
            [sys.executable, "-P", "-m", "annotator", *self.arguments],
            env={**os.environ, SUPERVISED: "1", "PYTHONPATH": os.pathsep.join(sys.path)},
            stdin=subprocess.PIPE,
            # Ctrl-C must not reach it before the supervisor knows not to restart it.
            # Not a session of its own: Linux shares the processor by session, which would undo a worker's niceness.
            process_group=0,
        )

    def restart_if_dead(self) -> None:
        if self.process.poll() is not None and time.monotonic() - self.started_at > RESTART_SECONDS:
            click.echo(f"`{' '.join(self.arguments)}` stopped; starting it again.", err=True)
            self.stop()
            self._start()

    def stop(self) -> None:
        with suppress(subprocess.TimeoutExpired):
            self.process.communicate(timeout=STOP_SECONDS)  # Closes its pipe, which asks it to leave.
        self.process.kill()
        self.process.wait()


def exit_with_supervisor(leave: Callable[[], object] = lambda: os._exit(0)) -> None:
    """End this process when its supervisor does. The pipe between them closes even on `kill -9`."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        leave()

    if os.environ.get(SUPERVISED):
        threading.Thread(target=watch, daemon=True).start()
