"""Every page in one file, which runs no script and asks for nothing."""

from pathlib import PurePath

from nitrate_cli.api.report import Report
from nitrate_cli.output.pages.either import page_of
from nitrate_cli.output.pages.rendering import STYLE, allowing, templates
from nitrate_cli.output.pages.roster import roster
from nitrate_cli.words import listed


def as_html(report: Report) -> str:
    statuses = [part.overview.status for part in report.parts]
    names = dict.fromkeys(PurePath(status.file).stem for status in statuses)
    return (
        templates()
        .get_template("report.html")
        .render(
            title=statuses[0].tank if len(statuses) == 1 else listed(names, most=3),
            day=statuses[0].day,
            policy=f"default-src 'none'; style-src {allowing(STYLE)}",
            groups=roster(statuses),
            parts=[(page_of(part.overview), part.entries) for part in report.parts],
            notices=report.notices,
        )
    )
