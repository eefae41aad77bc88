"""What the routes share: the files, the templates, and the way that a refusal is given."""

import json
import secrets
from collections.abc import Sequence
from importlib.resources import files
from typing import Annotated, Any
from urllib.parse import urlencode

from anyio import CapacityLimiter
from fastapi import Depends
from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from nitrate_cli.api.collection import Collection, Place
from nitrate_cli.errors import MOST_PROBLEMS_SHOWN, Problem
from nitrate_cli.output.pages.rendering import STYLE, allowing, templates
from nitrate_cli.tanks.status import Status
from nitrate_cli.web.receipts import Receipts
from nitrate_cli.web.remedies import for_page, for_program
from nitrate_cli.web.typed import BLANK, Fields

_MOST_WRITERS = 24  # that wait on a file at once, and so share one parse and one sync
ASSETS = files(__package__) / "assets"
_SCRIPT = Markup((ASSETS / "app.js").read_text("utf-8"))
_STYLE = STYLE + Markup((ASSETS / "app.css").read_text("utf-8"))
POLICY = (
    f"default-src 'none'; style-src {allowing(_STYLE)}; script-src {allowing(_SCRIPT)}; "
    "img-src 'self' data:; connect-src 'self'; manifest-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'"
)


class Site:
    def __init__(self, collection: Collection) -> None:
        self.collection, self.receipts = collection, Receipts()
        self.writers = CapacityLimiter(_MOST_WRITERS)
        self._templates = templates(__package__)
        self._templates.globals.update(style=_STYLE, script=_SCRIPT, link=self.link, zip=zip)

    def link(self, page: str, place: Place | Status | None = None, **query: object) -> str:
        """Relative, so that it holds under any path of a reverse proxy."""
        if place:
            file = place.file if len(self.collection.paths) > 1 else None
            query = {"tank": place.tank, "file": file, **query}
        given = urlencode({k: v for k, v in query.items() if v}, errors="replace")
        return f"./{page}?{given}" if given else f"./{page}"

    def render(
        self,
        template: str,
        code: int = 200,
        problems: Sequence[Problem] = (),
        typed: Fields = BLANK,
        **values: Any,
    ) -> Response:
        """`once` marks this showing of a form, so that a second tap on it is known for one."""
        html = self._templates.get_template(template).render(
            {"place": None, "status": None, "receipt": None, **values},
            problems=[for_page(each) for each in problems[:MOST_PROBLEMS_SHOWN]],
            typed=typed,
            once=typed.get("once") or secrets.token_urlsafe(12),
            today=self.collection.today,
        )
        return HTMLResponse(html.encode(errors="replace"), code)

    def refuse(self, request: Request, code: int, problems: Sequence[Problem]) -> Response:
        if not is_for_program(request):
            typed = getattr(request.state, "typed", BLANK)
            return self.render("refused.html", code, problems, typed)
        found = [
            {"what": p.what, "remedy": p.remedy, "code": p.code, "field": p.field, "line": p.line}
            for p in map(for_program, problems[:MOST_PROBLEMS_SHOWN])
        ]
        return Response(json.dumps({"problems": found}), code, media_type="application/json")


def is_for_program(request: Request) -> bool:
    return bool(request.scope["path"].startswith("/api/"))


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


TheSite = Annotated[Site, Depends(_site)]
