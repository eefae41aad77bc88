"""`nitrate serve` as a process of its own, on the loopback address."""

import os
import subprocess
import sys
from contextlib import contextmanager

KEY = "a-key-for-the-tests"
BEARER = {"Authorization": f"Bearer {KEY}"}


@contextmanager
def serving(*arguments, program=(sys.executable, "-m", "nitrate_cli")):
    """Gives the process and its address, once it listens."""
    with subprocess.Popen(
        [*program, "serve", *arguments, "--port", "0"],
        env=os.environ | {"NITRATE_KEY": KEY},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            first = process.stdout.readline()
            assert first.startswith("Serving at "), process.stderr.read()
            yield process, first.split()[-1]
        finally:
            process.kill()
