import os
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nitrate_cli import InputError, Logbook, PondTable
from nitrate_cli.api import previewing
from nitrate_cli.api.editing import NewEntry
from nitrate_cli.errors import Code
from tests.tables.saving import as_workbook

NOW = datetime(2026, 3, 20, 18, 30)
LONG = "date,event,value,note\n2026-03-01,tank test,10,\n2026-03-08,tank test,20,murky\n"
WIDE = "Date,NO3,pH,Water change,Notes\n2026-03-01,10,7,,\n2026-03-08,20,7.2,30%,murky\n"
TWO = "date,tank,no3\n2026-03-01,goldfish,10\n2026-03-01,tank 7,5\n"
POND = "Date,Time,DO (mg/L),pH\n" + "".join(
    f"2026-03-{day},{hour}:00,{oxygen},7.{day % 4}\n"
    for day in range(10, 20)
    for hour, oxygen in (("08", 5.5), ("17", 8.5))
)


@pytest.fixture
def log(write):
    def opened(content, kind=Logbook, name="tank.csv", **options):
        return kind(write(content, name), clock=lambda: NOW, **options)

    return opened


def text(source):
    return source.path.read_bytes().decode()


def beside(source):
    return source.path.with_suffix(".settings.csv").read_text()


def listed(source, **options):
    return [(entry.event, entry.value) for entry in source.entries(**options)]


def entry(source, value):
    return next(each for each in source.entries() if each.value == value)


def refused(source, call, *arguments, **options):
    """The first problem of a call that leaves the folder as it was."""
    before = {path: path.read_bytes() for path in source.path.parent.iterdir()}
    with pytest.raises(InputError) as raised:
        call(*arguments, **options)
    assert {path: path.read_bytes() for path in source.path.parent.iterdir()} == before
    return raised.value.problems[0]


@pytest.mark.parametrize(
    ("when", "written"),
    [
        (None, "2026-03-20"),
        ("yesterday", "2026-03-19"),
        ("Tomorrow", "2026-03-21"),
        (date(2026, 3, 9), "2026-03-09"),
        (datetime(2026, 3, 9, 7, 5), "2026-03-09 07:05"),
        ("14/3/2026", "2026-03-14"),
        ("2026-03-09T12:00Z", f"{datetime(2026, 3, 9, 12, tzinfo=UTC).astimezone():%F %R}"),
    ],
)
def test_dates(log, when, written):
    tank = log(LONG)
    assert tank.add("tank", 5, date=when).entries[0].date == written
    assert text(tank) == f"{LONG}{written},tank test,5,\n"


@pytest.mark.parametrize(
    ("bad", "field"),
    [
        (NewEntry("ph", "77"), "value"),
        (NewEntry("ammonia", "NA"), "value"),
        (NewEntry("ammonia"), "value"),
        (NewEntry("fertiliser", "two pumps"), "value"),
        (NewEntry("fed", "1"), "event"),
        (NewEntry("ammonia", "1", "2027-01-01"), "date"),
        (NewEntry("change", "30 L"), "volume"),
    ],
)
@pytest.mark.parametrize("old", [LONG, WIDE], ids=["long", "wide"])
def test_all_or_none(log, old, bad, field):
    tank = log(old)
    entries = [("limit", 30), ("tank", 20), bad]
    assert refused(tank, tank.add_all, entries, new_columns=True).field == field


def test_a_wide_log_gets_one_row_and_keeps_its_settings_beside_it(log):
    tank = log(WIDE)
    tank.add_all([("nitrate", 20), ("volume", "100 L"), ("pH", 7), ("change", "30 L")])
    tank.add_all([("change", "1% every day"), ("stock change", "")])
    assert text(tank) == f"{WIDE}2026-03-20,20,7,30 L,\n"
    assert beside(tank).splitlines()[1:] == [
        "2026-03-20,volume,100 L,",
        "2026-03-20,water change,1% every day,",
        "2026-03-20,stock change,,",
    ]
    tank.undo()
    tank.undo()
    assert [path.name for path in tank.path.parent.glob("[!.]*")] == ["tank.csv"]
    assert text(tank) == WIDE


