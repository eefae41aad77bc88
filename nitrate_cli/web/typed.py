"""What was typed into a form, as entries."""

from collections.abc import Mapping
from typing import Annotated

from fastapi import Depends
from starlette.requests import Request

from nitrate_cli.api.editing import NewEntry
from nitrate_cli.errors import Code, refusal

Fields = Mapping[str, str]
BLANK: Fields = {}


async def _fields(request: Request) -> Fields:
    """They stay with the request, so that any refusal can give them back."""
    form = await request.form(max_files=0)
    request.state.typed = fields = {name: str(value).strip() for name, value in form.items()}
    return fields


Typed = Annotated[Fields, Depends(_fields)]


def logged(typed: Fields, tank: str) -> list[NewEntry]:
    """One event with a button's value or a typed one, or else a field for each reading."""
    values = {name: value for name, value in under("reading", typed).items() if value}
    if event := typed.get("event"):
        value = typed.get("pick") or with_unit(typed.get("value", ""), typed.get("unit", ""))
        if value or "may-be-empty" in typed:
            values[event] = f"{value} {typed.get('dilution', '')}".strip()
    if not values:
        what, remedy = "nothing was entered.", "Tap a value, or type one."
        raise refusal(tank, what, remedy, code=Code.MISSING, field="value")
    date, notes = typed.get("date"), iter([typed.get("note", "")])
    return [NewEntry(name, value, date, next(notes, ""), tank) for name, value in values.items()]


def changed(typed: Fields, prefix: str = "set") -> dict[str, str]:
    """Only these are written, so that an edit made elsewhere meanwhile is left alone."""
    was = under(f"was-{prefix}", typed)
    return {name: now for name, now in under(prefix, typed).items() if now != was.get(name, "")}


def under(prefix: str, typed: Fields) -> dict[str, str]:
    """The fields named as in `prefix:name`, each with its unit if it has a field for one."""
    return {
        name.partition(":")[2]: with_unit(value, typed.get(f"unit-of-{name}", ""))
        for name, value in typed.items()
        if name.startswith(f"{prefix}:")
    }


def with_unit(value: str, unit: str) -> str:
    """Unless one was typed too."""
    if not (unit and value[-1:].isdigit()):
        return value
    return value + unit if unit == "%" else f"{value} {unit}"
