"""The templates and the style sheet that every page shares."""

import base64
import hashlib
from importlib.resources import files

import jinja2
from markupsafe import Markup

from nitrate_cli import __version__
from nitrate_cli.logbook.events import Event
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.output.pages.roster import tone_of
from nitrate_cli.output.views.status import alert_view, steps_view
from nitrate_cli.rounding import dated, day_name

STYLE = Markup((files(__package__) / "templates" / "style.css").read_text("utf-8"))
_EVENT_NAMES: dict[str, str] = {
    Event.TANK_TEST: "nitrate",
    Event.TAP_TEST: "nitrate in tap water",
    **{parameter: parameter.label for parameter in Parameter},
}


def templates(*other_packages: str) -> jinja2.Environment:
    """Whatever a template is given is escaped, so that users' text stays text."""
    packages = (*other_packages, __package__)
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(package) for package in packages]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(style=STYLE, version=__version__)
    environment.filters.update(
        alerts=alert_view,
        steps=steps_view,
        tone=tone_of,
        dated=dated,
        day_name=day_name,
        kind=lambda block: type(block).__name__,
        sentence=_as_sentence,
        event_name=lambda event: _EVENT_NAMES.get(event, event),
    )
    return environment


def allowing(inline: str) -> str:
    """What a content security policy needs to allow this style or script, and no other."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(inline.encode()).digest()).decode()}'"


def _as_sentence(text: str) -> str:
    """With a capital, unless it starts with a word such as pH."""
    return text if text[1:2].isupper() else text[:1].upper() + text[1:]
