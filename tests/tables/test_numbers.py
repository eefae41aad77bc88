import pytest

from nitrate_cli.errors import CellError
from nitrate_cli.tables.numbers import decimal_mark, read_number, to_number


@pytest.mark.parametrize(
    ("text", "mark", "number"),
    [
        ("12,5", None, 12.5),
        ("12,5", ".", 12.5),
        ("0,250", None, 0.25),
        ("1.025", None, 1.025),
        ("14 800", None, 14_800),
        ("1'250.5", None, 1250.5),
        ("1.250,5", None, 1250.5),
        ("1,250,000", None, 1_250_000),
        ("1,250", ".", 1250),
        ("1,250", ",", 1.25),
        ("1.250", ",", 1250),
        ("-1e3", None, -1000),
    ],
)
def test_a_number(text, mark, number):
    assert to_number(text, mark) == number


@pytest.mark.parametrize("text", ["1,250", "1.250"])
def test_what_could_go_either_way_is_asked_about(text):
    with pytest.raises(CellError, match=r"Write 1250 or 1\.25"):
        read_number(text, often_large=True)


@pytest.mark.parametrize("text", ["1e999", "1.2.3", "1.250.5", "12 34", "nan", ""])
def test_what_is_no_number(text):
    assert to_number(text) is None


def test_a_column_shows_its_mark():
    assert decimal_mark(["1,250", "7,5", "x"]) == ","
    assert decimal_mark(["1,250", "7"]) is decimal_mark(["7,5", "7.5"]) is None
