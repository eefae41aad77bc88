"""The pages that write. A refused form comes back as it was filled in."""

from typing import Literal

from fastapi import APIRouter
from starlette.responses import RedirectResponse, Response

from nitrate_cli.api import choices, setting_up
from nitrate_cli.api.collection import Place
from nitrate_cli.api.editing import Edit, NewEntry
from nitrate_cli.errors import Code, InputError, refusal
from nitrate_cli.tanks.status import Kind
from nitrate_cli.web.receipts import Receipt
from nitrate_cli.web.refusals import http_code
from nitrate_cli.web.site import Site, TheSite
from nitrate_cli.web.typed import BLANK, Fields, Typed, changed, logged, under

LogForm = Literal["test", "readings", "change", "other"]
router = APIRouter()


@router.get("/log")
def log_page(site: TheSite, tank: str = "", file: str = "", form: LogForm = "test") -> Response:
    return _log_form(site, site.collection.find(tank, file), form)


@router.post("/log")
def log(
    site: TheSite, typed: Typed, tank: str = "", file: str = "", form: LogForm = "test"
) -> Response:
    place = site.collection.find(tank, file)
    try:
        return _then(site, "tank", place, _add(site, place, typed, logged(typed, place.tank)))
    except InputError as error:
        return _log_form(site, place, form, typed, error)


@router.get("/settings")
def settings_page(site: TheSite, tank: str = "", file: str = "") -> Response:
    return _settings_form(site, site.collection.find(tank, file))


@router.post("/settings")
def set_settings(site: TheSite, typed: Typed, tank: str = "", file: str = "") -> Response:
    place, limits = site.collection.find(tank, file), changed(typed, "limit")
    if another := typed.get("another-limit"):
        limits[typed.get("another-limit-of", "")] = another
    try:
        entries = setting_up.stating(place, setting_up.Stated(changed(typed), limits))
        return _then(site, "tank", place, _add(site, place, typed, entries) if entries else None)
    except InputError as error:
        return _settings_form(site, place, typed, error)


@router.get("/new")
def new_tank_page(site: TheSite, file: str = "") -> Response:
    return new_tank_form(site, {"file": file})


@router.post("/new")
def add_tank(site: TheSite, typed: Typed) -> Response:
    collection, name = site.collection, typed.get("tank", "")
    try:
        source, settings = collection.source(typed.get("file")), under("set", typed)
        settings |= {"kit": typed["chart"]} if typed.get("chart") else {}

        def start(key: str) -> Edit:
            entries = setting_up.first_entries(collection, source.name, name, settings)
            return source.add_all(entries, key=key, new_tank=True, new_columns=True)

        receipt = site.receipts.once(source.name, typed, start)
    except InputError as error:
        return new_tank_form(site, typed, error)
    return _then(site, "tank", Place(source, name), receipt)


@router.get("/entry")
def entry_page(site: TheSite, id: str, tank: str = "", file: str = "") -> Response:
    return _entry_form(site, id, tank, file)


@router.post("/entry")
def edit_entry(site: TheSite, typed: Typed, id: str, tank: str = "", file: str = "") -> Response:
    (source, own), wanted = site.collection.holder(id), changed(typed)

    def edit(key: str) -> Edit:
        if "remove" in typed:
            return source.remove(own)
        event, value, date, note = map(wanted.get, ("event", "value", "date", "note"))
        if date == "":
            raise refusal(file, "the entry has no date.", "Give one.", None, Code.MISSING, "date")
        return source.replace(own, event=event, value=value, date=date, note=note, new_columns=True)

    try:
        is_edit = wanted or "remove" in typed
        receipt = site.receipts.once(source.name, {**typed, "id": id}, edit) if is_edit else None
    except InputError as error:
        return _entry_form(site, id, tank, file, typed, error)
    return _then(site, "history", Place(source, tank), receipt)


@router.post("/undo")
def undo(site: TheSite, typed: Typed, tank: str = "") -> Response:
    if (earlier := site.receipts.get(typed.get("receipt"))) is None:
        what, remedy = "that can no longer be undone from here.", "Correct it under History."
        raise refusal("undo", what, remedy, code=Code.CONFLICT)
    source = site.collection.source(earlier.file)
    receipt = site.receipts.once(earlier.file, typed, lambda _: source.take_back(earlier.edit.id))
    page = "history" if earlier.edit.removed else "tank"
    return _then(site, page, Place(source, tank), receipt)


def new_tank_form(site: Site, typed: Fields = BLANK, error: InputError | None = None) -> Response:
    """For the logbooks, unless a pond table is asked for, or is all there is."""
    collection = site.collection
    logbooks, ponds = setting_up.files_with_room(collection)
    pond = next((file for file in ponds if file == typed.get("file") or not logbooks), None)
    return _form(
        site,
        "new.html",
        typed,
        error,
        files=[pond] if pond else logbooks,
        variables=choices.variables_of(collection, pond) if pond else [],
        other_ponds=[file for file in ponds if file != pond],
        is_first=all(map(collection.is_new, collection.files())),
        kits=setting_up.KITS,
    )


def _log_form(
    site: Site, place: Place, form: str, typed: Fields = BLANK, error: InputError | None = None
) -> Response:
    if place.source.kind is Kind.POND and form != "other":
        form = "readings"
    return _form(
        site,
        f"log_{form}.html",
        typed,
        error,
        place=place,
        status=place.status(),
        form=form,
        offer=choices.offer(place),
        read_only=place.source.read_only,
    )


def _settings_form(
    site: Site, place: Place, typed: Fields = BLANK, error: InputError | None = None
) -> Response:
    return _form(
        site,
        "settings.html",
        typed,
        error,
        place=place,
        status=place.status(),
        stated=setting_up.stated(place),
        offer=choices.offer(place),
        overridden=list(place.source.overrides),
        kits=setting_up.KITS,
    )


def _entry_form(
    site: Site,
    id: str,
    tank: str,
    file: str,
    typed: Fields = BLANK,
    error: InputError | None = None,
) -> Response:
    entry, place = site.collection.entry(id), site.collection.find(tank, file) if tank else None
    status = place.status() if place else None
    return _form(site, "entry.html", typed, error, place=place, status=status, entry=entry)


def _form(
    site: Site, template: str, typed: Fields, error: InputError | None, **values: object
) -> Response:
    code, problems = (http_code(error, "POST"), error.problems) if error else (200, [])
    return site.render(template, code, problems, typed, **values)


def _add(site: Site, place: Place, typed: Fields, entries: list[NewEntry]) -> Receipt:
    """A form's fields cannot be misspelt, so a wide table may be given the column that it lacks."""

    def add(key: str) -> Edit:
        return place.source.add_all(entries, key=key, new_columns=True)

    # The day is part of the key, in case a page is left open and used again.
    whose = {"tank": place.tank, "day": str(site.collection.today)}
    return site.receipts.once(place.file, {**typed, **whose}, add)


def _then(site: Site, page: str, place: Place, receipt: Receipt | None) -> Response:
    """The next page, or the first one where the edit has left no such tank."""
    done = receipt.id if receipt else None
    try:
        if place.tank or page != "history":
            place = site.collection.find(place.tank, place.file)
    except InputError:
        return RedirectResponse(site.link("", done=done), 303)
    return RedirectResponse(site.link(page, place, done=done), 303)
