"""A pond's part of the report page."""

from nitrate_cli.api.pond_results import PondAhead
from nitrate_cli.output.page import Chart, Section
from nitrate_cli.output.pond_plots import pond_panels
from nitrate_cli.output.result import Paragraph
from nitrate_cli.output.views.pond_forecast import pond_summary


def pond_section(part: PondAhead) -> Section:
    key = f"Orange is measured. Blue is the forecast, with its {part.interval:.0%} range."
    blocks = [
        *pond_summary(part),
        Paragraph(key, "aside"),
        Chart("Each variable's recent values and forecast", pond_panels(part)),
    ]
    return Section(part.name, blocks)
