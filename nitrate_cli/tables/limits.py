"""How much input is read at most. docs/logbook.md states the same figures."""

from nitrate_cli.errors import Code, InputError, refusal

MEGABYTE = 1_000_000
MOST_BYTES = 50 * MEGABYTE
MOST_UNPACKED_BYTES = 200 * MEGABYTE
MOST_ROWS = 500_000
MOST_COLUMNS = 20_000  # more than a spreadsheet has
MOST_CELLS = 20_000_000


def too_large(source: str, limit: str) -> InputError:
    return refusal(
        source,
        f"the file is over the limit of {limit}.",
        "Split it by year or by tank, or remove what is not part of the table.",
        code=Code.TOO_LARGE,
    )
