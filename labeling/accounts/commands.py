import click
from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError

from labeling.accounts.links import invitation_path, reset_path
from labeling.accounts.lookup import account_named
from labeling.accounts.tokens import issue_token
from labeling.errors import Refusal
from labeling.models import Role
from labeling.studies.lifecycle import require_study
from labeling.studies.members import join

role_option = click.option("--role", type=click.Choice(Role.values), default=Role.ANNOTATOR.value, show_default=True)
url_option = click.option("--url", default=settings.PUBLIC_URL or "http://127.0.0.1:8000", help="The server's address.")


@click.command()
@click.argument("study")
@click.argument("user")
@role_option
def token(study: str, user: str, role: str) -> None:
    """Add USER to STUDY if needed, and print an API token."""
    member_of = require_study(study)
    account = account_named(user) or _new_account(user)
    join(member_of, account, role, None)
    click.echo(issue_token(account, "command line")[1])
    if member_of.slug != study:
        click.echo(f"The study's API is at /api/studies/{member_of.slug}/", err=True)


@click.command()
@click.argument("study")
@role_option
@url_option
def invite(study: str, role: str, url: str) -> None:
    """Print a link with which one person joins STUDY."""
    click.echo(url.rstrip("/") + invitation_path(require_study(study), role, None))


@click.command()
@click.argument("user")
@url_option
def reset_link(user: str, url: str) -> None:
    """Print a link with which USER sets a new password."""
    account = account_named(user)
    if account is None:
        raise Refusal(f'There is no account "{user}".')
    click.echo(url.rstrip("/") + reset_path(account, None))


def _new_account(name: str) -> User:
    """One without a password: it works through its tokens until it gets a reset link."""
    try:
        User._meta.get_field("username").clean(name, None)
    except ValidationError as error:
        raise Refusal(f'"{name}" cannot be a user name. {error.messages[0]}') from None
    return User.objects.create_user(name)
