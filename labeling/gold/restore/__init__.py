"""Read an export back into a study. The import job calls `restore` for a folder or zip that holds study.json."""

from labeling.gold.restore.restoring import restore

__all__ = ["restore"]
