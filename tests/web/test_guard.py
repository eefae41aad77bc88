import pytest
from starlette.testclient import TestClient

from nitrate_cli.web.guard import MOST_BYTES
from tests.building import weekly
from tests.serving import BEARER, KEY

ENTRY = {"event": "tank test", "value": "40"}


@pytest.fixture
def log(write):
    return write(weekly(10))


@pytest.fixture
def stranger(app, log):
    return TestClient(app(log), follow_redirects=False)


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Authorization": f"Bearer {KEY}x"},
        {"Authorization": KEY},
        {"Cookie": "nitrate=é".encode()},
    ],
)
def test_nothing_is_reached_without_the_key(stranger, log, headers):
    pages = ["/", "/history", "/icon.png", "/nowhere", "/?key=wrong"]
    for path in [*pages, "/api/status", "/api/openapi.json", f"/api/status?key={KEY}"]:
        reply = stranger.get(path, headers=headers)
        assert (reply.status_code, reply.headers["WWW-Authenticate"]) == (401, "Bearer")
        assert ("Enter the key" in reply.text) == (path in pages)
        assert "set-cookie" not in reply.headers
    assert stranger.post("/api/entries", json=ENTRY, headers=headers).status_code == 401
    assert stranger.post("/log", data=ENTRY, headers=headers).status_code == 401
    assert log.read_text() == weekly(10)


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_the_link_trades_the_key_for_a_cookie(stranger, scheme):
    reply = stranger.get(f"{scheme}://testserver/history?key={KEY}&tank=tank")
    cookie = reply.headers["set-cookie"]
    assert (reply.status_code, reply.headers["location"]) == (303, "./history?tank=tank")
    assert all(term in cookie for term in ("HttpOnly", "SameSite=Lax", "Max-Age="))
    assert (KEY in cookie, "Secure" in cookie) == (False, scheme == "https")
    assert stranger.get(f"{scheme}://testserver/").status_code == 200


@pytest.mark.parametrize(
    ("headers", "code"),
    [
        ({"Origin": "http://testserver"}, 303),
        ({"Origin": "https://proxy.example", "Sec-Fetch-Site": "same-origin"}, 303),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://testserver:81"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_forms_refuse_other_origins(stranger, log, headers, code):
    stranger.get(f"/?key={KEY}")
    reply = stranger.post("/log", data=ENTRY, headers=headers)
    assert (reply.status_code, ",40" in log.read_text()) == (code, code == 303)
    assert "<form" not in reply.text  # which would offer to send it after all


@pytest.mark.parametrize("is_chunked", [False, True])
def test_an_oversized_body_is_refused(stranger, is_chunked):
    body = b" " * (MOST_BYTES + 1)
    reply = stranger.post(
        "/api/entries", content=iter([body]) if is_chunked else body, headers=BEARER
    )
    assert (reply.status_code, reply.json()["problems"][0]["code"]) == (413, "too_large")


def test_only_the_named_files_are_reached(client, log, write):
    other = write(weekly(80), "other.csv")
    program = client(log)
    for file in (str(other), "other.csv", "../other.csv"):
        assert program.get("/api/entries", params={"file": file}).status_code == 404
        assert program.get("/history", params={"file": file}).status_code == 404
        assert program.post("/api/entries", json=ENTRY | {"file": file}).status_code == 422
        assert program.post("/new", data={"tank": "a", "file": file}).status_code == 422
    assert other.read_text() == weekly(80)


def test_every_reply_has_a_strict_policy_and_is_not_stored(stranger):
    for path, headers in (("/", {}), ("/", BEARER), ("/nowhere", BEARER), ("/api/status", BEARER)):
        found = stranger.get(path, headers=headers).headers
        assert found["content-security-policy"].startswith("default-src 'none';")
        assert "unsafe" not in found["content-security-policy"]
        assert found["cache-control"] == "no-store"
