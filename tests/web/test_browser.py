"""A keeper's main jobs, in real Chromium at the width of a small phone."""

from datetime import date, timedelta
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.building import weekly
from tests.serving import KEY

LOOKS = (Path(__file__).parent / "looks.js").read_text("utf-8")
SUNDAY = date(2026, 12, 27)
HOSTILE = "<img src=x onerror=alert(1)>&金魚"
expect.set_options(timeout=15_000)


@pytest.fixture
def visit(phone, served):
    return lambda *paths, **settings: phone(f"{served(*paths)}?key={KEY}", **settings)


def tap(page, name):
    button, link = (page.get_by_role(role, name=name, exact=True) for role in ("button", "link"))
    button.or_(link).click()


def rows(path):
    return path.read_text("utf-8").splitlines()[1:]


@pytest.mark.parametrize("scripts", [True, False])
def test_from_no_file_to_a_first_test(visit, tmp_path, scripts):
    page = visit(log := tmp_path / "tank.csv", java_script_enabled=scripts)
    assert KEY not in page.url
    page.get_by_label("Name").fill("Living room")
    page.get_by_label("Nitrate kit").select_option("api")
    page.get_by_label("Volume").fill("120")
    page.get_by_label("Nitrate limit").fill("30")
    tap(page, "Add the tank")
    tap(page, "Log a test")
    tap(page, "20 to 40")
    expect(page.get_by_role("status")).to_contain_text("Logged nitrate 30 on Sun 27 Dec")
    expect(page.locator("header")).to_contain_text("Last tested Sun 27 Dec")
    for stored in ("kit,api", "volume,120 L", "limit,30", "tank test,30"):
        assert sum(stored in row and "Living room" in row for row in rows(log)) == 1


def test_the_first_screen_has_the_answer_and_logs_the_change_in_one_tap(visit, write):
    page = visit(
        log := write(weekly(20, 20, 40, 80, last=SUNDAY, extra="2026-12-27,volume,80 L\n"))
    )
    bar = page.get_by_role("navigation").bounding_box()["y"]
    step = page.locator(".lead b", has_text="of the water on Sun 27 Dec")
    for shown in (page.get_by_text("Alert"), page.get_by_text("Last tested Sun 27 Dec"), step):
        box = shown.first.bounding_box()
        assert box["y"] < bar
    share = step.inner_text().split("%")[0].split()[-1]
    page.get_by_role("button", name=f"Log {share}% changed today").dblclick()
    expect(page.get_by_role("status")).to_contain_text(f"water change {share}%")
    assert [row for row in rows(log) if "change" in row] == [f"2026-12-27,water change,{share}%"]
    expect(page.get_by_role("button", name="changed today")).to_have_count(0)


def test_an_entry_is_corrected_removed_and_put_back(visit, write):
    page = visit(log := write(weekly(10, 80, last=SUNDAY)))
    tap(page, "History")
    page.get_by_role("link", name="Nitrate 80").click()
    page.get_by_label("Value").fill("20")
    page.get_by_label("Note").fill(HOSTILE)
    tap(page, "Save")
    expect(page.get_by_role("status")).to_contain_text("Corrected to nitrate 20")
    corrected = log.read_bytes()
    page.get_by_role("link", name=HOSTILE).click()
    tap(page, "Remove")
    expect(page.get_by_role("status")).to_contain_text("Removed nitrate 20")
    assert b",20" not in log.read_bytes()
    tap(page, "Undo")
    expect(page.get_by_role("status")).to_contain_text("Put back nitrate 20")
    assert log.read_bytes() == corrected


@pytest.mark.parametrize("scripts", [True, False])
def test_a_refused_entry_keeps_what_was_typed(visit, write, scripts):
    page = visit(log := write(weekly(10, last=SUNDAY)), java_script_enabled=scripts)
    tap(page, "Log a test")
    page.get_by_text("Earlier day").click()
    page.get_by_label("Day").fill("2026-12-25")
    page.get_by_label("Note").fill("after feeding")
    page.get_by_label("Note").press("Enter")  # which must not press the first swatch
    expect(page.get_by_role("alert")).to_contain_text("Nothing was entered")
    page.get_by_label("Or type it").fill("orange")
    tap(page, "Log")
    expect(page.get_by_role("alert")).to_contain_text('"orange" cannot be read')
    expect(page.get_by_label("Or type it")).to_have_value("orange")
    assert len(rows(log)) == 2
    tap(page, "40")
    expect(page.get_by_role("status")).to_contain_text("40 on Fri 25 Dec")
    assert "2026-12-25,tank test,40,after feeding" in rows(log)


def test_a_retry_after_a_lost_reply_stores_the_entry_once(visit, write):
    page = visit(log := write(weekly(10, last=SUNDAY)))
    tap(page, "Log a test")

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    page.route("**/log?*", lose_the_reply, times=1)
    tap(page, "40")
    expect(page.get_by_role("alert")).to_contain_text("may not be saved")
    assert rows(log).count("2026-12-27,tank test,40") == 1
    tap(page, "40")
    expect(page.get_by_role("status")).to_contain_text("Logged")
    assert rows(log).count("2026-12-27,tank test,40") == 1