def test_a_column_is_added_only_when_asked_for_and_never_over_stray_cells(log):
    old = "date,no3\n2026-03-01,10,,see photo\n"
    tank = log(old)
    assert refused(tank, tank.add, "ammonia", 1).code is Code.MISSING
    tank.add("ammonia", 1, new_columns=True)
    assert text(tank) == old.replace("no3", "no3,,,ammonia") + "2026-03-20,,,,1\n"
    assert "reading" in tank.status()[0].reasons
    tank.undo()
    assert text(tank) == old


def test_a_unit_in_the_name_is_applied_once(log):
    tank = log("date,no3,NO2-N,Temp (°F)\n2026-03-01,10,0,77\n")
    tank.add_all([("NO2-N", 1), ("temp C", 20), ("NO3-N", 5)])
    (read,) = tank.contents().tanks
    assert [round(each.value, 1) for each in read.measurements[-2:]] == [3.3, 20]
    assert text(tank).endswith("2026-03-20,5 as N,1,20 C\n")


def test_a_workbook_takes_settings_and_nothing_else(log):
    book = log(as_workbook({"Log": [["date", "no3"], [date(2026, 3, 19), "20"]]}), name="tank.xlsx")
    assert refused(book, book.add_all, [("limit", 10), ("tank", 5)]) == book.read_only
    assert refused(book, book.remove, entry(book, "20").id).code is Code.READ_ONLY
    book.add("limit", 10)
    assert "reading" in book.status()[0].reasons
    book.remove(entry(book, "10").id)
    assert listed(book) == [("tank test", "20")]


def test_a_log_cannot_outgrow_its_limit(log, monkeypatch):
    monkeypatch.setattr(previewing, "MOST_BYTES", len(LONG) + 5)
    tank = log(LONG)
    assert "over the limit" in refused(tank, tank.add, "tank", 5).what


def test_an_option_that_an_entry_needs_is_stored(log):
    tank = log(LONG, volume="120 L", kit="salifert", limit=15)
    tank.add("change", "30 L")
    assert text(tank) == f"{LONG}2026-03-20,volume,120 L,\n2026-03-20,water change,30 L,\n"
    tank.add("change", "12 L")
    assert text(tank).count("volume") == 1


def test_an_option_that_contradicts_the_log_is_refused(log):
    tank = log(f"{LONG}2026-03-01,kit,api,\n", kit="salifert")
    assert refused(tank, tank.add, "tank", 25).field == "kit"
    assert tank.add("change", "25%").entries


def test_a_kit_column_takes_the_kit(log):
    tank = log("date,no3,kit\n2026-03-01,10,api\n", kit="salifert")
    tank.add("tank", 25)
    assert text(tank).endswith("2026-03-20,25,salifert\n")


def test_a_change_before_the_test_gets_its_own_row(log):
    tank = log(WIDE, change_first=True)
    tank.add_all([("nitrate", 10), ("change", "50%")])
    assert text(tank) == f"{WIDE}2026-03-20,,,50%,\n2026-03-20,10,,,\n"


@pytest.mark.parametrize(
    ("old", "options"),
    [("01/01/2026", {}), ("01/01/2026", {"date_order": "mdy"}), ("01/02/2026", {})],
)
def test_a_new_date_neither_opens_nor_settles_the_order(log, old, options):
    tank = log(f"date,no3\n{old},10\n", **options)
    day = "2026-03-04" if old == "01/01/2026" else "2026-03-14"
    tank.add("tank", 5, date=day)
    assert text(tank).endswith(f"{day},5\n")


def test_an_earlier_date_never_turns_a_short_log_round(log):
    tank = log("")
    tank.add_all([("tank", 40), ("change", "50%")])
    tank.add_all([NewEntry("tank", value, "yesterday") for value in (10, 20)])
    assert [each.text for each in tank.contents().tanks[0].entries] == ["10", "20", "40", "50%"]


@pytest.mark.parametrize("name", ["goldfsh", "Gold fish", "goldfihs", "tank7", "tnak 7"])
def test_a_near_miss_of_a_name_asks(log, name):
    tank = log(TWO)
    assert refused(tank, tank.add, "tank", 5, tank=name).code is Code.AMBIGUOUS
    assert tank.add("tank", 5, tank=name, new_tank=True).tanks == [name]


@pytest.mark.parametrize("name", ["tank 8", "tank 77", "goldfish 2", "goldfish B", "shrimp"])
def test_a_new_name_starts_a_tank(log, name):
    assert log(TWO).add("tank", 5, tank=name).tanks == [name]


