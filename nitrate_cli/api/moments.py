"""When an entry happened, as a keeper or a program says it."""

from datetime import date, datetime, time, timezone

from nitrate_cli.api import options
from nitrate_cli.errors import Code, OptionError, quoted
from nitrate_cli.tables.dates import DateOrder, parse_stamp, unreadable_date

Moment = datetime | date | str | None


def moment(given: Moment, now: datetime, order: DateOrder | None) -> tuple[datetime, bool | None]:
    """The time, and whether it has a time of day. For "now" that is None: the log's style says."""
    if isinstance(given, datetime):
        given = given.isoformat(" ", "seconds")
    text = str(given or "").strip()
    if text.lower() in ("", "now", "today"):
        return now.replace(microsecond=0, tzinfo=None), None
    if text.isalpha():
        return datetime.combine(options.day("date", text, now.date()), time.min), False
    stamp = options.parsed("date", parse_stamp, text)
    days = {stamp.on(each) for each in ([order] if order else (DateOrder.DMY, DateOrder.MDY))}
    possible = [day for day in days if day]
    if not possible:
        error = unreadable_date(text)
        raise OptionError("date", error.what, error.remedy)
    first, *others = possible
    if others:
        what = f"{quoted(text)} could be day first or month first."
        raise OptionError("date", what, "Write it as 2026-03-14.", Code.AMBIGUOUS)
    options.day("date", first, now.date())
    if stamp.clock is None:
        return first, False
    when = first + stamp.clock.since_midnight
    if (offset := stamp.clock.utc_offset) is not None:
        when = when.replace(tzinfo=timezone(offset)).astimezone().replace(tzinfo=None)
    return when, True
