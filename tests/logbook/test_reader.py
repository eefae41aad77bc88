from datetime import date

import pytest

from nitrate_cli.errors import InputError
from nitrate_cli.logbook.events import Event
from nitrate_cli.logbook.kits import METER
from nitrate_cli.logbook.settings import Limit
from nitrate_cli.model.actions import Change
from tests.building import logbook_of, tank_of


def long(*rows):
    return "date,event,value\n" + "".join(f"2026-01-{row}\n" for row in rows)


def story(tank):
    return [(entry.event.value, entry.text) for entry in tank.entries]


def shares(tank):
    return [entry.action.share for entry in tank.entries if isinstance(entry.action, Change)]


def test_the_first_height_covers_earlier_rows_and_later_ones_hold_from_their_date():
    tank = tank_of(
        long("01,tank test,5", "02,water change,9 cm", "03,water height,36 cm",
             "04,water change,9 cm", "05,water change,9 cm", "05,water height,18 cm")
    )  # fmt: skip
    assert shares(tank) == [0.25, 0.25, 0.5]


def test_an_unstated_size_is_the_median_of_the_earlier_ones():
    sizes = ["yes", "10%", "50%", "", "40%", "normal"]
    tank = tank_of(long("01,tank test,5", *(f"02,water change,{size}" for size in sizes)))
    assert shares(tank) == pytest.approx([0.25, 0.1, 0.5, 0.3, 0.4, 0.4])


def test_a_kit_and_a_source_can_change_partway():
    text = long("01,kit,api", "01,tank test,10", "01,kit,meter", "01,tank test,10",
                "02,source,75% ro", "02,water change,20%")  # fmt: skip
    chart, meter, change = tank_of(text).entries
    assert chart.action.low < meter.action.low == meter.action.high == 10
    assert change.tap_share == 0.25
    assert tank_of(text, overrides={Event.KIT: METER}).entries[0].action.low == 10


def test_a_kit_column_mixes_a_chart_with_a_meter():
    tank = tank_of("date,nitrate,kit\n2026-01-01,20,\n2026-01-02,20,hanna\n2026-01-03,10,\n")
    assert [test.kit.name for _, test in tank.tests] == ["api", "hanna-hi782", "api"]


def test_a_row_with_no_tank_holds_for_every_tank():
    text = (
        "date,tank_id,event,value\n2026-01-01,,limit,10-30\n2026-01-01,,tap test,5\n"
        "2026-01-02,Reef,tank test,5\n2026-01-02,nano,tank test,20\n2026-01-03,REEF,limit,15\n"
        "2026-01-04,empty,kit,api\n"
    )
    logbook = logbook_of(text)
    assert [(tank.name, len(tank.entries), tank.settings.limit) for tank in logbook.tanks] == [
        ("Reef", 2, Limit(15)),
        ("nano", 2, Limit(30, 10)),
        ("empty", 1, Limit(30, 10)),
    ]
    assert tank_of(text, tank="Nano").name == "nano"
    assert tank_of(text, as_of=date(2026, 1, 2)).settings.limit == Limit(30, 10)


@pytest.mark.parametrize(
    "header",
    [
        "pH;Date;NO2;NO3- (ppm);Tap nitrate;WaterChange",
        "ph;test_date;nitrite_ppm;nitrate_ppm;tap_no3;water_change",
        "pH;Datum;Nitrit;Nitrat [mg/l];Nitrat Leitungswasser;Wasserwechsel",
        "pH;Fecha;Nitritos;Nitratos;NO3 grifo;Cambio de agua",
        "pH;DATE;NO₂⁻;NO₃⁻;Nitrates robinet;Changement d'eau",
        "pH;Datum;Nitriet;Nitraat;Nitraat kraanwater;Waterverversing",
    ],
)
def test_wide_headers_in_five_languages(header):
    text = f"{header}\n7;2026-01-01;0;20;5;25%\n7;2026-01-02;0;NA;-;0\n7;2099-01-01;;;;\n"
    test, tap, change = ("tank test", "20"), ("tap test", "5"), ("water change", "25%")
    assert story(tank_of(text)) == [test, tap, change]
    assert story(tank_of(text, change_first=True)) == [tap, change, test]


@pytest.mark.parametrize(
    "header", ["NO3-N", "Nitrate-N (mg/L)", "Nitrate nitrogen", "Nitraatstikstof", "Nitrate (as N)"]
)
def test_a_nitrogen_column_becomes_no3(header):
    assert tank_of(f"date,{header}\n2026-01-01,2.1\n").tests[0][1].low == pytest.approx(2.1 * 4.427)


