"""`add`: the estimate after a new entry."""

from nitrate_cli.inference.filter import Flag
from nitrate_cli.output.result import Paragraph
from nitrate_cli.output.views.answer import answer
from nitrate_cli.tanks.standing import Standing

_INTERVAL = 0.9


def added_view(present: Standing | None, line: int) -> list[Paragraph]:
    if present is None:
        return [Paragraph('For an estimate, add a tank test: "nitrate add LOG tank 10".')]
    view = answer(present, _INTERVAL)
    # The answer already speaks of the latest tank test; this is for a tap test or an earlier date.
    for step in present.recent:
        if (
            step.entry.line == line
            and step.flag is Flag.SUSPECT
            and step is not present.latest_test
        ):
            view.append(
                Paragraph("That reading is far from what was expected. Please retest.", "warning")
            )
    if len(present.tank.tests) < 4:
        view.append(Paragraph("So far the rate is mostly a guess. Each test sharpens it.", "aside"))
    return view
