from datetime import date, timedelta

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from nitrate_cli.tanks.status import COLUMNS
from nitrate_cli.web import schemas
from tests.building import weekly
from tests.serving import BEARER
from tests.tables.saving import as_workbook

LOG = weekly(10, 20, 20, last=date(2026, 12, 26))
TEST = {"event": "tank test", "value": "40"}


@pytest.mark.parametrize(
    ("command", "name", "tank"),
    [
        ("status", "fish-room.csv", None),
        ("forecast", "fish-room.csv", "shrimp"),
        ("forecast", "planted.csv", None),
        ("plan", "fish-room.csv", "goldfish"),
        ("pond forecast", "pond.csv", None),
    ],
)
def test_it_answers_as_the_command_does(client, clock, nitrate, samples, command, name, tank):
    clock.now = clock.now.replace(day=28, hour=0)
    options = ["--as-of", "2026-12-28", "--format", "json", *(["--tank", tank] if tank else [])]
    printed = nitrate(*command.split(), samples / name, *options).json
    reply = client(samples / name).get(f"/api/{command.split()[-1]}", params={"tank": tank or ""})
    assert reply.json() == printed != []


def test_the_schema_has_the_columns_of_status():
    assert tuple(schemas.Status.model_fields) == COLUMNS


def test_an_entry_comes_back_with_the_new_status(client, write):
    program = client(log := write(LOG))
    reply = program.post("/api/entries", json={"event": "ammonia", "value": "2"})
    assert (reply.status_code, reply.json()["status"]["state"]) == (201, "alert")
    assert log.read_text() == f"{LOG}2026-12-27,ammonia,2\n"
    assert reply.json()["entries"] == program.get("/api/entries?tank=tank").json()[:1]


@pytest.mark.parametrize(
    ("bad", "field"),
    [
        ({"value": "orange"}, "value"),
        ({"value": 40}, "value"),
        ({"event": "tnak test"}, "event"),
        ({"date": "soon"}, "date"),
        ({"tank": "other"}, "tank"),
        ({"colour": "red"}, "colour"),
        ({"note": "x" * 2001}, "note"),
        ({"event": "water change", "value": "20 L"}, "volume"),
    ],
)
def test_one_bad_entry_stops_them_all(client, write, bad, field):
    reply = client(log := write(LOG)).post("/api/entries", json=[TEST, TEST | bad])
    (problem,) = reply.json()["problems"]
    assert (reply.status_code, problem["field"], log.read_text()) == (422, field, LOG)
    assert problem["remedy"]
    assert "--" not in problem["remedy"]


def test_an_array_over_two_files_is_all_or_none(client, write):
    logs = [write(LOG, name) for name in ("a.csv", "b.csv")]
    program = client(*logs)
    for value, code in (("orange", 422), ("40", 201)):
        both = [TEST | {"tank": "a"}, TEST | {"tank": "b", "value": value}]
        assert program.post("/api/entries", json=both).status_code == code
        assert [log.read_text().count(",40") for log in logs] == [code == 201] * 2


def test_a_repeated_key_adds_nothing_even_after_a_restart(client, write):
    log = write(LOG)
    replies = [
        client(log).post("/api/entries", json=TEST, headers={"Idempotency-Key": key})
        for key in ("one", "one", "two")
    ]
    assert [reply.status_code for reply in replies] == [201] * 3
    assert replies[0].json()["entries"] == replies[1].json()["entries"]
    assert log.read_text().count(",40") == 2


def test_a_row_is_removed_only_while_it_is_as_it_was(client, write):
    program = client(log := write(LOG))
    newest, older = (entry["id"] for entry in program.get("/api/entries").json()[:2])
    log.write_text(edited := LOG.replace("26,tank test,20", "26,tank test,5"))
    codes = [program.delete(f"/api/entries/{id}").status_code for id in (newest, older, older, "x")]
    assert codes == [409, 200, 409, 409]
    assert log.read_text() == edited.replace("2026-12-19,tank test,20\n", "")


def test_file_picks_between_tanks_of_one_name(client, write):
    text = "date,tank,event,value\n2026-12-26,nano,tank test,10\n"
    first, second = write(text, "a.csv"), write(text, "b.csv")
    program = client(first, second)
    assert program.get("/api/entries?tank=nano").json()["problems"][0]["code"] == "ambiguous"
    assert program.post("/api/entries", json=TEST | {"tank": "nano"}).status_code == 422
    (entry,) = program.get("/api/entries?tank=nano&file=b.csv").json()
    assert program.delete(f"/api/entries/{entry['id']}").status_code == 200
    assert (first.read_text(), "nano" in second.read_text()) == (text, False)


def test_answers_follow_the_file_and_the_clock(client, clock, write):
    program = client(log := write(weekly(10, 20, 20, last=date(2026, 11, 1))))

    def reasons():
        return program.get("/api/status").json()[0]["reasons"] or ""

    clock.now = clock.now.replace(hour=23, minute=59)
    assert "untested" not in reasons()
    clock.now += timedelta(minutes=1)
    assert "untested" in reasons()
    log.write_text("date,oxygen\n2026-12-27 23:00,2\n")
    assert reasons() == "reading"
    log.unlink()
    assert reasons() == "unread"


def test_a_workbook_is_read_only_and_says_so(client, write):
    book = as_workbook({"Log": [["date", "nitrate"], ["2026-12-26", "10"]]})
    program = client(log := write(book, "tank.xlsx"))
    assert program.post("/api/entries", json=TEST).json()["problems"][0]["code"] == "read_only"
    for page in ("/", "/log", "/history?tank=tank"):
        text = program.get(page).text
        assert ("Read-only" in text, 'name="pick"' in text, "./entry" in text) == (
            True,
            False,
            False,
        )
    assert log.read_bytes() == book


@pytest.mark.parametrize("mode", GenerationMode)
def test_schemathesis_finds_no_server_error(served, write, mode):
    schema = schemathesis.openapi.from_url(f"{served(write(LOG))}api/openapi.json", headers=BEARER)
    checks = [not_a_server_error, status_code_conformance, response_schema_conformance]
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) == 6

    @settings(max_examples=80, suppress_health_check=list(HealthCheck))
    @given(st.one_of([each.as_strategy(generation_mode=mode) for each in operations]))
    def try_one(case):
        case.call_and_validate(headers=BEARER, checks=checks)

    try_one()
