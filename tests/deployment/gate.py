"""File storage at which a worker can be kept waiting, so that a job cannot end before a test has killed it."""

import json
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from django.core.files.storage import FileSystemStorage


class GatedStorage(FileSystemStorage):
    def __init__(self, gate):
        super().__init__()
        self.gate = Path(gate)

    def _wait(self, name):
        while "worker" in sys.argv and any(name.startswith(folder) for folder in self.gate.read_text().split()):
            time.sleep(0.05)

    def _save(self, name, content):
        self._wait(name)
        return super()._save(name, content)

    def delete(self, name):
        self._wait(name)
        super().delete(name)


class Gate:
    def __init__(self, path):
        self.path = path
        path.touch()
        self.setting = json.dumps({"BACKEND": f"{__name__}.GatedStorage", "OPTIONS": {"gate": str(path)}})

    @contextmanager
    def shut(self, folder):
        """No worker changes a file in this folder meanwhile."""
        self.path.write_text(folder)
        try:
            yield
        finally:
            self.path.write_text("")
