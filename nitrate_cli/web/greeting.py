"""What `serve` says as it starts."""

import io
from collections.abc import Sequence
from urllib.parse import urlencode

from nitrate_cli.api.collection import Collection
from nitrate_cli.errors import InputError, OptionError
from nitrate_cli.tanks.status import Kind

_WHITE_ON_BLACK, _PLAIN = "\x1b[97;40m", "\x1b[0m"


def about_files(collection: Collection) -> list[str]:
    """A file that cannot be read is still served, since it may be mended meanwhile."""
    said = []
    for file in collection.files():
        try:
            kind = "pond table" if collection.source(file).kind is Kind.POND else "logbook"
            verb = "is new: the first entry starts it" if collection.is_new(file) else "is read"
            said.append(f"{file} {verb} as a {kind}.")
        except OptionError:
            raise
        except InputError as error:
            said += error.lines()
    return said


def about_network(lan: bool, encrypted: bool) -> list[str]:
    if not lan:
        return ["Only this computer can reach it. For a phone, give --lan."]
    warning = (
        "This is unencrypted: others on the network could read the key and your entries. "
        "Use it only on a network that you trust, or give --cert."
    )
    return [] if encrypted else [warning]


def invitation(addresses: Sequence[str], key: str | None, with_code: bool) -> str:
    """Without a key, it is fit for a log."""
    first, *others = addresses
    also = [f"If that cannot be reached, try {' or '.join(others)}"] if others else []
    if key is None:
        unshown = "The key is not printed here. To see it, give --show-key."
        return "\n".join([f"Serving at {first}", *also, unshown])
    link = f"{first}?{urlencode({'key': key})}"
    code = [_qr_code(link)] if with_code else []
    return "\n".join([*code, f"Open {link}", *also, f"The key is {key}", "Ctrl+C stops it."])


def _qr_code(link: str) -> str:
    """In set colours, since a camera may not read one that a light theme has inverted."""
    import segno

    segno.make_qr(link).terminal(drawing := io.StringIO(), compact=True, border=2)
    return "\n".join(_WHITE_ON_BLACK + line + _PLAIN for line in drawing.getvalue().splitlines())
