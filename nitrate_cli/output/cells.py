"""Text that must fit a column."""

from rich.cells import cell_len, set_cell_size


def shortened(text: str, width: int) -> str:
    return text if cell_len(text) <= width else set_cell_size(text, width - 1) + "…"
