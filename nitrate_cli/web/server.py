"""The listening socket, and the addresses at which it can be reached."""

import ctypes
import gc
import os
import platform
import signal
import socket
from contextlib import suppress
from ipaddress import IPv4Address
from pathlib import Path

import ifaddr
import uvicorn
from starlette.types import ASGIApp

from nitrate_cli.errors import Code, refusal

LOOPBACK, EVERY_ADDRESS = "127.0.0.1", "0.0.0.0"
_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "hyper-v", "virtual")


class Server:
    """It listens as soon as it is made, so that a link is never printed in vain."""

    def __init__(
        self, app: ASGIApp, lan: bool, port: int, cert: Path | None, cert_key: Path | None
    ) -> None:
        self._config = uvicorn.Config(
            app,
            ws="none",
            log_level="error",
            access_log=False,  # a link holds the key
            server_header=False,
            timeout_graceful_shutdown=10,
            ssl_certfile=cert,
            ssl_keyfile=cert_key,
        )
        try:
            self._config.load()
        except OSError as error:
            what = f"the certificate or its key cannot be used: {error.strerror}."
            remedy = "Give both as PEM files, with --cert and --cert-key."
            raise refusal(str(cert), what, remedy) from None
        self._socket = _listening(EVERY_ADDRESS if lan else LOOPBACK, port)
        scheme, port = "https" if cert else "http", self._socket.getsockname()[1]
        hosts = (lan_addresses() if lan else []) or [LOOPBACK]
        self.addresses = [f"{scheme}://{host}:{port}/" for host in hosts]

    def run(self) -> None:
        _settle_in()
        with suppress(KeyboardInterrupt):
            uvicorn.Server(self._config).run([self._socket])


def lan_addresses() -> list[str]:
    """This computer's own, from its list of adapters: the likeliest for a phone first."""
    found = [
        (adapter.nice_name.lower().startswith(_VIRTUAL), not ip.ip.startswith("192.168."), address)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
        if not ((address := IPv4Address(ip.ip)).is_loopback or address.is_link_local)
    ]
    return [str(address) for *_, address in sorted(found)]


def _settle_in() -> None:
    """The process was set up for a command that soon ends, and has one thread."""
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_IGN)  # a phone may drop off at any moment
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)
    if platform.libc_ver()[0] == "glibc":
        tune = ctypes.CDLL(None).mallopt
        tune(_M_ARENA_MAX, 1)  # or each thread gets a heap of its own
        tune(_M_MMAP_THRESHOLD, 256 * 1024)  # large arrays go back to the system when freed


def _listening(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), backlog=512)
    except OSError as error:
        what = f"it cannot be used: {os.strerror(error.errno or 0)}."
        remedy = "Stop the program that has it, or give another with --port."
        raise refusal(f"port {port}", what, remedy, code=Code.UNAVAILABLE) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply waits 40 ms
    return listener
