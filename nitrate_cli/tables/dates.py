"""One cell becomes a date or a time of day."""

import re
from datetime import date, datetime, timedelta
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from nitrate_cli.errors import CellError, quoted
from nitrate_cli.tables.cells import words_of


class DateOrder(StrEnum):
    DMY = "dmy"
    MDY = "mdy"
    YMD = "ymd"


class Clock(NamedTuple):
    since_midnight: timedelta
    utc_offset: timedelta | None = None


class Stamp(NamedTuple):
    """A date as written: its three numbers, and their order where the text alone settles it."""

    numbers: tuple[int, int, int]
    order: DateOrder | None
    clock: Clock | None = None

    def on(self, order: DateOrder) -> datetime | None:
        """Midnight of the day that this is in a column of the given order, if there is one."""
        year, month, day = (self.numbers[(self.order or order).index(part)] for part in "ymd")
        if year < 100:
            year += 2000 if year < 70 else 1900
        try:
            return datetime(year, month, day) if 1900 <= year < 2200 else None
        except ValueError:
            return None


class NoYearError(CellError):
    def __init__(self, text: str) -> None:
        super().__init__(
            f"the date {quoted(text)} has no year.",
            "Write every date with its year, as in 2026-03-14.",
        )


SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_UNIX_EPOCH = datetime(1970, 1, 1)

# English, German, Spanish, French and Dutch. Any unambiguous start of a name will do.
MONTH_NAMES = (
    "January February March April May June July August September October November December",
    "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "januari februari maart april mei juni juli augustus september oktober november december",
)
_MONTHS = {"janner": 1, "maerz": 3, "mrz": 3, "mrt": 3, "setiembre": 9} | {
    name: month for names in MONTH_NAMES for month, name in enumerate(words_of(names), start=1)
}
_WEEKDAYS_AND_JOINERS = """
    monday tuesday wednesday thursday friday saturday sunday
    montag dienstag mittwoch donnerstag freitag samstag sonntag
    lunes martes miercoles jueves viernes sabado domingo
    lundi mardi mercredi jeudi vendredi samedi dimanche
    maandag dinsdag woensdag donderdag vrijdag zaterdag zondag
    st nd rd th er of the del den le at um om 年 月 日
"""
FILLER_WORDS = frozenset(
    word[:length] for word in _WEEKDAYS_AND_JOINERS.split() for length in range(2, 11)
)
HOURS_BY_NAME = {
    "am": 8, "morning": 8, "noon": 12, "midday": 12, "afternoon": 15,
    "pm": 17, "evening": 18, "night": 22, "midnight": 0,
}  # fmt: skip

_HALF_DAY = r"(?:\s*(?P<half>[ap])\.?\s?m\.?)?"
_ZONE = r"\s*(?P<utc>z|utc|gmt)?\s*(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?"
# EST or [Europe/Paris] only says that the time is the one on the wall.
_ZONE_NAME = r"(?:\s+(?:[a-z]{1,4}t|msk|wib)|\s*[(\[][a-z/_ ]+[)\]])?"
_CLOCK = (
    r"(?P<hour>\d\d?)(?:[:.hu]?(?P<minute>\d\d)(?::?(?P<second>\d\d)(?:[.,]\d+)?)?)?"
    rf"{_HALF_DAY}(?:\s*(?:h|uhr|uur))?{_ZONE}{_ZONE_NAME}"
)
_TRAILING_CLOCK = r"(?:(?<=\d)t|[\s,]+)(\d\d?(?:[:h]\d\d|\s*[ap]\.?\s?m\b).*|\d\d?\.\d\d|\d{6}z?)$"
_INNER_CLOCK = (
    r"(?P<before>.*?)(?:^|[\s,-]+)(?P<clock>\d\d?:\d\d(?::\d\d)?(?:\s*[ap]m)?(?:\s+[a-z]{1,4}t\b)?)"
    r"[\s,]+(?P<after>(?:\w.*\D)?(?:19|20)\d\d|\d+[-/.]\d+[-/.]\d+)"
)
SERIAL = re.compile(r"[2-7]\d{4}(?:[.,]\d+)?")
_UNIX_TIME = re.compile(r"1\d{9}(?:\d{3})?")
COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:\.0)?")
_THREE_NUMBERS = re.compile(r"(\d{1,4})[-/.](\d{1,2})[-/.](\d{1,4})")
_DATE_PART = re.compile(r"\d+|[^\W\d]+")
_LONGEST_DATE = 64