@pytest.mark.parametrize("old", [LONG, WIDE], ids=["long", "wide"])
def test_a_second_tank_shares_nothing_with_a_nameless_first(log, old):
    tank = log(old)
    tank.add("limit", 15, tank="Tank")  # the file's stem
    first = tank.contents().tanks[0]
    assert refused(tank, tank.add, "tank", 5, tank="reef").field == "tank"
    tank.add("tank", 5, tank="reef", new_columns=True)
    named, reef = tank.contents().tanks
    assert named == first._replace(name="tank")
    assert (len(reef.entries), reef.settings.limit) == (1, None)


def test_a_tank_that_is_named_once_keeps_its_rows(log, cases):
    tank = log((cases / "reading/tank-named-once.csv").read_bytes())
    tank.clock = lambda: datetime(2027, 1, 1)
    before = {each.name: len(each.tests) for each in tank.contents().tanks}
    first = next(iter(before))
    assert refused(tank, tank.undo, 2).code is Code.CONFLICT
    tank.add("tank", 5, tank=first)
    before[first] += 1
    assert {each.name: len(each.tests) for each in tank.whole().tanks} == before


@pytest.mark.parametrize("old", ["date,tank,event,value\n", "date,tank,no3\n"])
def test_a_setting_for_all_is_not_taken_for_the_last_tanks(log, old):
    tank = log(old)
    for name in "AB":
        tank.add("tank", 5, tank=name)
    tank.add("kit", "api", tank="A")
    tank.add("limit", 25)
    tank.add("limit", 15, tank="A")
    assert [each.settings.limit.high for each in tank.whole().tanks] == [15, 25]
    assert entry(tank, "25").tank == ""


def test_a_new_log_starts_with_a_named_tank(tmp_path):
    tank = Logbook(tmp_path / "new.csv", clock=lambda: NOW)
    edit = tank.add_all([NewEntry("kit", "api", tank="Reef"), NewEntry("limit", 20, tank="Reef")])
    assert edit.created
    assert [status.tank for status in tank.status()] == ["Reef"]
    tank.undo()
    assert text(tank) == "date,tank,event,value,note\n"


def test_a_ponds_row_and_its_settings(log):
    pond = log(POND, PondTable)
    pond.add_all([("oxygen", 5.1), ("ph", 7.2), ("limit", "oxygen min 6")])
    assert text(pond) == f"{POND}2026-03-20,18:30,5.1,7.2\n"
    assert "reading" in pond.status()[0].reasons
    assert refused(pond, pond.add, "oxygen", "low").field == "value"
    assert refused(pond, pond.add, "turbidity", 3).field == "event"
    assert refused(pond, pond.add, "oxygen", -999).field == "value"
    assert refused(pond, pond.add, "oxygen ppb", 3).field == "event"
    pond.undo()
    assert text(pond) == POND


def test_a_new_pond_table(tmp_path):
    pond = PondTable(tmp_path / "pond.csv", clock=lambda: NOW)
    pond.add_all([NewEntry("oxygen", 5.1, tank="A"), NewEntry("pH", 7, tank="A")])
    assert text(pond) == "date,time,pond,oxygen,pH\n2026-03-20,18:30,A,5.1,7\n"


def test_entries_come_newest_first_from_both_files(log):
    tank = log(WIDE)
    tank.add("limit", 30, date="2026-03-05", note="=½ of ６０")
    assert listed(tank, most=4) == [
        ("water change", "30%"),
        ("ph", "7.2"),
        ("tank test", "20"),
        ("limit", "30"),
    ]
    entries = tank.entries()
    assert (entries[3].note, entries[3].tank, entries[0].note) == ("=½ of ６０", "tank", "murky")
    assert len({each.id for each in entries if re.fullmatch(r"[\w-]+", each.id, re.A)}) == 6


def test_one_tanks_entries_include_what_all_share(log):
    tank = log(TWO)
    tank.add("limit", 30)
    assert listed(tank, tank="GOLDFISH") == [("limit", "30"), ("tank test", "10")]
    assert refused(tank, tank.entries, "reef").field == "tank"


