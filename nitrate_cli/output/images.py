"""The look that all charts share, and their way into a file or a page."""

import io
import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import matplotlib.dates
import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Each of these reads on white and on the page's dark background.
ESTIMATE, READING, CHANGE, LIMIT, INK = "#2f86d1", "#d9822b", "#2a9d78", "#d64550", "#767c85"

_STYLE = {
    "axes.edgecolor": INK,
    "axes.grid": True,
    "axes.labelcolor": INK,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "font.size": 10,
    "grid.alpha": 0.18,
    "grid.color": INK,
    "legend.fontsize": 9,
    "legend.frameon": False,
    "svg.hashsalt": "nitrate",  # the same input gives the same file
    "text.color": INK,
    "text.parse_math": False,  # a $ in a tank's name stays a $
    "xtick.color": INK,
    "ytick.color": INK,
}
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}


class Panel(NamedTuple):
    """One pair of axes in a column of them."""

    draw: Callable[[Axes], None]
    height: float = 2.4  # inches


def render(panels: Sequence[Panel], kind: str, width: float = 9, clear: bool = False) -> bytes:
    """Stack the panels into one png, svg or pdf. `clear` leaves the background transparent."""
    # The user's matplotlibrc is set aside, as it may call for LaTeX or a missing font.
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        heights = [panel.height for panel in panels]
        figure = Figure(figsize=(width, sum(heights)), layout="constrained")
        column = figure.subplots(len(panels), squeeze=False, height_ratios=heights)[:, 0]
        for panel, axes in zip(panels, column, strict=True):
            panel.draw(axes)
        image = io.BytesIO()
        figure.savefig(image, format=kind, dpi=130, transparent=clear, metadata=_UNDATED[kind])
    return image.getvalue()


def date_axis(axes: Axes) -> None:
    """As many date labels as the width has room for."""
    most = max(6, round(axes.figure.bbox.width / axes.figure.dpi * 1.3))
    locator = matplotlib.dates.AutoDateLocator(minticks=3, maxticks=most)
    axes.xaxis.set_major_locator(locator)
    formats = ["%Y", "%b", "%d %b", "%H:%M", "%H:%M", "%H:%M:%S"]
    at_rollover = ["", "%Y", "%d %b", "%d %b", "%H:%M", "%H:%M"]
    axes.xaxis.set_major_formatter(
        matplotlib.dates.ConciseDateFormatter(
            locator, formats=formats, zero_formats=at_rollover, show_offset=False
        )
    )


def draw_band(axes: Axes, times: Any, band: Any, label: str | None = None) -> None:
    value, low, high = band
    axes.fill_between(times, low, high, color=ESTIMATE, alpha=0.28, lw=0)
    axes.plot(times, value, color=ESTIMATE, lw=1.5, label=label)


def legend_below(axes: Axes) -> None:
    columns = 5 if axes.figure.bbox.width / axes.figure.dpi > 6 else 2
    axes.legend(loc="upper left", bbox_to_anchor=(0, -0.13), ncols=columns, borderaxespad=0)


def titled(name: str | None, title: str) -> str:
    return f"{name[:30]}: {title}" if name else title
