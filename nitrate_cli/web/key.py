"""The one secret that opens the pages and the API."""

import os
import secrets
import tempfile
from pathlib import Path

from nitrate_cli.errors import Code, OptionError, refusal

VARIABLE, SHORTEST = "NITRATE_KEY", 16
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that a person would mistake for another


def find_key(folder: Path, renew: bool = False) -> str:
    """The environment's, or else a random one that is kept in `folder` for its owner alone."""
    if (given := os.environ.get(VARIABLE)) is not None:
        if renew:
            what = f"{VARIABLE} is set, and takes the stored key's place."
            raise OptionError("new_key", what, "Change it, or unset it.", Code.CONFLICT)
        if len(given.strip()) < SHORTEST:
            remedy = "Choose a longer one, or unset it to have one made for you."
            raise refusal(VARIABLE, f"the key has fewer than {SHORTEST} characters.", remedy)
        return given.strip()
    path = folder / "key"
    try:
        kept = "" if renew or not path.exists() else path.read_text("utf-8", "replace").strip()
        if len(kept) < SHORTEST:
            return _store(path, _random_key())
        if path.stat().st_mode & 0o077:
            path.chmod(0o600)
    except OSError as error:
        what = f"the key cannot be kept here: {error.strerror}."
        remedy = f"Check the folder's permissions, or set {VARIABLE}."
        raise refusal(str(path), what, remedy, code=Code.UNAVAILABLE) from None
    return kept


def _random_key() -> str:
    """About 118 bits, in groups that can be typed on a phone."""
    return "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(6))


def _store(path: Path, key: str) -> str:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:  # mode 600
        draft.write(f"{key}\n")
    Path(draft.name).replace(path)
    return key