@pytest.mark.parametrize(
    "row",
    [
        "2026-03-09,water change,7,",
        "2026-13-45,tank test,5,",
        "2026-03-09;tank test;5;",
        "2026-03-09,tank test,12,5",
        "2026-03-09,ph,77,",
        '2026-03-09,tank test,5,"open',
    ],
)
def test_a_bad_row_stops_no_entry_and_can_be_removed(log, row):
    rest = "2026-03-10,tank test,40,\n"
    tank = log(f"{LONG}{row}\n{rest}")
    tank.add("tank", 80)
    (bad,) = [each for each in tank.entries() if each.problem]
    assert bad.line == 4
    tank.remove(bad.id)
    assert text(tank) == f"{LONG}{rest}2026-03-20,tank test,80,\n"


def test_an_id_follows_its_row_but_no_change_to_it(log, write):
    tank = log(LONG)
    first, second = entry(tank, "10").id, entry(tank, "20").id
    write("# my tank\n" + LONG.replace(",10,", ",5,"))
    assert refused(tank, tank.remove, first).code is Code.CONFLICT
    assert refused(tank, tank.remove, "nonsense").code is Code.CONFLICT
    tank.remove(second)
    assert listed(tank) == [("tank test", "5")]


def test_a_double_tap_removes_one_of_two_like_rows(log):
    tank = log(LONG + "2026-03-09,tank test,40,\n" * 2)
    id = tank.entries()[1].id
    tank.remove(id)
    assert refused(tank, tank.remove, id).code is Code.CONFLICT


def test_of_a_wide_row_only_the_cell_goes_until_it_is_the_last(log):
    old = 'date,no3,ph,fed\n2026-03-01,10,7,\n2026-03-08, 20 ,,"flakes, ""few"""\n'
    tank = log(old)
    tank.remove(entry(tank, "20").id)
    tank.remove(entry(tank, "10").id)
    assert text(tank) == old.replace(" 20 ", "").replace(",10,", ",,")
    tank.remove(entry(tank, "7").id)
    assert "03-01" not in text(tank)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("2026-03-09,tank test,5\n,water change,30%\n", "date"),
        ("2026-03-09,volume,90 L\n2026-03-10,water change,30 L\n", "volume"),
        ("13/03/2026,tank test,5\n04/03/2026,tank test,5\n", "day first"),
        ("2026-03-09,tank test,5\n2026-03-01,dose,5\n2026-03-01,tank test,5\n", "order"),
    ],
)
def test_a_row_that_others_lean_on_stays(log, rows, cause):
    tank = log(f"date,event,value\n{rows}")
    assert cause in refused(tank, tank.undo, 2).what


def test_a_correction_keeps_the_rest_of_its_row(log):
    old = 'date,event,value,note,who\n2026-03-01,Nitrate,10,"a,\nb",Jo\n2026-03-08,test,20,,Al\n'
    tank = log(old)
    edit = tank.replace(entry(tank, "10").id, value="5", date="2026-03-02")
    assert text(tank) == old.replace("01,Nitrate,10", "02,tank test,5")
    assert edit.entries == [entry(tank, "5")]
    assert refused(tank, tank.replace, edit.entries[0].id, value="lots").field == "value"
    assert tank.take_back(edit.id).entries == edit.removed
    assert text(tank) == old


def test_a_correction_mends_a_bad_date_and_moves_between_files(log):
    tank = log(WIDE.replace("03-08", "13-08x"))
    tank.replace(entry(tank, "20").id, date="2026-03-08")
    assert text(tank) == WIDE
    tank.replace(entry(tank, "30%").id, value="30% every 7 days")
    assert text(tank) == WIDE.replace("30%", "")
    assert "2026-03-08,water change,30% every 7 days" in beside(tank)


def test_only_the_latest_edit_is_taken_back(log):
    tank = log(LONG)
    removal = tank.remove(entry(tank, "10").id)
    assert refused(tank, tank.undo).code is Code.CONFLICT  # which takes back only an add
    addition = tank.add("tank", 5)
    assert refused(tank, tank.take_back, removal.id).code is Code.CONFLICT
    tank.take_back(addition.id)
    tank.take_back(removal.id)
    assert text(tank) == LONG
    assert refused(tank, tank.take_back).code is Code.MISSING


def test_undo_refuses_after_an_edit_or_for_another_tank(log, write):
    tank = log(TWO)
    tank.add("tank", 5, tank="goldfish")
    assert refused(tank, Logbook(tank.path, tank="tank 7").undo).field == "tank"
    write(text(tank).replace(",10", ",20"))
    assert refused(tank, tank.undo).code is Code.CONFLICT


