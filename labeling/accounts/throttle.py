"""Slow down password guessing. The count is in the database, so it holds across web processes."""

from datetime import timedelta

from django.utils import timezone

from labeling.errors import Throttled
from labeling.models import FailedSignIn

WINDOW = timedelta(minutes=5)
MAX_PER_ACCOUNT = 10
MAX_PER_ADDRESS = 50


def count_attempt(username: str, address: str) -> FailedSignIn:
    """Record the attempt as failed before the password is checked, so that parallel guesses count too."""
    FailedSignIn.objects.filter(at__lt=timezone.now() - WINDOW).delete()
    attempt = FailedSignIn.objects.create(username=username.casefold()[:150], address=address[:64])
    if (
        FailedSignIn.objects.filter(username=attempt.username).count() > MAX_PER_ACCOUNT
        or FailedSignIn.objects.filter(address=attempt.address).count() > MAX_PER_ADDRESS
    ):
        attempt.delete()
        raise Throttled("There have been too many failed sign-ins. Wait five minutes and try again.")
    return attempt
