import os
import shutil
import socket
from contextlib import ExitStack
from datetime import datetime
from threading import Thread

import pytest
import uvicorn
from starlette.testclient import TestClient

from nitrate_cli.api.collection import Collection
from nitrate_cli.web.app import create_app
from tests.serving import BEARER, KEY

BROWSERS = ("chromium", "chromium-browser", "google-chrome")


class Clock:
    """It starts just after the sample logs end."""

    now = datetime(2026, 12, 27, 18)

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def sample(samples, tmp_path):
    """A copy that may be written to."""
    return lambda name: tmp_path / shutil.copy(samples / name, tmp_path)


@pytest.fixture
def app(clock):
    return lambda *paths, **options: create_app(Collection(paths, clock=clock, **options), KEY)


@pytest.fixture
def client(app):
    """A program that has the key."""
    with ExitStack() as stack:
        yield lambda *paths, **options: stack.enter_context(
            TestClient(app(*paths, **options), headers=BEARER)
        )


@pytest.fixture
def served(app):
    """Serve from a thread, and give the address."""
    with ExitStack() as stack:

        def serve(*paths):
            listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            server = uvicorn.Server(uvicorn.Config(app(*paths), log_config=None, ws="none"))
            (thread := Thread(target=server.run, args=([listener],))).start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            return f"http://127.0.0.1:{listener.getsockname()[1]}/"

        yield serve


@pytest.fixture(scope="session")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium is installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def phone(browser):
    """Open an address at 320 px. A script's error or a breach of the policy fails the test."""
    faults = []

    def note(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            faults.append(message.text)

    with ExitStack() as stack:

        def open(address, **settings):
            size = {"viewport": {"width": 320, "height": 568}}
            page = stack.enter_context(browser.new_context(**size | settings)).new_page()
            page.set_default_timeout(15_000)
            page.on("console", note)
            page.on("pageerror", faults.append)
            page.goto(address)
            return page

        yield open
    assert faults == []