def test_a_page_left_open_moves_on_at_midnight_or_says_that_it_cannot(visit, clock, write):
    page = visit(write(weekly(10, last=SUNDAY)))
    page.clock.install(time=clock.now)
    page.reload()
    clock.now += timedelta(1)
    page.clock.fast_forward("24:00:00")
    expect(page.locator(".top")).to_contain_text("Mon 28 Dec")
    page.wait_for_load_state()
    page.context.set_offline(True)
    page.clock.fast_forward("24:00:00")
    expect(page.get_by_role("alert")).to_contain_text("still as it was on Mon 28 Dec")


def test_a_round_at_the_pond(visit, sample):
    page = visit(table := sample("pond.csv"))
    expect(page.locator(".headline")).to_contain_text("forecast for Mon 28 Dec 07:00")
    tap(page, "Log tests")
    page.get_by_label("Oxygen").fill("2.9")
    page.get_by_label("pH").fill("7.1")
    tap(page, "Log these")
    expect(page.locator("p.danger", has_text="2.9")).to_be_visible()
    assert rows(table)[-1] == "2026-12-27 18:00,,,2.9,7.1,,"


def test_a_setting_is_changed_and_a_holiday_tried(visit, sample):
    page = visit(log := sample("planted.csv"))
    before = len(rows(log))
    tap(page, "Settings")
    page.get_by_label("Nitrate, ppm").fill("25")
    tap(page, "Save")
    expect(page.locator(".headline")).to_contain_text("25 ppm")
    page.get_by_text("Going away").click()
    page.get_by_label("Days away").fill("14")
    tap(page, "Plan it")
    expect(page.get_by_text("Before you leave on Sun 27 Dec")).to_be_visible()
    assert rows(log)[before:] == ["2026-12-27,limit,25,"]


def test_the_key_can_be_typed_and_is_kept(phone, served, sample):
    page = phone(address := served(sample("planted.csv")))
    assert page.evaluate(LOOKS) == []
    for typed, heading in (("a-wrong-key", "Enter the key"), (KEY, "planted")):
        page.get_by_label("Key").fill(typed)
        tap(page, "Open the logbook")
        expect(page.get_by_role("heading", level=1)).to_have_text(heading)
    assert page.goto(address).status == 200
    assert page.evaluate("document.cookie") == ""


def test_one_of_many_tanks_is_found_by_name(visit, write):
    tanks = "".join(f"2026-12-27,rack {number},tank test,5\n" for number in range(12))
    page = visit(write(f"date,tank,event,value\n{tanks}2026-12-27,rack 7,ammonia,2\n"))
    expect(page.locator(".roster li").first).to_contain_text("rack 7")
    page.get_by_label("Find a tank").fill("k 3")
    expect(page.locator(".roster li:visible")).to_have_count(1)


def test_every_page_is_comfortable_and_asks_no_other_host(visit, sample, write):
    troubled = f"2026-12-27,{HOSTILE},ammonia,2\n2026-12-27,{HOSTILE},water change,7\n"
    files = [
        sample("community.csv"),
        sample("pond.csv"),
        write(f"date,tank,event,value\n{troubled}"),
    ]
    page = visit(*files)
    address, asked = page.url, []
    page.on("request", lambda request: asked.append(request.url))
    page.get_by_role("link", name=HOSTILE).first.click()
    expect(page.get_by_role("heading", level=1)).to_have_text(HOSTILE)
    hostile = page.url.partition("?")[2]
    pages = [
        *("", "new", "tank?tank=pond", "log?tank=pond", f"tank?{hostile}", f"history?{hostile}"),
        *(f"{name}?tank=community" for name in ("tank", "history", "settings")),
        *(f"log?tank=community&form={form}" for form in ("test", "readings", "change", "other")),
        "try?tank=community&change=80&every=7",
    ]
    for each in pages:
        assert page.goto(address + each).status == 200
        for width, scheme in ((320, "light"), (1280, "dark")):
            page.set_viewport_size({"width": width, "height": 568})
            page.emulate_media(color_scheme=scheme)
            assert page.evaluate(LOOKS) == [], (each, scheme)
    assert all(url.startswith(address) for url in asked)


def test_the_report_fits_a_phone_and_asks_for_nothing(phone, nitrate, samples, tmp_path):
    files = [samples / "fish-room.csv", samples / "pond.csv"]
    report = tmp_path / "report.html"
    assert nitrate("report", *files, "--as-of", "2026-12-28", "--output", report).status == 0
    page, asked, backgrounds = phone("about:blank", offline=True), [], set()
    page.on("request", lambda request: asked.append(request.url))
    page.goto(report.as_uri())
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate(LOOKS) == []
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert (asked, len(backgrounds)) == ([report.as_uri()], 2)
    page.get_by_role("link", name="shrimp").click()
    expect(page.get_by_role("heading", name="shrimp")).to_be_in_viewport()
