"""However a logbook is saved, it reads the same."""

import csv
from contextlib import suppress
from datetime import date, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nitrate_cli.errors import InputError
from nitrate_cli.ponds.reader import read_ponds
from tests.building import logbook_of, table_of, tank_of
from tests.tables.saving import DATE_STYLES, as_text, as_workbook

WAYS = [
    *({"dates": style} for style in DATE_STYLES),
    *({"encoding": encoding} for encoding in ("utf-8-sig", "utf-16")),
    *({flag: True} for flag in ("padded", "ragged", "backwards", "shouting", "quoted")),
    {"encoding": "cp1252", "title": True, "line_end": "\r\n"},
    {"separator": ";", "decimal": ","},
    {"decimal": ","},
    {"separator": "\t", "line_end": "\r"},
    "openpyxl",
    "odf",
]


@pytest.mark.parametrize("way", WAYS, ids=str)
@pytest.mark.parametrize("name", ["planted.csv", "community.csv", "fish-room.csv"])
def test_a_sample_saved_another_way_gives_the_same_numbers(nitrate, write, samples, name, way):
    header, *body = csv.reader((samples / name).read_text().splitlines())
    style = "%d/%m/%Y" if "/" in body[0][0] else "%Y-%m-%d"
    rows = [header, *([datetime.strptime(row[0], style).date(), *row[1:]] for row in body)]
    saved = as_workbook({"Log": rows}, way) if isinstance(way, str) else as_text(rows, **way)
    clean, other = (
        nitrate("filter", path, "--format", "csv") for path in (samples / name, write(saved))
    )
    assert len(clean.rows) > 20
    assert sorted(other.out.splitlines()) == sorted(clean.out.splitlines())


events = st.one_of(
    st.tuples(
        st.sampled_from(["tank test", "tap test"]),
        st.sampled_from(["0", "12.5", "<5", ">160", "40 x4", "10 to 20"]),
    ),
    st.tuples(
        st.sampled_from(["water change", "top up"]), st.sampled_from(["25%", "7.5%", "usual"])
    ),
    st.tuples(st.just("dose"), st.just("2.5 ppm")),
)
dialects = st.fixed_dictionaries(
    {
        "separator": st.sampled_from(",;\t"),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        "line_end": st.sampled_from(["\n", "\r\n", "\r"]),
        "dates": st.sampled_from(list(DATE_STYLES)),
        "decimal": st.sampled_from(".,"),
        **dict.fromkeys(
            ("title", "padded", "ragged", "backwards", "shouting", "quoted"), st.booleans()
        ),
    }
)


@settings(max_examples=300)
@given(
    st.lists(st.tuples(st.integers(0, 20), events), max_size=12), dialects, st.booleans(), st.data()
)
def test_a_random_logbook_in_a_random_dialect_reads_back(later, dialect, wide, data):
    written = [(date(2025, 3, 14), "tank test", "10"), (date(2025, 3, 15), "tank test", "20")]
    for gap, (event, value) in later:
        written.append((written[-1][0] + timedelta(gap), event, value))
    if wide:
        names = {
            "tank test": "Nitrate",
            "tap test": "Tap NO3",
            "water change": "Water change",
            "top up": "Top-up",
            "dose": "Dose (ppm)",
        }
        rows = [["Date", *names.values()]]
        rows += [
            [day, *(value * (event == name) for name in names)] for day, event, value in written
        ]
    else:
        rows = [["date", "event", "value"], *map(list, written)]
    order = data.draw(st.permutations(range(len(rows[0]))))
    tank = tank_of(as_text([[row[at] for at in order] for row in rows], **dialect))
    assert [(entry.when.date(), entry.event, entry.text) for entry in tank.entries] == written


SEED = (
    b"date,time,tank,event,value,NO3\n"
    b"2026-01-01,9:00,a,tank test,10,5\n13/01/26,,a,water change,25%,7\n"
)
pieces = st.sampled_from(
    [b",", b"\n", b'"', b";", b"-", b"\x00", b"1e999", b"99999999", b"\xff", b"kit", b"PK\x03\x04"]
)


@settings(max_examples=600)
@given(
    st.lists(
        st.tuples(
            st.integers(0, len(SEED)),
            st.binary(max_size=6) | pieces | st.text(max_size=4).map(str.encode),
        ),
        max_size=5,
    ),
    st.booleans(),
)
def test_random_bytes_are_read_or_refused_but_never_crash(insertions, from_seed):
    data = SEED if from_seed else b""
    for at, piece in insertions:
        data = data[:at] + piece + data[at:]
    with suppress(InputError):
        assert logbook_of(data).tanks
    with suppress(InputError):
        assert read_ponds(table_of(data), date.today()).ponds
