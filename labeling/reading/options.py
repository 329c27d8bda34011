"""The command-line options that say how to read a file. `Choices.from_command` takes their values."""

from collections.abc import Callable

import click

Command = Callable[..., None]

_FILE = [
    click.option("--encoding", default="", help="Such as windows-1252."),
    click.option("--separator", default="", help="One character, or tab, comma, semicolon, pipe or none."),
    click.option("--sheet", default="", help="The workbook's sheet."),
    click.option("--no-header", is_flag=True, help="The first row does not name the columns."),
]
_COLUMNS = [
    click.option("--text", default="", metavar="COL", help="The text's column, by name or by number from 1."),
    click.option("--id", default="", metavar="COL", help="The id's column; - for none."),
    click.option("--label", multiple=True, metavar="COL", help="A label column. Several give one vote each."),
    click.option("--annotator", default="", metavar="COL", help="The column that says whose vote a row is."),
    click.option("--target", default="", metavar="COL", help="The entity that the label is about; - for none."),
    click.option("--labels", default="", metavar="A,B,C", help="The labels, where some are not known yet."),
    click.option("--map", multiple=True, metavar="0=negative,...", help="What the file's codes mean."),
]


def file_options(command: Command) -> Command:
    """For any table."""
    for option in reversed(_FILE):
        command = option(command)
    return command


def reading_options(command: Command) -> Command:
    """For a table of tweets."""
    command = file_options(command)
    for option in reversed(_COLUMNS):
        command = option(command)
    return command
