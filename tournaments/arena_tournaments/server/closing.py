"""When a contest closes, as organisers type it and as players read it."""

import re
from datetime import UTC, datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from arena.errors import InputError
from arena.text import show

NEVER = "never"

_EXAMPLES = "'2031-05-30 18:00 Europe/Paris', 2031-05-30T18:00+02:00 or 2031-05-30T16:00Z"
_TIME = re.compile(
    r"(?P<clock>\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d([.,]\d+)?)?) ?"
    r"((?P<offset>Z|[+-]\d\d(:?\d\d)?)|\[?(?P<zone>[A-Za-z][\w/+-]{0,60})\]?)?",
    re.ASCII,
)


def parse_closing(text: str) -> datetime | None:
    """Read a date, a time and a time zone. `never` gives None."""
    if (text := " ".join(text.split())) == NEVER:
        return None
    if not (found := _TIME.fullmatch(text)):
        raise InputError(f"{show(text)} is not a date and time such as {_EXAMPLES}")
    if not (found["offset"] or found["zone"]):
        raise InputError(f"{text} has no time zone. Give one, as in {_EXAMPLES}.")
    try:
        moment = datetime.fromisoformat(found["clock"] + (found["offset"] or ""))
        moment = _in_zone(moment, found["zone"]) if found["zone"] else moment
        moment.astimezone(UTC)
    except (ValueError, OverflowError) as error:
        raise InputError(f"{text} is not a valid time: {error}") from None
    return moment


def _in_zone(clock: datetime, name: str) -> datetime:
    # An abbreviation such as EST is often typed for a place that is then on summer time.
    try:
        if name not in ("UTC", "GMT") and "/" not in name:
            raise ZoneInfoNotFoundError
        moment = clock.replace(tzinfo=UTC if "/" not in name else ZoneInfo(name))
    except (ZoneInfoNotFoundError, OSError):
        raise InputError(f"unknown time zone {name}. Give one as in {_EXAMPLES}.") from None
    if moment.utcoffset() != moment.replace(fold=1).utcoffset():
        raise InputError(
            f"the clocks of {name} change around {clock:%Y-%m-%d %H:%M}, so that is not one "
            "moment. Give an offset, such as +01:00."
        )
    return moment


def spell_time(moment: datetime) -> str:
    """Give a moment to the second, with its offset from UTC."""
    return moment.isoformat(" ", "seconds")
