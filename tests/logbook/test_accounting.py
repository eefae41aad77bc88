"""Every row is used, passed over for a named reason, or reported with its line."""

import random
import re
from datetime import date, timedelta

import pytest

from nitrate_cli.ponds.reader import read_ponds
from nitrate_cli.tables.cells import Reason
from tests.building import contents_of, table_of

TODAY = date(2026, 12, 31)
LAYOUTS = {
    "long": ["date", "event", "value"],
    "long with notes": ["date", "tank", "event", "value", "note"],
    "wide": ["Date", "Nitrate"],
    "wide with tanks": ["Date", "Tank", "Ammonia", "Nitrate", "Water change"],
    "tank first": ["Tank", "Date", "Nitrate", "Ammonia", "Notes"],
}


def valid_rows(rng, header):
    style = rng.choice(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d %b %Y"])
    rows, day = [], date(2026, 3, 13)
    for at in range(rng.randint(6, 12)):
        nitrate, ammonia = rng.choice(["5", "20", "160", "12.5"]), rng.choice(["0", "0.25", "4"])
        events = [("tank test", nitrate), ("ammonia", ammonia), ("water change", "30%")]
        event, value = rng.choice(events)
        cells = {
            "date": f"{day:{style}}", "tank": ["Reef", "Nano"][at % 2], "event": event,
            "value": value, "nitrate": nitrate, "ammonia": ammonia, "water change": "25%",
        }  # fmt: skip
        rows.append([cells.get(name.lower(), "") for name in header])
        day += timedelta(rng.randint(1, 9))
    return rows


def replacing(role, *texts):
    def damage(rng, cells, roles, separator):
        at = next((roles.index(name) for name in role.split() if name in roles), None)
        if at is not None:
            cells[at] = rng.choice(texts).format(cells[at])
        return separator.join(cells)

    return damage


def other_separator(rng, cells, roles, separator):
    return rng.choice([mark for mark in ",;\t| " if mark != separator]).join(cells)


def doubled_separator(rng, cells, roles, separator):
    cells.insert(rng.randrange(len(cells)), "")
    return separator.join(cells)


def dropped_separator(rng, cells, roles, separator):
    at = roles.index("date") if "event" not in roles else roles.index("event")
    cells[at : at + 2] = [" ".join(cells[at : at + 2])]
    return separator.join(cells)


def open_quote(rng, cells, roles, separator):
    at = rng.randrange(len(cells))
    cells[at] = '"' + cells[at]
    return separator.join(cells)


def decimal_comma(rng, cells, roles, separator):
    return separator.join(re.sub(r"^(\d+)\.(\d+)$", r"\1,\2", cell) for cell in cells)


DAMAGE = {
    "date": replacing(
        "date", "#REF!", "#N/A", "########", "soon", "3 March", "2026-02-30", "2062-03-01", "?",
        "{}x", "31/31/26",
    ),
    "value": replacing("value nitrate", "#VALUE!", "1o", "high", "-{}", "{} {{", "20-Oct", "12..5"),
    "event": replacing("event", "", "{}t", "{} 2x"),
    "name": replacing("tank", ""),
    "other separator": other_separator,
    "doubled separator": doubled_separator,
    "dropped separator": dropped_separator,
    "open quote": open_quote,
    "decimal comma": decimal_comma,
}  # fmt: skip


def facts(contents):
    """What was read from each line."""
    found = {}
    for tank in contents.tanks:
        for entry in tank.entries:
            found.setdefault(entry.line, set()).add((tank.name, entry.when, entry.text))
        for each in tank.measurements:
            found.setdefault(each.line, set()).add((tank.name, *each[:3]))
    return found


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("kind", DAMAGE)
def test_damage_to_one_row_is_harmless_or_reported_and_hides_no_other(layout, kind):
    header = LAYOUTS[layout]
    roles = [name.lower() for name in header]
    for seed in range(25):
        rng = random.Random(f"{layout} {kind} {seed}")
        separator, rows = rng.choice(",;\t"), valid_rows(rng, header)
        lines = [separator.join(cells) for cells in (header, *rows)]
        clean = contents_of("\n".join(lines) + "\n", today=TODAY)
        assert not clean.unread

        at = rng.choice([0, len(rows) - 1, rng.randrange(len(rows))])
        line, lines[at + 1] = at + 2, DAMAGE[kind](rng, rows[at], roles, separator)
        text = "\n".join(lines) + "\n"
        damaged = contents_of(text, today=TODAY)
        before, after = facts(clean), facts(damaged)
        reported = {problem.line for problem in damaged.unread}

        assert {*after, *reported, *damaged.passed_over} == set(range(1, len(lines) + 1)), text
        if after.pop(line, None) != before.pop(line):
            is_shared = kind == "name" and "water change" in lines[at + 1]
            is_named = line in reported or f"(line {line})" in " ".join(damaged.notices)
            assert is_named or is_shared, text
        assert after == before, text


@pytest.mark.parametrize("kind", DAMAGE)
def test_the_same_holds_for_a_pond_table(kind):
    roles = ["date", "tank", "nitrate", "ammonia"]
    for seed in range(8):
        rng = random.Random(f"pond {kind} {seed}")
        separator, rows = rng.choice(",;\t"), valid_rows(rng, roles)
        lines = [separator.join(cells) for cells in (["Date", "Pond", "NO3", "TAN"], *rows)]
        before, _ = pond_facts(lines)
        at = rng.randrange(len(rows))
        lines[at + 1] = DAMAGE[kind](rng, rows[at], roles, separator)
        after, reported = pond_facts(lines)
        assert after == before or at + 2 in reported, lines
        assert len(before - after) <= 1, lines


def pond_facts(lines):
    farm = read_ponds(table_of("\n".join(lines) + "\n"), TODAY)
    rows = {(pond.name, *row) for pond in farm.ponds for row in pond.frame.itertuples()}
    return rows, {problem.line for problem in farm.unread}


def test_each_line_that_gives_nothing_has_its_reason():
    contents = contents_of(
        "My tank\ndate,event,value\n,,(ppm)\n# moved house\nMarch\n2026-03-01,fed,\n"
        "2026-03-02,tank test,NA\n2026-03-03,tank test,5\ndate,event,value\nAverage,,5\n"
    )
    assert contents.passed_over == {
        1: Reason.TITLE, 2: Reason.HEADER, 3: Reason.HEADER, 4: Reason.COMMENT, 5: Reason.COMMENT,
        6: Reason.OTHER_EVENT, 7: Reason.NOTHING, 9: Reason.HEADER, 10: Reason.TOTAL,
    }  # fmt: skip


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("2026-03-08,160\ndate,nitrate\n2026-03-01,5\n", 1),
        ("date,event,value\nsoon,tank test,high\n2026-03-01,tank test,5\n", 2),
        ("date,event,value\n,kit,api\n2026-03-01,tank test,5\n", 2),
        ("date,tank,nitrate\n2026-03-01,Reef,5\n2026-03-02,160\n", 3),
        ("date,event,value\n2026-03-01,tank test,5\n2026-03-02,nitrate after feeding,160\n", 3),
        ("date,event,value\n2026-03-01,tank test,5\n2026-03-02,ammnoia,4\n", 3),
        ("date,nitrate,NH4 (µmol/L)\n2026-03-01,5,200\n", 1),
        ("date,nitrate,ammonia\n2026-03-01,5,0\nsoon,,4\n", 3),
        ("date,nitrate,ammonia\n2026-03-01,5,0\n2062-03-02,,4\n", 3),
    ],
)
def test_a_possible_reading_never_leaves_its_tank_looking_checked(text, line):
    (tank,) = contents_of(text).tanks
    assert [problem.line for problem in tank.problems] == [line]


