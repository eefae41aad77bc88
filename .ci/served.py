"""An installed `nitrate` serves its pages. Run beside a copy of the samples and of serving.py."""

import sys
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from serving import BEARER, serving

PAGES = {
    "": b"planted",
    "tank?tank=planted": b"What to do",
    "tank?tank=pond": b"<svg",
    "log?tank=planted": b"5 to 15",
    "icon.png": b"PNG",
    "api/status": b'"state"',
}
program = [Path(sys.executable).with_name("nitrate")]
with serving("planted.csv", "pond.csv", program=program) as (_, address):
    for page, wanted in PAGES.items():
        with build_opener(ProxyHandler({})).open(Request(address + page, headers=BEARER)) as reply:
            assert wanted in reply.read(), page
print("The installed wheel serves its pages.")
