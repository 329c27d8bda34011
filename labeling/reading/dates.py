"""When a tweet was posted."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_EPOCH = re.compile(r"1\d{9}(\d{3})?")
_TWITTER = re.compile(r"\w{3} (\w{3}) (\d\d) ([\d:]{8}) \+0000 (\d{4})")
_MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
_WORDED = re.compile(r"[A-Za-z]{3},? .* \d\d:\d\d:\d\d .*")


def parse_date(cell: str) -> datetime | None:
    """In UTC, which a date without a zone is taken to be. None for a form that could mean two days, like 1/2/24."""
    cell = cell.strip()
    try:
        if _ISO.match(cell):
            moment = datetime.fromisoformat(cell.removesuffix(" UTC"))
        elif parts := _TWITTER.fullmatch(cell):
            moment = datetime.fromisoformat(f"{parts[4]}-{_MONTHS.index(parts[1]) + 1:02}-{parts[2]} {parts[3]}")
        elif _WORDED.fullmatch(cell):
            moment = parsedate_to_datetime(cell)
        else:
            return datetime.fromtimestamp(int(cell[:10]), UTC) if _EPOCH.fullmatch(cell) else None
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None
