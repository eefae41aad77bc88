import csv
import io
import json
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from nitrate_cli.cli.main import run

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return list(csv.DictReader(io.StringIO(self.out)))

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def said(self):
        """Both streams as one line, so that wrapping does not matter."""
        return " ".join(f"{self.out} {self.err}".replace("│", " ").split())

    def numbers(self, column):
        return [float(row[column]) for row in self.rows if row[column]]


@pytest.fixture
def nitrate(capsys):
    """Run a command in this process."""

    def call(*arguments):
        with pytest.raises(SystemExit) as ended:
            run([str(argument) for argument in arguments])
        return Outcome(ended.value.code or 0, *capsys.readouterr())

    return call


@pytest.fixture
def write(tmp_path):
    """Save text or bytes as a file, and give its path."""

    def save(content, name="tank.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def samples():
    return ROOT / "sample_logs"


@pytest.fixture
def shared():
    """Real data that may not be committed."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("../shared is absent")
    return folder


@pytest.fixture
def cases():
    """Small made-up files, each of which stands for a kind of fault."""
    return ROOT / "tests" / "cases"
