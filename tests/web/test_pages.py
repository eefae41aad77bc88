"""What the pages say and store. How they look is tested in a browser."""

import html
import re
from datetime import date, datetime, timedelta
from pathlib import Path

import pytest

from tests.building import weekly

SUNDAY = date(2026, 12, 27)
LOG = weekly(10, 20, 20, last=SUNDAY)


def words(reply):
    shown = reply.text.partition("</h1>")[2].partition("</main>")[0]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", shown)).split())


def link_to(reply, start):
    return html.unescape(re.search(rf'href="\./({start}[^"]*)"', reply.text)[1])


def test_the_test_page_never_hints_at_the_level(client, write):
    pages = {
        words(client(write(weekly(*readings, last=SUNDAY))).get("/log"))
        for readings in ((5, 5, 5, 5), (20, 40, 40, 80))
    }
    assert len(pages) == 1


@pytest.mark.parametrize(
    ("kit", "labels"),
    [
        ("0 10 25", ["0", "5", "10", "17.5", "25", ">25"]),
        ("<1 3 5", ["<1", "2", "3", "4", "5", ">5"]),
        ("meter", []),
    ],
)
def test_the_buttons_are_the_kits_own_labels(client, write, kit, labels):
    program = client(write(f"date,event,value\n2026-12-27,kit,{kit}\n"))
    offered = re.findall(r'name="pick" value="([^"]*)"', program.get("/log").text)
    assert list(map(html.unescape, offered)) == labels
    for label in labels:
        form = {"event": "tank test", "pick": label, "dilution": "x2"}
        assert f"Logged nitrate {label} x2" in words(program.post("/log", data=form))


def test_a_tap_between_guessed_labels_does_not_make_the_kit_a_meter(client, write):
    program = client(write("date,event,value\n2026-12-20,tank test,10\n"))
    between = re.search(r'value="([^"]*)" class="between">10 to 2', program.get("/log").text)[1]
    for day in ("2026-12-24", "2026-12-27"):
        program.post("/log", data={"event": "tank test", "pick": between, "date": day})
    assert f"Nitrate {between}" in words(program.get("/history"))
    assert 'class="between"' in program.get("/log").text


def test_each_button_follows_the_step_that_it_logs(client, clock):
    clock.now = datetime(2027, 1, 4, 12)
    page = client(Path(__file__).parents[1] / "cases/advice/dosed-band.csv").get("/").text
    before = re.findall(r"<p class=[^>]*>(.*?)</p>", page[: page.index("changed today")])
    assert "of the water" in before[-1]


def test_a_danger_leads_every_page_of_its_tank(client, write):
    program = client(write(f"{LOG}2026-12-27,ammonia,2\n"))
    entry = link_to(program.get("/history?tank=tank"), "entry")
    for page in ("", "log", "settings", "history?tank=tank", "try?change=20", "try?away=9", entry):
        first = re.search(
            r'<p class="(\w+)">([^<]*)',
            program.get(f"/{page}").text.split("</h1>")[1].split("</header>")[-1],
        )
        assert (first[1], first[2][:18]) == ("danger", "Ammonia read 2 ppm"), page


def test_a_bad_row_is_shown_and_can_be_removed(client, write):
    program = client(log := write(f"{LOG}soon,tank test,10\n"))
    history = program.get("/history?tank=tank")
    assert words(history).index("Cannot be read") < words(history).index("soon")
    program.post(link_to(history, "entry"), data={"remove": "yes"})
    assert log.read_text() == LOG


def test_a_file_that_cannot_be_read_hides_no_other(client, write):
    program = client(write(LOG), write("no,dates\nat,all\n", "broken.csv"))
    home = program.get("/")
    assert words(home).index("broken") < words(home).index("NO₃")
    assert "no column holds numbers" in words(program.get(link_to(home, "history")))


def test_a_form_is_stored_once_but_another_value_is_not_lost(client, write):
    log = write(LOG)
    for value in ("40", "40", "80"):  # each to a server that has been restarted
        client(log).post("/log", data={"once": "abc", "event": "tank test", "pick": value})
    assert log.read_text() == f"{LOG}2026-12-27,tank test,40\n2026-12-27,tank test,80\n"


