"""Errors become HTTP here, and nowhere else."""

from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from nitrate_cli.errors import Code, InputError, Problem
from nitrate_cli.web.site import Site

_BODY = (
    'Send JSON such as {"event": "tank test", "value": "20"}, or an array of those, with '
    '"Content-Type: application/json". Every value is a string.'
)
_CODES = {"missing": Code.MISSING, "extra_forbidden": Code.UNKNOWN}


def handle_errors(app: FastAPI, site: Site) -> None:
    @app.exception_handler(InputError)
    async def refused(request: Request, error: InputError) -> Response:
        return site.refuse(request, http_code(error, request.method), error.problems)

    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> Response:
        return site.refuse(request, 422, [_as_problem(each) for each in error.errors()])

    @app.exception_handler(HTTPException)
    async def unrouted(request: Request, error: HTTPException) -> Response:
        remedy = _BODY if error.status_code == 400 else "Check the address."
        problem = Problem(f"{error.detail.lower().rstrip('.')}.", remedy, code=Code.UNKNOWN)
        response = site.refuse(request, error.status_code, [problem])
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(Exception)
    async def failed(request: Request, error: Exception) -> Response:
        remedy = "Look in the history before you log anything again. The server's log has more."
        return site.refuse(request, 500, [Problem("the server met a fault of its own.", remedy)])


def http_code(error: InputError, method: str) -> int:
    codes = {problem.code for problem in error.problems}
    if method == "GET":
        unknown = (p.code is Code.UNKNOWN and p.field in ("tank", "file") for p in error.problems)
        return 404 if any(unknown) or Code.UNAVAILABLE in codes else 422
    if Code.UNAVAILABLE in codes:
        return 503
    return 409 if method == "DELETE" and Code.CONFLICT in codes else 422


def _as_problem(error: Mapping[str, Any]) -> Problem:
    part, *path = error["loc"]
    names = [each for each in path if isinstance(each, str) and each not in ("one", "many")]
    field = names[-1].encode(errors="replace").decode() if names else None
    remedy = _BODY if part == "body" else "Correct it, or leave it out."
    code = _CODES.get(error["type"], Code.UNREADABLE)
    return Problem(f"{field or 'the ' + part}: {error['msg']}.", remedy, code=code, field=field)
