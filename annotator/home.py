"""The folder that holds an installation's data."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from labeling.errors import Conflict


def home_folder() -> Path:
    home = Path(os.environ.get("GOLDFINCH_HOME") or user_data_path("goldfinch")).expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


def scratch_folder() -> Path:
    """For temporary files. The system's folder is often in memory, and a killed job would leave tweets there."""
    scratch = home_folder() / "scratch"
    scratch.mkdir(mode=0o700, exist_ok=True)
    return scratch


def secret_key(home: Path) -> str:
    """The installation's key, made on first use and readable by its owner alone."""
    path = home / "secret-key"
    # Several processes may start at once, and must all get the same key.
    with FileLock(home / "secret-key.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()


@contextmanager
def sole_use(home: Path) -> Iterator[None]:
    """Held while serving or restoring."""
    try:
        lock = FileLock(home / "serve.lock").acquire(timeout=0)
    except Timeout:
        raise Conflict(f"Goldfinch is already running on {home}. Stop it, or set another GOLDFINCH_HOME.") from None
    with lock:
        yield
