"""A new date, written the way a column already writes them."""

import re
from collections.abc import Sequence
from datetime import date, datetime
from itertools import islice

from nitrate_cli.tables.cells import words_of
from nitrate_cli.tables.dates import (
    COMPACT,
    MONTH_NAMES,
    SERIAL,
    SPREADSHEET_EPOCH,
    DateOrder,
    iso_text,
    looks_like_date,
    month_named,
    parse_stamp,
    split_clock,
)
from nitrate_cli.tables.timeline import Timeline

_PART = re.compile(r"\d+|[^\W\d]+")
_ROWS_SAMPLED, _DATES_SAMPLED = 200, 40


def date_cells(timeline: Timeline, when: datetime, timed: bool | None, iso: bool) -> dict[int, str]:
    """With `timed` None, a time is written only where the table keeps times."""
    recent = [dated.row for dated in timeline.rows[-_ROWS_SAMPLED:]]
    written = [] if iso else (row.cell(timeline.date_column) for row in reversed(recent))
    dates = list(islice(filter(looks_like_date, dict.fromkeys(written)), _DATES_SAMPLED))[::-1]
    day = date_like(dates, timeline.order, when.date())
    if timeline.time_column is not None:
        times = [text for row in recent if (text := row.cell(timeline.time_column))]
        clock = clock_like(times[-1] if times and not iso else "", when)
        return {timeline.date_column: day, timeline.time_column: clock * (timed is not False)}
    old_day, old_clock = split_clock(dates[-1]) if dates else ("", "")
    if timed or (timed is None and recent and timeline.rows[-1].timed):
        joint = dates[-1][len(old_day) : -len(old_clock)] if old_clock else " "
        day = iso_text(when.date()) if len(day) == 5 else day  # a serial takes no clock
        day += joint + clock_like(dates[-1][-len(old_clock) :] if old_clock else "", when)
    return {timeline.date_column: day}


def date_like(samples: Sequence[str], order: DateOrder, day: date) -> str:
    """Follow the last sample. ISO, which any column accepts, stands in for an exotic style."""
    days = [split_clock(sample)[0] for sample in samples]
    model = days[-1] if days else ""
    if SERIAL.fullmatch(model):
        return str((day - SPREADSHEET_EPOCH.date()).days)
    if COMPACT.fullmatch(model):
        return f"{day:%Y%m%d}"
    parts = _PART.findall(model)
    words = [part for part in parts if not part.isdecimal()]
    if len(parts) != 3 or not all(month_named(words_of(word)[0]) for word in words):
        return iso_text(day)

    order = parse_stamp(model).order or order
    roles = iter(order.replace("m", "") if words else order)
    numbers = [part for text in days for part in _PART.findall(text) if part.isdecimal()]
    padded = all(len(number) > 1 for number in numbers)

    def rewrite(match: re.Match[str]) -> str:
        if not match[0].isdecimal():
            return _month_like(match[0], days, day.month)
        role = next(roles)
        if role == "y":
            return str(day.year)[-len(match[0]) :]
        return str(day.month if role == "m" else day.day).zfill(2 if padded else 1)

    return _PART.sub(rewrite, model)


def clock_like(model: str, moment: datetime) -> str:
    seconds = f":{moment:%S}" if model.count(":") > 1 else ""
    if half := re.search(r"(\s?)([ap]m)", model, re.IGNORECASE):
        suffix = "pm" if moment.hour >= 12 else "am"
        suffix = suffix.upper() if half[2].isupper() else suffix
        return f"{(moment.hour - 1) % 12 + 1}:{moment:%M}{seconds}{half[1]}{suffix}"
    zone = f"{moment.astimezone():%z}" if re.search(r"[-+z]|utc", model, re.IGNORECASE) else ""
    return f"{moment:%H:%M}{seconds}{zone}"


def _month_like(model: str, days: Sequence[str], month: int) -> str:
    used = {word for text in days for word in words_of(text) if word.isalpha()}

    def fit(names: str) -> tuple[int, int]:
        plain = words_of(names)
        begun = sum(any(name.startswith(word) for name in plain) for word in used)
        return begun, len(used.intersection(plain))

    language = max(MONTH_NAMES, key=fit)
    name = language.split()[month - 1]
    if not used <= set(words_of(language)) and month_named(words_of(name[:3])[0]):
        name = name[:3]
    return name.upper() if model.isupper() else name.title() if model.istitle() else name.lower()
