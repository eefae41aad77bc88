"""The pages that only show."""

from typing import Annotated

from fastapi import APIRouter, Query
from starlette.responses import Response

from nitrate_cli.api import choices
from nitrate_cli.api.collection import Place
from nitrate_cli.api.overview import TankOverview
from nitrate_cli.api.report import Overview, overview
from nitrate_cli.api.trials import Trial, tried
from nitrate_cli.errors import InputError
from nitrate_cli.output.pages.either import page_of
from nitrate_cli.output.pages.page import Page
from nitrate_cli.output.pages.roster import roster
from nitrate_cli.output.pages.tank import trial_blocks
from nitrate_cli.tanks.status import Reason
from nitrate_cli.web.forms import new_tank_form
from nitrate_cli.web.site import Site, TheSite

ENTRIES_AT_ONCE = 100
router = APIRouter()


@router.get("/")
def home(site: TheSite, done: str = "") -> Response:
    """The day's work. With one tank that is its page, and with none, the form that starts one."""
    collection = site.collection
    new = [file for file in collection.files() if collection.is_new(file)]
    if new == collection.files():
        return new_tank_form(site)
    statuses, places = collection.status(), collection.places()
    if len(statuses) == len(places) == 1:
        return _tank_page(site, places[0], done)
    return site.render(
        "home.html",
        groups=roster([each for each in statuses if each.file not in new]),
        count=len(statuses),
        known={(place.file, place.tank) for place in places},
        new_files=new,
        notices=statuses.notices,
        receipt=site.receipts.get(done),
    )


@router.get("/tank")
def tank(site: TheSite, tank: str = "", file: str = "", done: str = "") -> Response:
    return _tank_page(site, site.collection.find(tank, file), done)


@router.get("/history")
def history(
    site: TheSite,
    tank: str = "",
    file: str = "",
    most: Annotated[int, Query(ge=1, le=10**6)] = ENTRIES_AT_ONCE,
    done: str = "",
) -> Response:
    """Of one tank, or of a whole file, whose unread rows may be no tank's."""
    collection = site.collection
    place = collection.find(tank, file) if tank else None
    status = place.status() if place else None
    has_unread = status is None or Reason.UNREAD in status.reasons
    entries = collection.entries(tank, file, None if has_unread else most + 1)
    source = place.source if place else collection.source(file)
    return site.render(
        "history.html",
        place=place,
        status=status,
        file=file,
        unread=[entry for entry in entries if entry.problem][:most],
        entries=[entry for entry in entries[:most] if not entry.problem],
        more=5 * most if len(entries) > most else None,
        read_only=source.read_only,
        log_file=source.name,
        receipt=site.receipts.get(done),
    )


@router.get("/try")
def trial(
    site: TheSite,
    tank: str = "",
    file: str = "",
    change: str = "",
    every: str = "",
    dose: str = "",
    away: str = "",
) -> Response:
    place, asked = site.collection.find(tank, file), Trial(change, every, dose, away)
    try:
        blocks, problems = trial_blocks(tried(place, asked)), []
    except InputError as error:
        blocks, problems = [], error.problems
    return site.render(
        "try.html",
        422 if problems else 200,
        problems,
        asked._asdict(),
        place=place,
        status=place.status(),
        blocks=blocks,
    )


def _tank_page(site: Site, place: Place, done: str) -> Response:
    def work() -> tuple[Overview, Page]:
        return (found := overview(place)), page_of(found)

    (found, page), source = site.collection.kept(place, "page", work), place.source
    tank = found if isinstance(found, TankOverview) else None
    return site.render(
        "tank.html",
        place=place,
        status=found.status,
        page=page,
        advised=choices.advised(tank.answer) if tank else {},
        can_try=tank and tank.forecast,
        read_only=source.read_only,
        notices=source.contents().notices,
        is_only=len(site.collection.paths) == len(site.collection.places()) == 1,
        receipt=site.receipts.get(done),
    )
