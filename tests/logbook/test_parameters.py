from datetime import date
from math import inf

import pytest

from nitrate_cli.errors import CellError, InputError
from nitrate_cli.logbook.kind import looks_like_logbook
from nitrate_cli.logbook.limits import Limit, StatedLimit, parse_limit
from nitrate_cli.logbook.quantities import parameter_of
from tests.building import contents_of, logbook_of, table_of, tank_of

READINGS = [
    ("Ammonia", "0.25", "ammonia", 0.25),
    ("NH3", "0,5", "ammonia", 0.5),
    ("NH₄⁺ (mg/L)", "1-2", "ammonia", 1.5),
    ("NH3-N", "1", "ammonia", 17.031 / 14.007),
    ("Free ammonia", "0.02", "free ammonia", 0.02),
    ("NO2-N", "0.15", "nitrite", 0.15 * 46.005 / 14.007),
    ("nitrite test", "50 ppb", "nitrite", 0.05),
    ("Nitrite", "nil", "nitrite", 0),
    ("High range pH", "8.2", "ph", 8.2),
    ("Temp", "78", "temperature", 25.56),
    ("Temp", "25", "temperature", 25),
    ("Temp (°F)", "41", "temperature", 5),
    ("Temp (°F)", "25 °C", "temperature", 25),
    ("Water (°F)", "50", "temperature", 10),
    ("Hardness (KH)", "6", "kh", 6),
    ("dKH", "6", "kh", 6),
    ("KH", "120", "kh", 6.72),
    ("GH (°fH)", "25", "gh", 14),
    ("Alkalinity (meq/L)", "3", "alkalinity", 8.41),
    ("Salinity", "1,0264", "salinity", 35),
    ("Salinity", "35‰", "salinity", 35),
    ("SG", "1.025", "salinity", 33.14),
    ("Phosphorus (ppb)", "10", "phosphate", 0.01 * 94.97 / 30.974),
    ("Mg", "1,350", "magnesium", 1350),
    ("D.O.", "6.5 mg/L", "oxygen", 6.5),
]


@pytest.mark.parametrize(("name", "text", "parameter", "value"), READINGS)
@pytest.mark.parametrize(
    "layout", ["date;{0};no3\n2026-03-01;{1};5", "date;event;value\n2026-03-01;{0};{1}"]
)
def test_a_reading_is_held_in_its_parameters_unit(layout, name, text, parameter, value):
    (found,) = tank_of(layout.format(name, text)).measurements
    assert (found.parameter, found.value) == (parameter, pytest.approx(value, rel=2e-3))


@pytest.mark.parametrize(
    "header",
    ["Tap pH", "Air temp", "DO (%)", "DO sat", "To do", "pH down", "Ca (ml)", "NO2/NO3",
     "Ammonia dosed", "QC_Flag_DO", "Target pH", "Feed (mg)"],
)  # fmt: skip
def test_what_is_not_clearly_a_reading_of_the_water(header):
    assert parameter_of(header) is None


@pytest.mark.parametrize("header", ["Ammonia (API kit, target 0)", "Room 1 NH4", "New tank NH3"])
def test_other_words_in_a_header_do_not_hide_ammonia(header):
    assert parameter_of(header).parameter == "ammonia"


def test_a_unit_column_and_a_bound():
    text = "date,parameter,value,unit\n2026-03-01,temp,41,°F\n,ammonia,>8,ppm\n,nitrite,<0.1,\n"
    found = [(each.value, each.bound) for each in tank_of(text).measurements]
    assert found == [(5, 0), (8, 1), (0.1, -1)]


def test_a_column_in_fahrenheit_stays_so_in_winter():
    tank = tank_of("date,temp,no3\n2026-01-01,41,5\n2026-05-01,59,5\n2026-07-01,77,5\n")
    assert [each.value for each in tank.measurements] == [5, 15, 25]


def test_nh3_beside_the_total_is_the_free_part():
    tank = tank_of("date,NH4,NH3\n2026-03-01,1,0.02\n")
    assert {each.parameter: each.value for each in tank.measurements} == {
        "ammonia": 1,
        "free ammonia": 0.02,
    }


def test_of_two_readings_on_a_row_the_worse_is_the_latest():
    tank = tank_of("date,Ammonia liquid,Ammonia strip\n2026-03-01,2,0\n")
    assert [each.value for each in tank.measurements] == [0, 2]


@pytest.mark.parametrize(("name", "text"), [("pH", "acid"), ("pH", "77"), ("Oxygen", "85")])
def test_an_unreadable_cell_stops_nothing(name, text):
    logbook = logbook_of(f"date,no3,{name}\n2026-03-01,5,{text}\nsoon,,7\n")
    assert [(each.value, each.text) for each in logbook.tanks[0].measurements] == [(None, text)]
    assert [notice.split()[0] for notice in logbook.notices[1:]] == ["tank.csv:2:", "tank.csv:3:"]


def test_a_new_tank_needs_no_nitrate_column():
    text = "date,Ammonia,Nitrite,pH\n2026-03-01,2,0,7\n"
    assert looks_like_logbook(table_of(text))
    assert not looks_like_logbook(table_of(text.replace("pH", "Oxygen")))
    assert len(tank_of(text).measurements) == 3
    with pytest.raises(InputError, match="no nitrate column"):
        contents_of(text.replace("Nitrite", "Nitarte"))


@pytest.mark.parametrize(
    ("text", "name", "limit"),
    [
        ("phosphate 0.1", "phosphate", Limit(0.1)),
        ("pH 6.5 to 7.5", "ph", Limit(7.5, 6.5)),
        ("pH min 6 max 8", "ph", Limit(8, 6)),
        ("oxygen min 4", "oxygen", Limit(inf, 4)),
        ("DO 5 mg/L", "oxygen", Limit(inf, 5)),
        ("oxygen max 15", "oxygen", Limit(15)),
        ("ammonia none", "ammonia", None),
        ("temperature 68-77", "temperature", Limit(25, 20)),
        ("Turbidity (NTU) 50", "Turbidity (NTU)", Limit(50)),
    ],
)
def test_a_limit_for_anything(text, name, limit):
    text = f"date,event,value\n2026-03-01,limit,nitrate 30\n2026-03-02,limit,{text}\n"
    settings = tank_of(text).settings
    assert settings.limit == Limit(30)
    assert settings.limits == {name: StatedLimit(limit, date(2026, 3, 2))}


@pytest.mark.parametrize(
    "text", ["none", "nitrate none", "pH 8 to 6", "ammonia -1", "pH", "pH 7 L"]
)
def test_a_limit_that_cannot_be(text):
    with pytest.raises(CellError):
        parse_limit(text)


def test_a_limit_that_checks_nothing_is_pointed_out():
    assert "is not checked" in logbook_of("date,event,value\n2026-03-01,limit,irn 1\n").notices[0]


def test_an_export_of_weekly_tests_among_hourly_temperatures_is_a_logbook():
    hours = "".join(f"sensor.tank_temp,25,2026-03-01T{hour:02}:00\n" for hour in range(24))
    text = f"entity_id,state,last_changed\n{hours}input_number.no3,10,2026-03-01T09:30\n"
    assert looks_like_logbook(table_of(text))
    assert (len(tank_of(text).tests), len(tank_of(text).measurements)) == (1, 24)