def test_two_nitrate_columns_are_an_error_until_one_is_picked():
    text = "date,NO3 strip,NO3 liquid\n2026-01-01,20,10\n"
    with pytest.raises(InputError, match='--column "nitrate=NO3 strip"'):
        tank_of(text)
    assert story(tank_of(text, {"columns": {"nitrate": "no3 liquid"}})) == [("tank test", "10")]


def test_nitrite_is_never_taken_for_nitrate():
    assert tank_of("date,Nitrite,NO2\n2026-01-01,1,1\n").tests == []


def test_every_error_comes_in_one_run_with_its_line():
    text = long("01,tank test,-1", "45,tank test,5", "03,water change,9 cm", "04,tnak test,5",
                "05,volume,50 L", "06,water change,60 L") + "2099-01-01,tank test,5\n"  # fmt: skip
    with pytest.raises(InputError) as raised:
        tank_of(text)
    causes = {
        2: "negative",
        3: "2026-01-45",
        4: "water height",
        5: "tnak",
        7: "more than",
        8: "future",
    }
    assert [problem.line for problem in raised.value.problems] == list(causes)
    assert all(causes[problem.line] in problem.what for problem in raised.value.problems)


def test_notices():
    skipped = logbook_of(long("01,kit,api", "01,tank test,5", "02,fed,", "03,fed,", "03,light,7"))
    assert skipped.notices == ['Skipped 3 rows with other events: "fed" (2) and "light" (line 6).']
    _, notes = logbook_of(
        "date,NO2,NO3,WC,Notes\n2026-01-01,0,5,30%,big wc\n2026-01-02,0,5,,heater changed\n"
        "2026-01-03,,,,50% weekly wc\n2026-01-04,0.5,10,,\n"
    ).notices
    assert "(line 4)" in notes


def test_a_first_kit_covers_its_whole_date():
    tank = tank_of(long("01,tank test,10", "01,kit,api as N", "01,tap test,5"))
    assert [entry.action.kit.name for entry in tank.entries] == ["api as N"] * 2


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        ("Water exchange", "50%"),
        ("Recambio", "50%"),
        ("Water chnage", "x"),
        ("Gallons removed", "5"),
        ("Out", "50%"),
        ("Dose", "5"),
        ("Volume (L)", "30"),
    ],
)
def test_a_column_that_may_be_a_change_is_read_or_named(header, cell):
    logbook = logbook_of(f"date,pH,NO2 (mg/L),NO3,{header}\n2026-01-01,7,0,40,{cell}\n")
    named = [notice for notice in logbook.notices if notice.startswith(f'Not read: "{header}".')]
    assert len(shares(logbook.tanks[0])) + len(named) == 1


def test_a_test_headed_after_the_change_comes_after_it():
    tank = tank_of("date,NO3 after WC,WC\n2026-01-01,20,50%\n")
    assert story(tank) == [("water change", "50%"), ("tank test", "20")]


def test_different_waters_are_never_merged_silently():
    text = (
        "date,Sample,NO3\n2026-01-01,Main,40\n2026-01-01,QT,5\n"
        "2026-01-08,Main,40\n2026-01-08,QT,5\n"
    )
    with pytest.raises(InputError, match="tank=Sample"):
        logbook_of(text)
    assert len(logbook_of(text, {"columns": {"tank": "Sample"}}).tanks) == 2
    assert len(tank_of(text, {"columns": {"tank": ""}}).tests) == 4
    with pytest.raises(InputError, match=':3: "Tank 2" starts another table'):
        logbook_of("date,NO3\n2026-01-01,40\nTank 2\ndate,NO3\n2026-01-01,5\n")


def test_last_years_date_in_january_is_pointed_out():
    logbook = logbook_of("date,NO3\n12/20/25,20\n12/27/25,20\n1/2/25,80\n")
    assert "nearly a year or more at line 4" in logbook.notices[1]


def test_dates_may_start_again_with_the_next_tank():
    def doubts(last_day):
        rows = f"2025-01-02,A,20\n2025-12-20,A,20\n2025-01-03,B,5\n2025-12-21,B,5\n{last_day},B,5\n"
        return [said for said in logbook_of(f"date,tank,NO3\n{rows}").notices if "year" in said]

    assert doubts("2026-01-04") == []
    assert doubts("2025-01-04") == [
        "The date falls back by nearly a year or more at line 6. Is the year right?"
    ]
