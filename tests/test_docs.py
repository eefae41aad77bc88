"""Each example in the README and docs/ runs, and prints what it shows."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from nitrate_cli.cli.main import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def pages_with(language):
    found = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", found, ids=lambda page: page.name)


@pytest.fixture
def shell(tmp_path, samples):
    shutil.copytree(samples, tmp_path / "sample_logs")
    programs = tmp_path / "nitrate-cli/.venv/bin"
    programs.mkdir(parents=True)
    scripts = {
        "nitrate": f'exec "{sys.executable}" -m nitrate_cli "$@"',
        "curl": 'echo "$@" >> "$HOME/sent"',  # no example reaches the network
    }
    for name, script in scripts.items():
        (programs / name).write_text(f"#!/bin/sh\n{script}\n")
        (programs / name).chmod(0o755)
    path = f"{programs}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"HOME": str(tmp_path), "PYTHONPATH": str(ROOT), "PATH": path}

    def run(command):
        return subprocess.run(
            ["bash", "-o", "pipefail", "-c", command], cwd=tmp_path, env=environment, text=True,
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
        )  # fmt: skip

    return run


def faults_in(session, shell):
    """A command must succeed, unless the example goes on to show its status with `echo $?`."""
    for example in re.split(r"^\$ (?!echo \$\?)", session, flags=re.M)[1:]:
        example, _, status = example.partition("$ echo $?\n")
        command, shown = example.split("\n", 1)
        ran = shell(command)
        if (
            ran.returncode != int(status or 0)
            or "Traceback" in ran.stdout
            or not doctest.OutputChecker().check_output(shown, ran.stdout, LOOSELY)
        ):
            yield f"$ {command}\n{ran.stdout}[exit {ran.returncode}]"


@pages_with("console")
def test_the_commands_of_a_page(shell, page):
    faults = list(faults_in("".join(blocks(page, "console")), shell))
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("command", ["false", "echo Traceback", "false | cat"])
def test_an_ellipsis_hides_no_failure(shell, command):
    assert list(faults_in(f"$ {command}\n...\n", shell))


@pages_with("pycon")
def test_the_python_of_a_page(page, samples, tmp_path, monkeypatch):
    shutil.copytree(samples, tmp_path / "sample_logs")
    monkeypatch.chdir(tmp_path)
    session = "\n".join(blocks(page, "pycon"))
    examples = doctest.DocTestParser().get_doctest(session, {}, page.name, None, 0)
    failed, tried = doctest.DocTestRunner(optionflags=LOOSELY).run(examples)
    assert (failed, tried > 0) == (0, True)


def test_the_crontab_lines(shell, tmp_path):
    shell("nitrate add tank.csv limit 40 && nitrate add tank.csv tank 5")
    lines = [line for page in PAGES for b in blocks(page, "crontab") for line in b.splitlines()]
    jobs = [line.split(maxsplit=5)[5] for line in lines]
    assert {shell(job).stdout for job in jobs} == {""}
    assert not (tmp_path / "sent").exists()
    assert "Nitrate is about" in (tmp_path / "tank.html").read_text("utf-8")
    shell("nitrate add tank.csv ammonia 2")
    assert "Ammonia read 2 ppm" in "".join(shell(job).stdout for job in jobs if "--alert" in job)
    assert "Ammonia read 2 ppm" in (tmp_path / "sent").read_text()


def test_the_logbook_examples_can_be_read(nitrate, write):
    examples = blocks(ROOT / "docs/logbook.md", "csv")
    assert len(examples) > 1
    assert {nitrate("status", write(text)).status for text in examples} == {0}


def spellings(command, words):
    yield words
    for parameter in command.params:
        yield from (name for name in parameter.opts if name.startswith("--"))
    for name in getattr(command, "commands", ()):
        yield from spellings(command.commands[name], f"{words} {name}")


def test_every_command_and_option_is_documented():
    manual = " ".join(page.read_text("utf-8") for page in PAGES if page.name != "CHANGELOG.md")
    wanted = {
        name.removeprefix("nitrate ") for name in spellings(typer.main.get_command(app), "nitrate")
    }
    assert len(wanted) > 50
    assert [name for name in wanted if not re.search(rf"[`\s]{name}(?![\w-])", manual)] == []


def test_every_link_between_pages_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
        return {"", *(re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings)}

    broken = [
        (page.name, name, anchor)
        for page in PAGES
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
        if not (target := page.parent / name if name else page).exists()
        or (anchor and anchor not in anchors(target))
    ]
    assert broken == []
