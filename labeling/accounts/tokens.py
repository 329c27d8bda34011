"""API tokens. Only a hash is stored, so each is shown once."""

import secrets

from django.contrib.auth.models import User

from labeling.models import ApiToken, digest_of


def issue_token(user: User, name: str) -> tuple[ApiToken, str]:
    secret = secrets.token_hex(32)
    return ApiToken.objects.create(user=user, name=name, digest=digest_of(secret)), secret
