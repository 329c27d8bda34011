"""The `goldfinch` command. Each subcommand is imported only when it is called, to start quickly."""

import os
import pkgutil
import sys
import tempfile
from typing import NoReturn

import click

from annotator.home import scratch_folder
from annotator.startup import loading_code
from labeling.errors import as_refusal

COMMANDS = {
    "serve": "annotator.supervisor:serve",
    "web": "annotator.web:web",
    "worker": "annotator.worker:worker",
    "backup": "annotator.backup.commands:backup",
    "restore": "annotator.backup.commands:restore",
    "token": "labeling.accounts.commands:token",
    "invite": "labeling.accounts.commands:invite",
    "reset-link": "labeling.accounts.commands:reset_link",
    "import": "labeling.intake.commands:import_",
    "entities": "labeling.entities.commands:entities",
    "discover": "labeling.entities.commands:discover",
    "draw": "labeling.entities.commands:draw",
    "agreement": "labeling.agreement.commands:agreement",
    "export": "labeling.gold.commands:export",
    "release": "labeling.gold.commands:release",
    "verify": "labeling.gold.commands:verify",
    "train": "labeling.training.commands:train",
    "predict": "labeling.training.commands:predict",
    "shares": "labeling.training.commands:shares",
    "simulate": "labeling.training.commands:simulate",
    "compare": "labeling.compare.commands:compare",
    "fetch-nltk": "labeling.compare.commands:fetch_nltk",
}
WITHOUT_DJANGO = {"serve"}
WITHOUT_DATABASE = {*WITHOUT_DJANGO, "verify", "simulate", "fetch-nltk"}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        with loading_code():
            if cmd_name not in WITHOUT_DJANGO:
                import django

                django.setup()
            return pkgutil.resolve_name(COMMANDS[cmd_name]) if cmd_name in COMMANDS else _django_command(cmd_name)


def _django_command(name: str) -> click.Command | None:
    from django.core import management

    if name not in management.get_commands():
        return None
    return click.Command(
        name,
        callback=lambda: management.execute_from_command_line(sys.argv),
        context_settings={"ignore_unknown_options": True, "allow_extra_args": True},
        add_help_option=False,
    )


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="goldfinch-annotator")
@click.pass_context
def goldfinch(context: click.Context) -> None:
    """Label tweets and the entities in them, measure agreement, and release gold datasets."""
    if context.invoked_subcommand in COMMANDS.keys() - WITHOUT_DATABASE:
        from annotator.database import prepare_database

        tempfile.tempdir = str(scratch_folder())
        prepare_database()


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.settings"
    # Tweets, votes and password hashes are for this account alone, wherever GOLDFINCH_HOME points.
    os.umask(0o077)
    try:
        sys.exit(goldfinch.main(prog_name="goldfinch", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.ClickException as error:
        _exit_with(error.format_message(), error.exit_code)
    except click.Abort:
        _exit_with("Stopped.", 130)
    except Exception as error:
        cause = as_refusal(error) or (error if isinstance(error, OSError) else None)
        if cause is None:
            raise
        _exit_with(str(cause), 1)


def _exit_with(cause: str, status: int) -> NoReturn:
    click.echo(f"goldfinch: {' '.join(cause.split())}", err=True)
    sys.exit(status)
