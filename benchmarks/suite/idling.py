"""What a server costs while nobody uses it."""

import time
from pathlib import Path

import psutil

from annotator.worker import IDLE_SECONDS
from benchmarks.suite.goldfinch import NO_DOWNLOADS
from benchmarks.suite.report import megabytes, print_table
from tests.installation import Installation, wait_for

WATCHED_SECONDS = 5


def measure_idling(folder: Path) -> None:
    """On the demo study, once its model is trained and the workers have given their memory back."""
    installation = Installation(folder, **NO_DOWNLOADS)
    try:
        supervisor = psutil.Process(installation.serve("--demo").pid)
        wait_for(lambda: installation.value("Run.objects.exists() and not Job.objects.active().exists()"), 600)
        family = [supervisor, *supervisor.children()]
        trained = _resident_bytes(family)
        time.sleep(IDLE_SECONDS + WATCHED_SECONDS)
        before = _processor_seconds(family)
        time.sleep(WATCHED_SECONDS)
        rows = [
            ["Memory just after training", megabytes(trained)],
            ["Memory when idle (the target is 350 MB)", megabytes(_resident_bytes(family))],
            ["Share of one core when idle", f"{(_processor_seconds(family) - before) / WATCHED_SECONDS:.0%}"],
        ]
    finally:
        installation.stop()
    print_table("An idle server", ["", "All four processes"], rows)


def _resident_bytes(family: list[psutil.Process]) -> int:
    return sum(process.memory_info().rss for process in family)


def _processor_seconds(family: list[psutil.Process]) -> float:
    return sum(times.user + times.system for times in (process.cpu_times() for process in family))
