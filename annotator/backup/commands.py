from pathlib import Path

import click
from django.utils import timezone

from annotator.backup.restoring import restore_backup
from annotator.backup.writing import write_backup
from labeling.jobs.terminal import TerminalProgress


@click.command()
@click.argument("destination", type=click.Path(path_type=Path), default=".")
def backup(destination: Path) -> None:
    """Write every study, account and stored file to one archive, and print its path.

    DESTINATION is a new file, or a folder to put one in. People can go on labelling meanwhile.
    """
    path = destination / f"goldfinch-{timezone.now():%Y%m%d-%H%M%S}.zip" if destination.is_dir() else destination
    write_backup(path, TerminalProgress())
    click.echo(path)


@click.command()
@click.argument("archive", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Replace the data that is here, after backing it up.")
def restore(archive: Path, replace: bool) -> None:
    """Restore a backup, on SQLite or on the PostgreSQL in DATABASE_URL."""
    replaced = restore_backup(archive, replace, TerminalProgress())
    click.echo("Restored." + (f" What was here before is in {replaced}." if replaced else ""), err=True)
