"""A job's progress on standard error."""

import sys
import time

SECONDS_BETWEEN_LINES = 2


class TerminalProgress:
    def __init__(self) -> None:
        self.step = ""
        self.shown_at = 0.0

    def __call__(self, step: str, done: int = 0, total: int | None = None) -> None:
        if step == self.step and time.monotonic() - self.shown_at < SECONDS_BETWEEN_LINES:
            return
        self.step, self.shown_at = step, time.monotonic()
        amount = f": {done / total:.0%}" if total else f": {done:,}" if done else ""
        print(step + amount, file=sys.stderr)


def tell(message: str) -> None:
    print(message, file=sys.stderr)