def test_a_problem_is_its_own_tanks_unless_that_is_unclear():
    text = (
        "date,tank,nitrate\n2026-03-01,A,160\n2026-03-01,B,1o\n2026-03-02,A,5\nsoon,C,5\n"
        "2026-03-03,A,12,5\n"
    )
    lines = {tank.name: [p.line for p in tank.problems] for tank in contents_of(text).tanks}
    assert lines == {"A": [6], "B": [3, 6], "C": [5, 6]}
    assert [problem.line for problem in contents_of(text, tank="b").problems] == [3, 6]


def test_a_date_in_the_other_order_hides_nothing():
    contents = contents_of("date,no3\n01/03/2026,5\n08/03/2026,10\n15/03/2026,160\n03/22/2026,5\n")
    assert [entry.text for entry in contents.tanks[0].entries] == ["5", "10", "160"]
    assert 5 in [problem.line for problem in contents.problems]


def test_settings_and_tap_tests_stay_shared_where_names_are_carried_down():
    a, b = contents_of(
        "date,tank,event,value\n2026-03-01,A,tank test,5\n2026-03-02,,water change,30%\n"
        "2026-03-02,,limit,25\n2026-03-01,B,tank test,80\n2026-03-03,,tap test,10\n"
        "2026-03-04,,tank test,40\n2026-03-05,A,tank test,20\n"
    ).tanks
    assert [entry.text for entry in a.entries] == ["5", "30%", "10", "20"]
    assert [entry.text for entry in b.entries] == ["80", "10", "40"]
    assert a.settings.limit.high == b.settings.limit.high == 25


def test_a_tank_may_be_called_max_or_number_three():
    text = "tank,date,no3\nMax,2026-03-01,5\nMax,,160\n#3,2026-03-01,5\n#3,,80\n"
    assert [len(tank.tests) for tank in contents_of(text).tanks] == [2, 2]


def test_a_weekly_share_under_a_percent_header_stays_a_share():
    (tank,) = contents_of("date,no3,WC (%)\n2026-03-01,5,0.25\n2026-03-08,5,0.5\n").tanks
    assert [entry.text for entry in tank.entries] == ["5", "25%", "5", "50%"]


@pytest.mark.parametrize("header", ["KNO3", "Ferts", "Dose (ml)"])
def test_an_unread_column_of_doses_is_named_with_its_role(header):
    notices = contents_of(f"date,no3,{header}\n2026-03-01,5,2\n").notices
    assert f'--column dose="{header}"' in notices[-1]


@pytest.mark.parametrize(
    "aside",
    ["Exported 2026-12-31 18:00 by App v1.2.3", "Week 2 (8-14 March 2026)", "March 2026",
     "2026-03-01 to 2026-03-08", "2026-02-30"],
)  # fmt: skip
def test_a_heading_with_a_date_in_it_is_no_lost_row(aside):
    assert not contents_of(f"date,no3\n2026-03-01,5\n{aside}\n").unread


def test_a_tank_that_moved_is_still_one():
    text = "date,room,tank,no3\n2026-03-01,Hall,A,5\n2026-03-08,Office,a.,10\n"
    assert [tank.name for tank in contents_of(text).tanks] == ["A"]
    both = contents_of(text + "2026-03-15,Hall,A,20\n")
    assert [tank.name for tank in both.tanks] == ["Hall A", "Office a."]
