from django.contrib.auth.models import User


def account_named(name: str) -> User | None:
    """In any case, so that a phone's capital letter does no harm. SQLite alone would match only ASCII that way."""
    names = User.objects.order_by("pk").values_list("username", flat=True)
    alike = [other for other in names if other.casefold() == name.casefold()]
    return User.objects.get(username=name if name in alike else alike[0]) if alike else None
