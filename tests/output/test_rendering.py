import re
from xml.etree import ElementTree

import pytest
from matplotlib.image import imread
from rich.cells import cell_len

from nitrate_cli.output.export import as_csv
from nitrate_cli.output.result import Result

SHOWN = '=HYPERLINK("x") [bold]<b>$a^$[/bold]'
HOSTILE = (
    "date,tank,event,value\n"
    f"2026-06-01,{SHOWN} \x1b[31m,tank test,10\n"
    "2026-06-02,,stock change,@SUM(A1)\n"
)


def test_csv_numbers_are_plain_with_six_digits():
    numbers = [1234567.8, 0.000012345678, 2e-14, -0.0, -2.5, float("nan"), None]
    text = "".join(as_csv([Result(None, lambda: {"a": numbers, "b": [1] * 7}, list)]))
    assert [line[:-2] for line in text.splitlines()[1:]] == [
        "1234570",
        "0.0000123457",
        "0.00000000000002",
        "0",
        "-2.5",
        "",
        "",
    ]


def test_the_users_text_stays_text(nitrate, write, tmp_path):
    path = write(HOSTILE)
    rows = nitrate("filter", path, "--format", "csv").rows
    assert (rows[0]["tank"], rows[1]["value"]) == (f"'{SHOWN}", "'@SUM(A1)")
    assert nitrate("filter", path, "--format", "json").json[0]["tank"] == SHOWN
    assert nitrate("forecast", path, "--plot", tmp_path / "chart.png").out.startswith(f"{SHOWN}\n")
    assert "\x1b" not in nitrate("filter", tmp_path / "\x1b[2J.csv").err


@pytest.mark.parametrize(
    "command",
    [
        *(
            f"{name} {log}.csv"
            for name in ("filter", "forecast", "plan", "calibrate")
            for log in ("planted", "fish-room")
        ),
        "forecast planted.csv --limit 5-15 --change 30% --every 7 --days 100",
        "pond forecast pond.csv",
        "pond hours pond-two-days.csv",
        "baseline-ml pond.csv --models last,state-space",
        "kits",
    ],
)
def test_a_view_fits_80_columns_and_has_no_colour_in_a_pipe(nitrate, samples, monkeypatch, command):
    monkeypatch.chdir(samples)
    result = nitrate(*command.split())
    assert result.status == 0
    assert 40 < max(map(cell_len, result.out.splitlines())) <= 80
    assert not re.search(r"\x1b|\bnan\b", result.out)


@pytest.mark.parametrize("command", ["filter", "forecast", "calibrate"])
def test_a_plot_is_drawn_in_each_format(nitrate, samples, tmp_path, command):
    for kind in ("png", "svg", "pdf"):
        assert (
            nitrate(command, samples / "planted.csv", "--plot", tmp_path / f"chart.{kind}").status
            == 0
        )
    assert imread(tmp_path / "chart.png").std() > 0.03
    assert ElementTree.parse(tmp_path / "chart.svg").getroot().tag.endswith("svg")
    assert (tmp_path / "chart.pdf").read_bytes().startswith(b"%PDF")
