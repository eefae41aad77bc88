"""Results as CSV and JSON."""

import csv
import io
import json
import math
from collections.abc import Iterable, Iterator
from decimal import Decimal

from nitrate_cli.api.results import Value, with_name
from nitrate_cli.output.result import Result
from nitrate_cli.tables.cells import as_text_cell


def as_csv(results: Iterable[Result]) -> Iterator[str]:
    for position, result in enumerate(results):
        columns, text = with_name(result.name, result.columns()), io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        if position == 0:
            writer.writerow(map(_cell, columns))
        writer.writerows(zip(*(map(_cell, column) for column in columns.values()), strict=True))
        yield text.getvalue()


def as_json(results: Iterable[Result]) -> Iterator[str]:
    """One array with an object for each row of the CSV."""
    yield "["
    separator = "\n"
    for result in results:
        columns = with_name(result.name, result.columns())
        rows = [
            json.dumps(dict(zip(columns, map(_json_value, row), strict=True)))
            for row in zip(*columns.values(), strict=True)
        ]
        if rows:
            yield separator + ",\n".join(rows)
            separator = ",\n"
    yield "\n]\n"


def _cell(value: Value) -> str:
    """A number gets six significant digits, and no exponent."""
    if isinstance(value, float):
        text = f"{value + 0.0:.6g}" if math.isfinite(value) else ""
        return f"{Decimal(text):f}" if "e" in text else text
    if isinstance(value, str):
        return as_text_cell(value)
    return "" if value is None else str(value)


def _json_value(value: Value) -> Value:
    if isinstance(value, float):
        return float(f"{value + 0.0:.6g}") if math.isfinite(value) else None
    return value