def test_settings_write_only_what_was_changed(client, write):
    program = client(log := write(LOG))
    log.write_text(meanwhile := f"{LOG}2026-12-27,kit,salifert\n")
    program.post("/settings", data={"set:kit": "api", "was-set:kit": "api", "set:volume": "60 L"})
    assert log.read_text() == f"{meanwhile}2026-12-27,volume,60 L\n"


def test_another_limit_is_never_taken_for_nitrates(client, write):
    program = client(log := write(stated := f"{LOG}2026-12-27,limit,phosphate 0.1\n"))
    assert 'name="limit:phosphate" type="text" value="max 0.1 ppm"' in program.get("/settings").text
    assert program.post("/settings", data={"another-limit": "7"}).status_code == 422
    form = {"limit:phosphate": "0.2", "another-limit-of": "ph", "another-limit": "6 to 7"}
    program.post("/settings", data=form)
    added = "2026-12-27,limit,phosphate 0.2\n2026-12-27,limit,ph 6 to 7\n"
    assert log.read_text() == stated + added


def test_a_pond_can_be_started_too(client, tmp_path):
    program = client(tmp_path / "farm.csv", kind="pond")
    assert "Set up your pond" in program.get("/").text
    assert program.post("/new", data={"tank": "north"}).status_code == 422
    for name, oxygen in (("north", "7"), ("south", "2")):
        field = re.search(r'name="(set:Oxygen[^"]*)"', program.get("/new").text)[1]
        said = words(program.post("/new", data={"tank": name, field: oxygen}))
        assert ("aerate" in said) == (name == "south")


def test_a_correction_never_overwrites_an_edit_made_meanwhile(client, write):
    program = client(log := write(LOG))
    entry = link_to(program.get("/history?tank=tank"), "entry")
    log.write_text(edited := LOG.replace("27,tank test,20", "27,tank test,5"))
    said = words(program.post(entry, data={"set:value": "80", "was-set:value": "20"}))
    assert ("no longer as it was" in said, "80" in said, log.read_text()) == (True, True, edited)


def test_a_second_tank_is_added_but_not_twice(client, write):
    program = client(write(LOG))
    assert "Logged kit api" in words(program.post("/new", data={"tank": "nano", "set:kit": "api"}))
    assert "already" in words(program.post("/new", data={"tank": "Nano"}))
    assert {row["tank"] for row in program.get("/api/status").json()} == {"tank", "nano"}


def test_undoing_a_tanks_first_entries_leads_home(client, tmp_path):
    program = client(tmp_path / "tank.csv")
    added = program.post("/new", data={"tank": "nano", "set:kit": "api"})
    receipt = re.search(r'name="receipt" value="(\w+)"', added.text)[1]
    for _ in range(2):
        assert "Removed kit api" in words(
            program.post("/undo?tank=nano", data={"receipt": receipt})
        )


def test_a_wide_log_is_given_the_column_that_a_danger_needs(client, write):
    program = client(log := write("date,nitrate\n2026-12-26,10\n"))
    said = words(
        program.post("/log?form=readings", data={"reading:ammonia": "2", "reading:ph": ""})
    )
    assert "Ammonia read 2 ppm" in said
    assert log.read_text().splitlines()[::2] == ["date,nitrate,ammonia", "2026-12-27,,2"]


def test_a_closed_tank_keeps_its_page(client, write):
    form = {"event": "closed", "may-be-empty": ""}
    assert "closed on Sun 27 Dec" in words(client(write(LOG)).post("/log?form=other", data=form))


def test_a_trial_says_when_it_is_more_than_is_safe(client, sample):
    program = client(sample("planted.csv"))
    said = [words(program.get(f"/try?change={share}&every=7")) for share in (30, 80)]
    assert ["more than is safe" in each for each in said] == [False, True]
    assert program.get("/try?away=soon").status_code == 422


def test_no_change_is_offered_once_the_day_has_had_its_most(client, clock, write):
    program = client(write(weekly(40, 80, 80, 80, last=SUNDAY, extra="2026-12-27,change,50%\n")))
    assert "changed today" not in words(program.get("/"))
    clock.now += timedelta(1)
    assert "changed today" in words(program.get("/"))
