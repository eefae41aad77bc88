from math import inf

import pytest

from nitrate_cli.errors import CellError
from nitrate_cli.logbook.amounts import parse_amount
from nitrate_cli.logbook.events import Event, parse_event
from nitrate_cli.logbook.kits import guess_kit, parse_kit
from nitrate_cli.logbook.readings import parse_reading
from nitrate_cli.logbook.values import parse_value
from tests.building import reading


@pytest.mark.parametrize(
    ("text", "kit", "low", "high"),
    [
        ("5", "default", 3.873, 8.660),
        ("<0.5", "default", -inf, 0.5),
        ("0", "default", -inf, 0.5),
        ("1", "default", 0.5, 1.732),
        ("0", "api", -inf, 2.5),
        ("160", "api", 113.137, inf),
        ("200", "api", 141.421, 282.843),
        (">200", "api", 160, inf),
        (">80", "hanna", 80, inf),
        ("7.5", "Seachem", 6.124, 8.660),
        ("5", "hi781", 5, inf),
        ("~10", "api", 7.071, 14.142),
        ("10 ppm", "api", 7.071, 14.142),
        ("12,5", "api", 10, 20),
        ("10–20", "api", 7.071, 28.284),
        ("<5", "api", -inf, 7.071),
        ("≤ 5", "api", -inf, 7.071),
        ("80+", "api", 56.569, inf),
        ("40 x4", "api", 113.137, 226.274),
        ("10", "api as N", 31.304, 62.607),
        ("25", "0 10 25 50 100", 15.811, 35.355),
        ("0.5 x16", "Red Sea Pro", 5.657, 9.798),
        ("8", "red sea pro x16", 5.657, 9.798),
        ("12.3 mg/L", "meter", 12.3, 12.3),
        ("75", "Hanna HI782", 75, inf),
    ],
)
def test_what_a_reading_stands_for(text, kit, low, high):
    test = reading(text, kit)
    assert (test.low, test.high) == pytest.approx((low, high), abs=1e-3)


@pytest.mark.parametrize(
    ("text", "header", "size"),
    [
        ("25%", "", 0.25),
        ("0.25", "", 0.25),
        ("~40 %", "", 0.4),
        ("1/4", "", 0.25),
        ("20-30%", "", 0.25),
        ("9 cm", "", 9),
        ("90mm", "", 9),
        ("3.5 in", "", 8.89),
        ("30 L", "", 30),
        ("8 gal", "", 30.283),
        ("8 imp gal", "", 36.369),
        ("no", "", 0),
        ("7", "WaterChange (L)", 7),
        ("0.5", "Change (gal)", 1.893),
        ("25", "WC %", 0.25),
        ("0.25", "Water change (%)", 0.25),
        ("30%", "WaterChange (L)", 0.3),
    ],
)
def test_the_size_of_a_change(text, header, size):
    assert parse_amount(text, Event.WATER_CHANGE, header).size == pytest.approx(size, abs=1e-3)


@pytest.mark.parametrize(
    ("event", "text", "cause"),
    [
        ("tank test", "-5", "is negative"),
        ("tank test", "orange", "cannot be read"),
        ("tank test", "1e999", "over the limit"),
        ("tank test", "1,200", "thousands"),
        *(
            ("tank test", text, "a spreadsheet")
            for text in ("20-Oct", "Oct-20", "10/20/2026", "2026-10-20", "46315", "20. Okt")
        ),
        ("water change", "25", "has no unit"),
        ("water change", "1", "has no unit"),
        ("water change", "120%", "over 100%"),
        ("water change", "-9 cm", "is negative"),
        ("water height", "36", "with its unit"),
        ("volume", "36 cm", "not a volume"),
        ("dose", "5 buckets", "as in 5 ppm"),
        ("kit", "acme", "not known"),
        ("kit", "0 10 5", "does not rise"),
        ("limit", "30-10", "cannot be read"),
        ("source", "150% ro", "cannot be read"),
    ],
)
def test_a_bad_value_is_refused_with_its_cause(event, text, cause):
    with pytest.raises(CellError, match=cause):
        parse_value(Event(event), text)


@pytest.mark.parametrize(
    "text", ["tnak test", "watre change", "water chang", "big water change", "limt", "tanktset"]
)
def test_a_near_miss_is_an_error(text):
    with pytest.raises(CellError, match="is not known"):
        parse_event(text)


@pytest.mark.parametrize(
    "text",
    [
        "fed",
        "ph probe cleaned",
        "added calcium",
        "close",
        "filter change",
        "heater change",
        "light",
    ],
)
def test_other_events_are_not_ours(text):
    assert parse_event(text) is None


@pytest.mark.parametrize(
    ("readings", "kit"),
    [
        ("5 5", "default"),
        ("0 5 10", "api"),
        ("10 25 25", "salifert"),
        ("20 40 33 34", "api"),
        ("20 33 34", "meter"),
    ],
)
def test_the_kit_is_guessed_from_the_labels(readings, kit):
    assert guess_kit(map(parse_reading, readings.split())) == parse_kit(kit)
