from datetime import date, timedelta

import numpy as np
import pytest

from nitrate_cli.errors import CellError
from nitrate_cli.ponds.meanings import variables_named
from nitrate_cli.ponds.reader import read_ponds
from tests.building import table_of

TABLE = (
    "Día;Hora;Estanque;Oxígeno (mg/L);Lluvia;QC_Flag;Aireador;Color\n"
    "14/01/2026;8:00am;A;4,5;0;;1;verde\n"
    "14/01/2026;8:30am;A;<0,5;1.200,5;3;0;verde\n"
    "14/01/2026;5:00pm;A;roto;2;;1;\n"
    "14/01/2026;8:00am;B;7 mg/L;-;;0;\n"
)


def farm_of(text):
    return read_ponds(table_of(text), date(2027, 1, 1))


def test_numeric_columns_become_variables_and_ponds_stay_apart():
    (a, b), _, _, notices = farm_of(TABLE)
    assert (a.name, a.variables, b.variables) == (
        "A",
        ["Oxígeno (mg/L)", "Lluvia"],
        ["Oxígeno (mg/L)"],
    )
    np.testing.assert_allclose(a.frame.to_numpy(), [[4.5, 0], [0.5, 1200.5], [np.nan, 2]])
    assert list(a.times.hour) == [8, 8, 17]
    assert '"QC_Flag", "Aireador" and "Color"' in notices[0]
    assert notices[1].startswith('tank.csv:4: "roto"')


def test_averaging():
    pond = farm_of(TABLE).ponds[0].averaged(timedelta(hours=1))
    np.testing.assert_allclose(pond.frame.to_numpy(), [[2.5, 600.25], [np.nan, 2]])


def test_a_comma_that_could_be_either_is_settled_or_asked_about():
    def farm(other):
        return farm_of(f"date;EC;pH\n2026-01-01;1,234;{other}\n")

    assert [farm(other).ponds[0].frame.EC.iloc[0] for other in ("7,2", "7.2")] == [1.234, 1234]
    assert "thousands" in farm("7").problems[0].what


def test_a_name_is_any_unambiguous_part_of_a_header_or_else_a_parameter():
    meanings = farm_of(
        "date,pH,Phosphate,Air temp,Water temp,DO top,DO deep\n2026-01-01,7,1.5,20,21,6,5\n"
    ).meanings
    found = [variables_named(name, meanings) for name in ("ph", "phos", "WATER", "oxygen")]
    assert found == [["pH"], ["Phosphate"], ["Water temp"], ["DO top", "DO deep"]]
    for name, cause in (("p", "several"), ("nitrite", "no column")):
        with pytest.raises(CellError, match=cause):
            variables_named(name, meanings)


@pytest.mark.parametrize(
    ("row", "faulty"),
    [
        ("-999,7.5,25,0.1,0.1,3", ["DO"]),
        ("6,0,25,0.1,0.1,3", ["pH"]),
        ("0,7.5,0,0.1,0.1,3", ["DO", "Temp"]),
        ("0.3,0,0,0.1,0.1,3", ["pH", "Temp"]),
        ("6,75,85,-3,0.1,-9999", ["pH", "Temp", "Ammonia", "Rain"]),
        ("0,7.5,25,0,0,0", []),  # no oxygen, on a dry day, in otherwise clean water
        ("-0.02,7.5,25,0.1,0.1,3", []),
    ],
)
def test_faults_are_set_aside_but_low_oxygen_alone_never_is(row, faulty):
    text = "date,DO,pH,Temp,Ammonia,Nitrite,Rain\n2026-01-01,6,7.5,25,0.1,0.1,3\n"
    farm = farm_of(f"{text}2026-01-02,{row}\n2026-01-03,6,7.5,25,0.1,0.1,3\n")
    frame = farm.ponds[0].frame
    assert list(frame.columns[frame.iloc[1].isna()]) == faulty
    assert any("sensor fault" in notice for notice in farm.notices) == bool(faulty)


def test_no_oxygen_under_ice_is_a_reading():
    farm = farm_of("date,DO,Temp\n2026-01-01,2,0.5\n2026-01-02,0,0\n")
    assert list(farm.ponds[0].frame.iloc[1]) == [0, 0]


def test_a_counter_is_skipped_but_a_growing_weight_is_not():
    rows = "".join(f"{100 + 3 * n},2026-01-0{n},{n},{50 + 2 * n},6\n" for n in range(1, 9))
    assert farm_of(f"Sr. No,date,Visit,Weight,DO\n{rows}").ponds[0].variables == ["Weight", "DO"]
