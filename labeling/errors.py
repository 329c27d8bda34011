"""Errors that users are meant to read."""

import errno


class Refusal(Exception):
    """A request that cannot be met. The message is one line, and names the cause and the way out."""

    status = 400
    code = "refused"


class Forbidden(Refusal):
    status = 403
    code = "forbidden"


class Conflict(Refusal):
    status = 409
    code = "conflict"


class Throttled(Refusal):
    status = 429
    code = "throttled"


class Unavailable(Refusal):
    status = 503
    code = "unavailable"


class DiskFull(Refusal):
    status = 507
    code = "disk_full"


def as_refusal(error: BaseException) -> Refusal | None:
    """What to tell the user about an error, or None if it is a fault in Goldfinch."""
    # Imported here because the file readers use this module without Django.
    from django.db import InterfaceError, OperationalError

    if isinstance(error, Refusal):
        return error
    if _is_full_disk(error) or _is_full_disk(error.__cause__):
        return DiskFull("The server's disk is full, so this was not saved. Free some space and try again.")
    if isinstance(error, OperationalError | InterfaceError):
        return Unavailable("The database is not answering, so this was not saved. Try again in a moment.")
    return None


def _is_full_disk(error: BaseException | None) -> bool:
    return (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        # With no room at all, SQLite fails earlier, in growing its shared-memory file.
        or getattr(error, "sqlite_errorname", None) in ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE")
        or getattr(error, "sqlstate", None) == "53100"
    )
