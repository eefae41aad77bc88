"""The page for a tank or for a pond. Only a pond's needs pandas."""

from nitrate_cli.api.overview import TankOverview
from nitrate_cli.api.report import Overview, Unread
from nitrate_cli.output.pages.page import Page
from nitrate_cli.output.pages.tank import tank_page


def page_of(overview: Overview) -> Page:
    if isinstance(overview, Unread):
        return Page(overview.status, [], [], [])
    if isinstance(overview, TankOverview):
        return tank_page(overview)
    from nitrate_cli.output.pages.pond import pond_page

    return pond_page(overview)
