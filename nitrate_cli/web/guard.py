"""What every request must pass: its origin, its size and the key."""

import hmac
from collections.abc import Mapping
from urllib.parse import parse_qs, quote, urlencode

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from nitrate_cli.errors import Code, Problem
from nitrate_cli.web.site import POLICY, Site, is_for_program

MOST_BYTES = 256_000
_COOKIE_LASTS = 400 * 86_400  # the longest that browsers allow; each visit renews it
_HEADERS = {
    "Content-Security-Policy": POLICY,
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",  # with no-referrer, our own forms would have no origin
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
}
_NO_KEY = Problem(
    "the key is missing or wrong.",
    'Send the header "Authorization: Bearer KEY".',
    code=Code.MISSING,
    field="key",
)
_WRONG_KEY = Problem("that is not the key.", "Check it, or open the latest link.")
_SIGNED_OUT = Problem("that was not saved: the key is needed.", "Reload this page to enter it.")
_OTHER_ORIGIN = Problem(
    "this came from another site's page, so it was refused.",
    "Use the forms on these pages. A reverse proxy must pass on the Host header.",
    code=Code.READ_ONLY,
)
_TOO_LARGE = Problem(
    f"the request is over the limit of {MOST_BYTES // 1000} kB.",
    "Send less at once.",
    code=Code.TOO_LARGE,
)


class Guard:
    def __init__(self, app: ASGIApp, site: Site, key: str) -> None:
        self._app, self._site, self._key = app, site, key.encode(errors="surrogateescape")
        # A browser shows a cookie to every port of a host, so it is not the key itself,
        # and servers with different keys name theirs apart.
        self._token, name = (hmac.new(self._key, use, "sha256").hexdigest() for use in (b"v", b"n"))
        self._cookie = f"nitrate-{name[:8]}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        is_signed_in = _same(request.cookies.get(self._cookie, "").encode(), self._token.encode())

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if is_signed_in and not is_for_program(request):
                    headers.append("Set-Cookie", self._lasting_cookie(request))
            await send(message)

        try:
            outcome = await self._admit(request, is_signed_in or self._has_key(request.headers))
        except ClientDisconnect:
            return None
        if isinstance(outcome, Response):
            return await outcome(scope, receive, send_guarded)
        unread: list[Message] = [{"type": "http.request", "body": outcome}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, receive_again, send_guarded)

    async def _admit(self, request: Request, is_known: bool) -> Response | bytes:
        """The reply, or else the whole body of a request that may go on."""
        site, path, is_reading = self._site, request.scope["path"], request.method == "GET"
        if is_reading and "key" in request.query_params and not is_for_program(request):
            rest = urlencode({k: v for k, v in request.query_params.items() if k != "key"})
            address = f"./{quote(path.rpartition('/')[2])}{'?' * bool(rest)}{rest}"
            return self._sign_in(request, request.query_params["key"], address, is_known)
        is_key_form = request.method == "POST" and path == "/key"
        if not (is_known or is_key_form):
            return self._locked(request, None if is_reading else _SIGNED_OUT)
        if not (is_reading or _is_from_here(request.headers)):
            return site.refuse(request, 403, [_OTHER_ORIGIN])
        if (body := await _limited_body(request)) is None:
            return site.refuse(request, 413, [_TOO_LARGE])
        if is_key_form:
            typed = parse_qs(body.decode(errors="replace")).get("key", [""])[0]
            return self._sign_in(request, typed, "./", is_known)
        return body

    def _has_key(self, headers: Mapping[str, str]) -> bool:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and _same(given.strip().encode("latin-1"), self._key)

    def _sign_in(self, request: Request, given: str, address: str, is_known: bool) -> Response:
        if _same(given.strip().encode(), self._key):
            return RedirectResponse(address, 303, {"Set-Cookie": self._lasting_cookie(request)})
        return RedirectResponse(address, 303) if is_known else self._locked(request, _WRONG_KEY)

    def _locked(self, request: Request, problem: Problem | None) -> Response:
        if is_for_program(request):
            response = self._site.refuse(request, 401, [_NO_KEY])
        else:
            response = self._site.render("key.html", 401, [problem] if problem else [])
        response.headers["WWW-Authenticate"] = "Bearer"
        return response

    def _lasting_cookie(self, request: Request) -> str:
        """Lax, as a strict one is withheld when a camera or another app opens the link."""
        secure = "; Secure" * (request.scope["scheme"] == "https")
        terms = f"Max-Age={_COOKIE_LASTS}; HttpOnly; SameSite=Lax{secure}"
        return f"{self._cookie}={self._token}; {terms}"


def _same(given: bytes, secret: bytes) -> bool:
    return hmac.compare_digest(given, secret)


def _is_from_here(headers: Mapping[str, str]) -> bool:
    """Browsers say where a request is from, though over plain HTTP only by its Origin."""
    if "sec-fetch-site" in headers:
        return headers["sec-fetch-site"] in ("same-origin", "none")
    if "origin" not in headers:
        return True
    return headers["origin"].partition("://")[2].lower() == headers.get("host", "?").lower()


async def _limited_body(request: Request) -> bytes | None:
    if int(request.headers.get("content-length", 0)) > MOST_BYTES:
        return None
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MOST_BYTES:
            return None
    return bytes(body)
