"""The command: its key, what it prints, and what it survives."""

import signal
import socket
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from threading import Event
from types import SimpleNamespace
from urllib.parse import urlsplit

import httpx2
import ifaddr
import pytest

from nitrate_cli.web import server
from tests.building import weekly
from tests.serving import BEARER, KEY, serving

WRITERS = 4


@pytest.fixture
def serve(nitrate, write, tmp_path, monkeypatch):
    """Start the command on made-up adapters, but listen only on loopback, and end at once."""
    adapters = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "vpn": "10.8.0.2",
        "wlan0": "192.168.1.7",
    }
    found = [SimpleNamespace(nice_name=k, ips=[SimpleNamespace(ip=v)]) for k, v in adapters.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    monkeypatch.setattr(server, "EVERY_ADDRESS", server.LOOPBACK)
    monkeypatch.setattr(server.Server, "run", lambda self: self._socket.close())
    monkeypatch.setattr("typer.get_app_dir", lambda name: str(tmp_path / "config"))
    monkeypatch.delenv("NITRATE_KEY", raising=False)
    return lambda *options: nitrate("serve", write(weekly(10)), "--port", "0", *options)


def test_the_key_is_kept_for_its_owner_and_printed_only_when_asked_for(serve, tmp_path):
    first, path = serve(), tmp_path / "config" / "key"
    key = path.read_text().strip()
    assert (len(key) >= 16, key in first.said) == (True, False)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert f"/?key={key}\n" in serve("--show-key").out
    assert key not in serve("--show-key", "--new-key").said + path.read_text()


def test_lan_gives_a_terminal_the_phones_link_and_a_warning(serve, monkeypatch):
    assert "unencrypted" not in serve().said
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    said = serve("--lan").said
    assert all(each in said for each in ("Open http://192.168.1.7:", "?key=", "█", "unencrypted"))


def test_what_stops_it_starting_is_said_plainly(serve, write, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "give another with --port" in serve("--port", taken.getsockname()[1]).err
    assert "PEM files" in serve("--cert", write("nonsense", "cert.pem")).err
    assert (serve("-").status, serve("--kit", "nonsense").status) == (2, 2)
    monkeypatch.setenv("NITRATE_KEY", "short")
    assert "fewer than 16" in serve().err


def test_it_outlives_a_dropped_connection_and_logs_no_key(write):
    with serving(write(weekly(10, 20))) as (process, address):
        head = f"POST /api/entries HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {KEY}\r\n"
        with socket.create_connection(("127.0.0.1", urlsplit(address).port)) as dropped:
            dropped.sendall(f"{head}Content-Length: 99\r\n\r\n{{".encode())
        with httpx2.Client(follow_redirects=True, trust_env=False) as browser:
            assert browser.get(f"{address}?key={KEY}").status_code == 200
            process.send_signal(signal.SIGPIPE)
            assert browser.get(address).status_code == 200
        process.send_signal(signal.SIGINT)
        said = "".join(process.communicate())
    assert (process.returncode, KEY in said, "Traceback" in said) == (0, False, False)


def test_every_acknowledged_entry_survives_a_kill_exactly_once(write):
    log, numbers = write(weekly(10, 20)), count()
    acknowledged, unanswered = [], []

    def send(program, number):
        entry = {"event": "note", "value": f"entry {number}."}
        reply = program.post("api/entries", json=entry, headers={"Idempotency-Key": str(number)})
        assert reply.status_code == 201

    def write_until_killed(program, enough, goal):
        try:
            for number in numbers:
                send(program, number)
                acknowledged.append(number)
                if len(acknowledged) >= goal:
                    enough.set()
        except httpx2.TransportError:
            unanswered.append(number)
        finally:
            enough.set()

    for goal in (20, 45, None):
        with (
            serving(log) as (process, address),
            httpx2.Client(base_url=address, headers=BEARER, trust_env=False, timeout=60) as program,
        ):
            stored = [entry["value"] for entry in program.get("api/entries").json()]
            assert [stored.count(f"entry {n}.") for n in acknowledged] == [1] * len(acknowledged)
            while unanswered:  # a program cannot know whether these were stored, so it retries
                send(program, unanswered[-1])
                acknowledged.append(unanswered.pop())
            if goal:
                with ThreadPoolExecutor(WRITERS) as pool:
                    enough = Event()
                    writers = [
                        pool.submit(write_until_killed, program, enough, goal)
                        for _ in range(WRITERS)
                    ]
                    enough.wait()
                    process.kill()
                assert [writer.result() for writer in writers] == [None] * len(unanswered)
    notes = [row.split(",")[2] for row in log.read_text().splitlines() if ",note," in row]
    assert sorted(notes) == sorted(f"entry {number}." for number in acknowledged)
    assert len(notes) >= 45
