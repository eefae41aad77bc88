import io
import zipfile
from datetime import date

import pytest

from nitrate_cli.errors import InputError
from nitrate_cli.tables import delimited, limits
from tests.building import logbook_of, table_of
from tests.tables.saving import as_workbook

ROWS = [["date", "nitrate"], [date(2026, 1, 1), "10"]]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
@pytest.mark.parametrize("note", ["5–10", "Größe 24 °C", "é"])
def test_text_survives_its_encoding(encoding, note):
    table = table_of(f"date,nitrate,note\n2026-01-01,10,{note}\n".encode(encoding))
    assert (table.header.cells[0], table.rows[0].cells[2]) == ("date", note)


def test_utf_8_is_never_taken_for_a_code_page():
    table = table_of("Date,NO₃,EC (µS)\n2026-12-01,１０,5\n")
    assert (table.header.cells, table.dialect.encoding) == (["Date", "NO₃", "EC (µS)"], "utf_8")
    assert table.rows[0].cells[1] == "10"


@pytest.mark.parametrize(("note", "encoding"), [("ťuk", "cp1250"), ("大きい水槽", "cp932")])
def test_a_note_in_another_code_page_leaves_the_numbers_readable(note, encoding):
    table = table_of(f"date,nitrate,note\n2026-01-01,10,{note}\n".encode(encoding))
    assert table.rows[0].cells[:2] == ["2026-01-01", "10"]


@pytest.mark.parametrize(
    "start",
    ["NO₃⁻,NH₃,NO₂⁻", "°C,µS,‰,±,€", "🐟,✓,✓,✓", "Étang,Größe", "x,NO₃,pH,NO₂", "x,Çözünmüş O"],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_header_full_of_symbols_is_decoded_and_can_be_written_again(start, encoding):
    data = f"{start},date\n{'1,' * (start.count(',') + 1)}2026-01-01\n".encode(encoding)
    table = table_of(data)
    assert table.header.cells == [*start.split(","), "date"]
    assert data.decode(table.dialect.encoding).encode(table.dialect.encoding) == data


@pytest.mark.parametrize(
    ("start", "name"),
    [
        (b"SQLite format 3\0\x10\0", "an SQLite database"),
        (b'[\n {"date": 1}]', "JSON"),
        (b'<?xml version="1.0"?>', "XML"),
        (b"%PDF-1.7", "a PDF"),
        (b"\x1f\x8b\x08", "a compressed archive"),
    ],
)
def test_another_format_is_named(start, name):
    with pytest.raises(InputError, match=f"(?s)is {name}, not a table.*CSV"):
        table_of(start)


def test_a_quoted_note_is_no_decimal():
    assert not table_of('date,event,value,note\n2026-01-01,tank test,12,"5"\n').problems


def test_rows_know_their_line():
    table = table_of(
        'My tank\n\ndate;no3;note\n-;mg/l;\n2026-01-01;5;"two\nlines"\n\n2026-01-02;7\nTotal;12\n'
    )
    assert table.header.cells == ["date", "no3 (mg/l)", "note"]
    assert [(row.line, row.cell(2)) for row in table.rows] == [(5, "two lines"), (8, "")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        pytest.param("date" + ",x" * 20_000, "20,000 columns", id="too wide"),
        ("2026-01-01,10\n2026-01-02,20\n", "no header row"),
        ('date,no3,note\n2026-01-01,5,"oops\n2026-01-02,7,\n', ":2: a cell runs on"),
        ("date,no3\n2026-01-01,12,5\n", ':2: "12,5" may be one number'),
        ("date,event,value,note\n2026-01-01,tank test,12,5\n", '"12,5" may be one number'),
        ("date,event,value,note\n2026-01-01,water change,7,5 cm,\n", '"7,5 cm" may be one number'),
        (b"PK\x03\x04 not really", "workbook cannot be opened"),
    ],
)
def test_what_would_be_misread_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        logbook_of(text)


@pytest.mark.parametrize("engine", ["openpyxl", "odf"])
def test_the_sheet_with_the_table_is_found(engine):
    table = table_of(as_workbook({"About": [["My tank"]], "Log": ROWS}, engine))
    assert [tuple(row) for row in table.rows] == [(3, ["2026-01-01", "10"])]


def test_two_sheets_with_tables_need_a_choice():
    book = as_workbook({"Lounge": ROWS, "Nano": [ROWS[0], [date(2026, 1, 1), "20"]]})
    with pytest.raises(InputError, match="--sheet"):
        table_of(book)
    assert table_of(book, sheet="nano").rows[0].cells[1] == "20"
    with pytest.raises(InputError, match='Pick "Lounge" or "Nano"'):
        table_of(book, sheet="Reef")


def test_too_many_rows_are_refused_before_any_is_parsed(monkeypatch):
    monkeypatch.delattr(delimited, "_rows")
    with pytest.raises(InputError, match="500,000 rows"):
        table_of("date,no3\n" + "2026-01-01,5\n" * (limits.MOST_ROWS + 1))


def test_a_huge_file_is_refused(nitrate, tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.MOST_BYTES + 1)
    assert "limit of 50 MB" in nitrate("filter", file.name).err


def test_a_workbook_that_unpacks_too_far_is_refused():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(limits.MOST_UNPACKED_BYTES + 1))
    with pytest.raises(InputError, match="200 MB unpacked"):
        table_of(data.getvalue())