def test_a_key_adds_once_even_after_a_restart_or_an_undo(log):
    tank = log(LONG)
    first = tank.add("tank", 5, key="k")
    tank.add("tank", 5, key="other")
    again = Logbook(tank.path).add("tank", 5, key="k")
    assert (again.repeated, again.notices, again.entries[0].line) == (True, [], 4)
    assert again.id == first.id
    assert "not added" in tank.add("tank", 40, key="k").notices[0]
    tank.undo()
    tank.undo()
    assert tank.add("tank", 5, key="k").repeated
    assert text(tank) == LONG


def test_a_refused_or_trial_entry_spends_no_key(log):
    tank = log(LONG)
    refused(tank, tank.add, "tank", "lots", key="k")
    assert tank.add_all([("tank", 5)], key="k", dry_run=True).entries
    assert text(tank) == LONG
    assert not tank.add("tank", 5, key="k").repeated


def test_threads_with_their_own_objects_take_turns(log):
    path = log(LONG).path
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: Logbook(path).add("tap", n // 2, key=str(n // 2)), range(24)))
    taps = [int(value) for event, value in listed(Logbook(path)) if event == "tap test"]
    assert sorted(taps) == list(range(12))


def waiting_together(source, *calls):
    """Each call's future. All are made while the source is busy, in this order."""
    with ThreadPoolExecutor(len(calls)) as pool, source._lock:
        futures = []
        for arguments, key in calls:
            futures.append(pool.submit(source.add_all, arguments, key=key))
            while len(source._waiting) < len(futures):
                os.sched_yield()
    return futures


def test_calls_that_wait_together_share_a_sync_and_stay_apart(log, monkeypatch):
    tank, syncs = log(WIDE), []
    tank.add("tank", 5, key="old")
    monkeypatch.setattr(os, "fsync", syncs.append)
    calls = [
        ([("nitrate", 10), ("ph", 7)], "a"),
        ([("change", "9%")], None),
        ([("nitrate", 10), ("ph", 7)], "a"),
        ([("tank", 5)], "old"),
        ([("nitrate", 40)], "b"),
    ]
    edits = [future.result() for future in waiting_together(tank, *calls)]
    rows = ["2026-03-20,5,,,\n", "2026-03-20,10,7,,\n", "2026-03-20,,,9%,\n", "2026-03-20,40,,,\n"]
    assert (text(tank), len(syncs)) == (WIDE + "".join(rows), 2)
    assert [edit.repeated for edit in edits] == [False, False, True, True, False]
    assert [edit.entries[0].line for edit in edits] == [5, 6, 5, 4, 7]
    assert Logbook(tank.path).add("nitrate", 40, key="b").repeated
    while rows:
        assert tank.undo().removed[0].line == 3 + len(rows)
        rows.pop()
        assert text(tank) == WIDE + "".join(rows)


@pytest.mark.parametrize("odd", [("tank", "lots"), ("limit", 30)])
def test_an_odd_call_among_others_gets_its_own_answer(log, odd):
    tank = log(WIDE)
    futures = waiting_together(tank, *(([each], None) for each in [("tank", 5), odd, ("ph", 8)]))
    assert [bool(each.exception()) for each in futures] == [False, "lots" in odd, False]
    assert sorted(text(tank).splitlines()[3:]) == ["2026-03-20,,8,,", "2026-03-20,5,,,"]


@settings(max_examples=60)
@given(
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    separator=st.sampled_from(",;\t"),
    ended=st.booleans(),
    note=st.text("ab 12,;\"'=-é", max_size=8),
    line=st.integers(2, 3),
)
def test_any_dialect_keeps_its_bytes(
    tmp_path_factory, encoding, line_end, separator, ended, note, line
):
    rows = LONG.replace("murky", "trüb").replace(",", separator).splitlines()
    lines = [row + line_end for row in rows[:-1]] + [rows[-1] + line_end * ended]
    path, old = tmp_path_factory.mktemp("log") / "tank.csv", "".join(lines).encode(encoding)
    path.write_bytes(old)
    tank = Logbook(path, clock=lambda: NOW)
    tank.add("tank", 5, note=note)
    assert path.read_bytes().startswith(old)
    assert tank.entries()[0].note.lstrip("'") == note.strip().lstrip("'")
    tank.undo()
    assert path.read_bytes() == old
    tank.undo(line)
    assert path.read_bytes() == "".join(lines[: line - 1] + lines[line:]).encode(encoding)
