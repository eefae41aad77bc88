"""The HTTP API."""

import json
from typing import Annotated, Any

from anyio.to_thread import run_sync
from fastapi import APIRouter, Body, Header, Query, Security
from fastapi.security import HTTPBearer
from starlette.responses import Response

from nitrate_cli.api.collection import Collection, Place, tagged
from nitrate_cli.api.editing import Edit, NewEntry
from nitrate_cli.api.logbook import Logbook
from nitrate_cli.api.results import Tabular
from nitrate_cli.logbook.writing.listing import Logged
from nitrate_cli.output.export import as_json
from nitrate_cli.output.result import Result
from nitrate_cli.web import schemas
from nitrate_cli.web.site import TheSite

_REFUSALS = {
    400: "The body cannot be read.",
    401: "The key is missing or wrong.",
    403: "It came from another site's page.",
    404: "No such tank or file is served.",
    409: "That row is no longer as it was.",
    413: "The body is too large.",
    422: "It was refused, and nothing was changed.",
    503: "The file cannot be opened or written.",
}
router = APIRouter(
    prefix="/api",
    dependencies=[Security(HTTPBearer(auto_error=False))],  # for the schema; the guard checks it
    responses={
        code: {"model": schemas.Refusal, "description": why} for code, why in _REFUSALS.items()
    },
)
Tank = Annotated[str | None, Query(description="A tank's or pond's name.")]
File = Annotated[str | None, Query(description="Picks between tanks of one name.")]
Rows = list[dict[str, str | float | None]]


@router.get("/status", response_model=list[schemas.Status])
def status(site: TheSite, tank: Tank = None, file: File = None) -> Response:
    """As `nitrate status --format json`: each tank and pond, the most urgent first."""
    return _reply(_rows(site.collection.status(tank, file)))


@router.get("/forecast", response_model=Rows)
def forecast(
    site: TheSite, tank: Tank = None, file: File = None, days: int | None = None
) -> Response:
    """As `nitrate forecast --format json`, or for a pond, as `nitrate pond forecast`."""
    source, name = place = _chosen(site.collection, tank, file)

    def rows() -> str:
        return _rows(source.forecast(days, tank=name or None))

    return _reply(site.collection.kept(place, ("forecast", days), rows))


@router.get("/plan", response_model=Rows)
def plan(site: TheSite, tank: Tank = None, file: File = None, away: int | None = None) -> Response:
    """As `nitrate plan --format json`. A pond has no plan, and gives its forecast."""
    source, name = place = _chosen(site.collection, tank, file)
    if not isinstance(log := source, Logbook):
        return forecast(site, tank, file)

    def rows() -> str:
        return _rows(log.plan(tank=name or None, away=away))

    return _reply(site.collection.kept(place, ("plan", away), rows))


@router.get("/entries", response_model=list[schemas.Entry])
def entries(
    site: TheSite,
    tank: Tank = None,
    file: File = None,
    most: Annotated[int | None, Query(ge=1, le=10**9, description="Only so many.")] = None,
) -> Response:
    """Newest first. Rows that cannot be read are among them."""
    collection = site.collection

    def rows() -> str:
        return _as_json([_entry(each) for each in collection.entries(tank, file, most)])

    if not tank:
        return _reply(rows())
    return _reply(collection.kept(collection.find(tank, file), ("entries", most), rows))


@router.post("/entries", status_code=201, response_model=schemas.Edited)
async def add(
    site: TheSite,
    body: Annotated[schemas.NewEntries, Body()],
    tank: Tank = None,
    file: File = None,
    new_tank: Annotated[bool, Query(description="Accept a name much like another's.")] = False,
    new_columns: Annotated[bool, Query(description="Let a wide table's header grow.")] = False,
    idempotency_key: Annotated[str | None, Header(description="A repeat adds nothing.")] = None,
) -> Response:
    """Add one entry or several, all or none. They are on disk before the reply is sent."""
    wanted = [
        (e.file or file, NewEntry(e.event, e.value, e.date, e.note or "", e.tank or tank))
        for e in (body if isinstance(body, list) else [body])
    ]
    # In two steps, so that in a burst the writes go together and one new status serves them all.
    terms = idempotency_key, new_tank, new_columns
    edits = await run_sync(site.collection.add_all, wanted, *terms, limiter=site.writers)
    return _reply(await run_sync(_edited, site.collection, edits), 201)


@router.delete("/entries/{id}", response_model=schemas.Edited)
def remove(site: TheSite, id: str) -> Response:
    """Remove one entry, by the id that `GET /api/entries` gave."""
    source, own = site.collection.holder(id)
    edit = source.remove(own)
    edit = edit._replace(removed=tagged(source.name, edit.removed))
    return _reply(_edited(site.collection, {source.name: edit}))


def _chosen(collection: Collection, tank: str | None, file: str | None) -> Place:
    """With no name, all the tanks of one file are meant, as in the command."""
    if not tank and len(collection.files(file)) == 1:
        return Place(collection.source(file), "")
    return collection.find(tank, file)


def _edited(collection: Collection, edits: dict[str, Edit]) -> str:
    statuses = json.loads(_rows(collection.touched_by(edits)))
    edited = [each for edit in edits.values() for each in (*edit.entries, *edit.removed)]
    return _as_json(
        {
            "entries": list(map(_entry, edited)),
            "status": statuses[0] if statuses else None,
            "statuses": statuses,
            "notices": [notice for edit in edits.values() for notice in edit.notices],
        }
    )


def _entry(entry: Logged) -> dict[str, str | None]:
    fields = {name: getattr(entry, name) for name in schemas.Entry.model_fields}
    return fields | {"problem": entry.problem and f"{entry.problem.what} {entry.problem.remedy}"}


def _rows(found: Tabular) -> str:
    return "".join(as_json([Result(None, found.columns, list)]))


def _as_json(value: Any) -> str:
    return json.dumps(value) + "\n"


def _reply(text: str, code: int = 200) -> Response:
    return Response(text, code, media_type="application/json")