@lru_cache(maxsize=4096)
def parse_clock(text: str) -> Clock:
    lowered = text.lower()
    if lowered in HOURS_BY_NAME:
        return Clock(timedelta(hours=HOURS_BY_NAME[lowered]))
    if re.fullmatch(r"0[.,]\d+", text):  # a spreadsheet's share of a day
        return Clock(timedelta(seconds=round(86400 * float(text.replace(",", ".")))))
    if match := re.fullmatch(_CLOCK, lowered):
        hour, minute, second = (int(match[part] or 0) for part in ("hour", "minute", "second"))
        if match["half"] and hour <= 12:
            hour = hour % 12 + (12 if match["half"] == "p" else 0)
        offset = timedelta(hours=int(match["hours"] or 0), minutes=int(match["minutes"] or 0))
        if (hour, minute, second) <= (24, 0, 0) and max(minute, second) < 60:
            return Clock(
                timedelta(hours=hour, minutes=minute, seconds=second),
                (-offset if match["sign"] == "-" else offset)
                if match["sign"] or match["utc"]
                else None,
            )
    raise CellError(f"the time {quoted(text)} cannot be read.", "Write it as 18:30 or 6:30 pm.")


def parse_time(text: str) -> Clock | None:
    """The time in a column of times, which a spreadsheet or a logger may have given a date too."""
    try:
        return parse_clock(text)
    except CellError:
        if not looks_like_date(text) and not text.startswith(("1899-12-3", "1900-01-0")):
            raise
    return parse_stamp(text).clock


@lru_cache(maxsize=8192)
def parse_stamp(text: str) -> Stamp:
    if len(text) == 10 and text[4] == text[7] == "-" and text.replace("-", "", 2).isdecimal():
        return Stamp((int(text[:4]), int(text[5:7]), int(text[8:])), DateOrder.YMD)
    if len(text) > _LONGEST_DATE:
        raise unreadable_date(text)
    if SERIAL.fullmatch(text):
        seconds = round(86400 * float(text.replace(",", ".")))
        return _stamp_at(SPREADSHEET_EPOCH + timedelta(seconds=seconds))
    if _UNIX_TIME.fullmatch(text):
        return _stamp_at(_UNIX_EPOCH + timedelta(seconds=int(text[:10])), utc_offset=timedelta())
    if inner := re.fullmatch(_INNER_CLOCK, text.lower()):
        day, clock = f"{inner['before']} {inner['after']}", inner["clock"]
    else:
        day, clock = split_clock(text)
    numbers, order = _day_numbers(day, text)
    return Stamp(numbers, order, parse_clock(clock) if clock else None)


def split_clock(text: str) -> tuple[str, str]:
    """The date's text and the time's, which may be empty."""
    match = re.search(_TRAILING_CLOCK, text.lower())
    return (text[: match.start()], match[1]) if match else (text, "")


def looks_like_date(text: str) -> bool:
    try:
        stamp = parse_stamp(text)
    except CellError:
        return False
    return any(stamp.on(order) for order in DateOrder)


def unreadable_date(text: str) -> CellError:
    return CellError(
        f"the date {quoted(text)} cannot be read.",
        "Write a day that exists, as in 2026-03-14 or 14 March 2026.",
    )


@lru_cache(maxsize=256)
def month_named(word: str) -> int | None:
    months = {month for name, month in _MONTHS.items() if name.startswith(word)}
    return months.pop() if len(word) >= 3 and len(months) == 1 else None


def _stamp_at(moment: datetime, utc_offset: timedelta | None = None) -> Stamp:
    since_midnight = moment - datetime.combine(moment, datetime.min.time())
    clock = Clock(since_midnight, utc_offset) if since_midnight or utc_offset is not None else None
    return Stamp((moment.year, moment.month, moment.day), DateOrder.YMD, clock)


def _day_numbers(day: str, text: str) -> tuple[tuple[int, int, int], DateOrder | None]:
    if plain := _THREE_NUMBERS.fullmatch(day):
        first, second, third = map(int, plain.groups())
        return (first, second, third), DateOrder.YMD if len(plain[1]) == 4 else None
    compact = COMPACT.fullmatch(day)
    parts = compact.groups() if compact else _DATE_PART.findall(" ".join(words_of(day)))
    digits = [part for part in parts if part.isdecimal()]
    words = [part for part in parts if not part.isdecimal()]
    if any(len(part) > 4 for part in digits) or not all(
        word in FILLER_WORDS or month_named(word) for word in words
    ):
        raise unreadable_date(text)
    # The last month wins: a Spanish or French Tuesday is also "mar".
    month = next(filter(None, map(month_named, reversed(words))), None)
    match [int(part) for part in digits]:
        case [first, second, third] if not month or parts[0] in words:
            return (first, second, third), DateOrder.YMD if len(digits[0]) == 4 else None
        case [first, second] if month:
            order = DateOrder.YMD if len(digits[0]) == 4 else DateOrder.DMY
            return (first, month, second), order
        case [first, second] if max(first, second) <= 31:
            raise NoYearError(text)
        case [first] if month and first <= 31:
            raise NoYearError(text)
    raise unreadable_date(text)


def iso_text(moment: datetime | date, timed: bool = False) -> str:
    """An ISO date, with a space before the time so that spreadsheets read it."""
    if timed and isinstance(moment, datetime):
        return moment.isoformat(" ", "seconds" if moment.second else "minutes")
    return moment.isoformat()[:10]
