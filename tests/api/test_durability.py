"""Kills, full disks, editors and second users."""

import errno
import os
import shutil
import signal
import stat
import sys
import tempfile
import traceback
from datetime import datetime
from itertools import count
from pathlib import Path

import pytest

from nitrate_cli import InputError, Logbook
from nitrate_cli.tables import journal, rewriting
from nitrate_cli.tables.transaction import Transaction

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork"),
    pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning"),
]
as_root = pytest.mark.skipif(not hasattr(os, "getuid") or os.getuid(), reason="needs two users")

OLD = "date,no3,change\n2026-03-01,10,\n2026-03-08,20,30%\n2026-03-15,40,\n"
ROW = "2026-03-20,40,\n"
CHANGING_CALLS = {"write", "truncate", "fsync", "replace", "unlink"}


def opened(path):
    return Logbook(path, clock=lambda: datetime(2026, 3, 20))


def visible(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*")}


def in_child(work):
    """The exit status of a copy of this process, which is negative for a signal."""
    if (child := os.fork()) == 0:
        try:
            work()
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def killed(work, step):
    """Die before the step-th call that changes a file. Each write is two, so it can be torn."""
    steps, write, commit = count(), os.write, Transaction.commit

    def watch(frame, event, called):
        if event == "c_call" and called.__name__ in CHANGING_CALLS and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    def torn(descriptor, data):
        return write(descriptor, data[:-3] if len(data) > 3 else data)

    def watched_commit(*arguments, **options):
        sys.setprofile(watch)
        return commit(*arguments, **options)

    def watched():
        os.write, Transaction.commit = torn, watched_commit
        work()

    status = in_child(watched)
    assert status in (0, -signal.SIGKILL)
    return status != 0


def add_one(log):
    log.add("tank", 40, key="k")


def add_to_both(log):
    log.add_all([("volume", "90 L"), ("change", "30 L")], key="k")


def linked(path):
    os.link(path, path.with_name("link.csv"))


@pytest.mark.parametrize(
    ("prepare", "act"),
    [
        (None, add_one),
        (Path.unlink, add_one),
        (None, add_to_both),
        (lambda path: opened(path).add("limit", 30), add_to_both),
        (lambda path: add_to_both(opened(path)), Logbook.undo),
        (None, lambda log: log.undo(2)),
        (linked, lambda log: log.undo(2)),
        (linked, lambda log: log.add("ph", 7, key="k", new_columns=True)),
    ],
    ids=["add", "create", "both", "both again", "undo", "line", "linked line", "linked column"],
)
def test_a_kill_at_any_step_leaves_all_or_nothing(tmp_path, prepare, act):
    def fresh(name):
        (path := tmp_path / name / "tank.csv").parent.mkdir()
        path.write_text(OLD)
        if prepare:
            prepare(path)
        return path

    def settled(path):
        if path.exists():
            opened(path).stored()
        return visible(path.parent)

    whole = fresh("whole")
    before = visible(whole.parent)
    act(opened(whole))
    after, outcomes = visible(whole.parent), []
    for step in count():
        path = fresh(str(step))
        if not killed(lambda path=path: act(opened(path)), step):
            break
        outcomes.append(found := settled(path))
        assert found in (before, after), step
        if found == before or act in (add_one, add_to_both):
            act(opened(path))
        assert visible(path.parent) == after, step
    assert before in outcomes
    assert after in outcomes


def test_an_edit_after_a_kill_is_never_mended_away(tmp_path):
    for step in count():
        (path := tmp_path / f"{step}.csv").write_text(OLD)
        if not killed(lambda path=path: add_one(opened(path)), step):
            break
        edited = OLD.replace(",10,", ",5,") + ROW * path.read_text().endswith(ROW)
        path.write_text(edited)
        add_one(opened(path))
        assert path.read_text() == OLD.replace(",10,", ",5,") + ROW, step


def test_the_key_is_on_disk_before_the_row_and_the_row_before_the_answer(write, monkeypatch):
    path, synced, fsync = write(OLD), [], os.fsync
    opened(path).add("tank", 5)

    def watched(descriptor):
        synced.append((os.fstat(descriptor).st_ino, path.read_text().endswith(ROW)))
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", watched)
    add_one(opened(path))
    assert synced == [(journal.journal_path(path).stat().st_ino, False), (path.stat().st_ino, True)]


def test_a_disk_that_fills_between_the_two_files_changes_neither(write, monkeypatch):
    path, real = write(OLD), os.write

    def full(descriptor, data):
        if os.fstat(descriptor).st_ino == path.stat().st_ino:
            real(descriptor, data[:4])
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(descriptor, data)

    with monkeypatch.context() as patch:
        patch.setattr(os, "write", full)
        with pytest.raises(InputError, match="No space"):
            add_to_both(opened(path))
    assert visible(path.parent) == {"tank.csv": OLD.encode()}
    assert not opened(path).add("tank", 5, key="k").repeated


@pytest.mark.parametrize("by_renaming", [False, True])
@pytest.mark.parametrize("moment", [(journal.Journal, "begin"), (rewriting, "write_all")])
def test_an_editor_that_saves_meanwhile_swallows_nothing(write, monkeypatch, moment, by_renaming):
    path, go_on, saved = write(OLD), getattr(*moment), f"{OLD}2026-03-19,5,"

    def save_first(*arguments):
        monkeypatch.undo()
        write(saved, "draft" if by_renaming else path.name).replace(path)
        go_on(*arguments)

    monkeypatch.setattr(*moment, save_first)
    add_one(opened(path))
    assert path.read_text() == f"{saved}\n{ROW}"


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_a_removal_keeps_mode_and_links(write, link):
    path = write(OLD)
    path.chmod(0o640)
    link(path, other := path.with_name("other.csv"))
    opened(other).undo(2)
    assert path.read_text() == OLD.replace("2026-03-01,10,\n", "")
    assert other.samefile(path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o640


def test_hidden_files_are_as_private_as_the_log_has_become(write):
    path = write(OLD)
    opened(path).add("tank", 5, key="first")
    path.chmod(0o600)
    add_to_both(opened(path))
    assert {stat.S_IMODE(each.stat().st_mode) for each in path.parent.iterdir()} == {0o600}
    assert opened(path).add("tank", 5, key="first").repeated


def test_a_journal_that_is_a_link_or_damaged_harms_nothing(write):
    path, other = write(OLD), write("precious", "other.txt")
    journal.journal_path(path).symlink_to(other)
    opened(path).add("tank", 5)
    journal.journal_path(path).write_bytes(b"\n\0\0\n[1]\n{}\n7\nx\t[[9]]")
    opened(path).add("tank", 10)
    opened(path).undo()
    assert (other.read_text(), path.read_text()) == ("precious", f"{OLD}2026-03-20,5,\n")


def test_the_journal_stays_short(write, monkeypatch):
    monkeypatch.setattr(journal, "WRITES_REMEMBERED", 4)
    log = opened(write(OLD))
    for number in range(12):
        log.add("tank", number, key=str(number))
    assert journal.journal_path(log.path).read_text().count("\n") <= 5
    assert log.add("tank", 8, key="8").repeated


@pytest.fixture
def open_folder():
    """pytest's own are closed to other users."""
    folder = Path(tempfile.mkdtemp())
    yield folder
    shutil.rmtree(folder)


def as_another_user(work):
    def switched():
        os.setgroups([])
        os.setgid(12345)
        os.setuid(12345)
        work()

    return in_child(switched)


@as_root
@pytest.mark.parametrize("folder_mode", [0o777, 0o1777, 0o755], ids=oct)
@pytest.mark.parametrize("shared_from_the_start", [True, False])
def test_a_second_user_can_add_and_remove(open_folder, folder_mode, shared_from_the_start):
    open_folder.chmod(folder_mode)
    (path := open_folder / "tank.csv").write_text(OLD)
    path.chmod(0o666 if shared_from_the_start else 0o644)
    add_one(opened(path))
    path.chmod(0o666)

    def work():
        if shared_from_the_start or folder_mode == 0o777:
            assert opened(path).add("tank", 40, key="k").repeated
        opened(path).add("tank", 5)
        opened(path).undo(2)

    assert as_another_user(work) == 0
    opened(path).add("tank", 10)
    assert [entry.value for entry in opened(path).entries()] == ["10", "5", "40", "40", "30%", "20"]
    assert (path.stat().st_uid, stat.S_IMODE(path.stat().st_mode)) == (0, 0o666)


@as_root
def test_a_user_who_may_only_read_is_told_so(open_folder):
    open_folder.chmod(0o777)
    (path := open_folder / "tank.csv").write_text(OLD)
    path.chmod(0o644)

    def work():
        with pytest.raises(InputError) as raised:
            opened(path).undo(2)
        assert raised.value.problems == [opened(path).read_only]

    assert as_another_user(work) == 0
    assert (path.read_text(), opened(path).read_only) == (OLD, None)
