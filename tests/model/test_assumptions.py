import re
from pathlib import Path

from nitrate_cli.model import assumptions


def test_the_docs_give_every_number_and_there_are_few():
    numbers = {name: value for name, value in vars(assumptions).items() if name.isupper()}
    page = (Path(__file__).parents[2] / "docs" / "model.md").read_text("utf-8")
    documented = re.findall(r"^\| `([A-Z_]+)` \| ([\d.]+)", page, re.MULTILINE)
    assert {name: float(value) for name, value in documented} == numbers
    assert len(numbers) <= 25
