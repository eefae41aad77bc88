"""Small models and logs, built by hand."""

from datetime import date, datetime, timedelta

import numpy as np

from nitrate_cli.errors import InputError
from nitrate_cli.logbook.entries import Entry
from nitrate_cli.logbook.events import Event
from nitrate_cli.logbook.kits import METER, parse_kit
from nitrate_cli.logbook.reader import LogOptions, parse_logbook
from nitrate_cli.logbook.readings import parse_reading
from nitrate_cli.model.actions import Test
from nitrate_cli.model.belief import Belief
from nitrate_cli.model.parameters import Model
from nitrate_cli.tables.table import TableOptions, parse_table

START = datetime(2026, 1, 1)
MEAN = np.array([12.0, 2.0, 4.0])
COV = np.array([[9.0, 1.5, 0.8], [1.5, 1.0, -0.3], [0.8, -0.3, 2.0]])


def basic_bank(**pinned):
    return Model("basic", pinned).bank(METER)


def belief(mean=MEAN, cov=COV):
    return Belief(np.array(mean, float)[:, None, None], np.array(cov, float)[:, :, None, None])


def plain(belief):
    return belief.mean[:, 0, 0], belief.cov[:, :, 0, 0]


def reading(text, kit="default", of_tap=False):
    return Test.of(parse_reading(text), parse_kit(kit), of_tap)


def entry(day, action, tap_share=1.0):
    return Entry(START + timedelta(day), Event.TANK_TEST, action, tap_share)


def table_of(content, **options):
    data = content.encode() if isinstance(content, str) else content
    return parse_table(data, "tank.csv", TableOptions(**options))


def contents_of(content, table=None, settings=None, **options):
    """Whatever can be read, with the problems of the rest."""
    beside = settings and parse_table(settings.encode(), "tank.settings.csv", TableOptions())
    chosen = LogOptions(**{"today": date.today(), **options})
    return parse_logbook(table_of(content, **(table or {})), chosen, beside)


def logbook_of(content, table=None, **options):
    contents = contents_of(content, table, **options)
    if contents.problems:
        raise InputError(contents.source, contents.problems)
    return contents


def tank_of(content, table=None, **options):
    return logbook_of(content, table, **options).tanks[0]


def weekly(*readings, kit="api", last=date(2026, 6, 1), extra=""):
    """A long logbook with one tank test a week, ending on `last`."""
    days = [last - timedelta(weeks=back) for back in reversed(range(len(readings)))]
    rows = [f"{day},tank test,{value}\n" for day, value in zip(days, readings, strict=True)]
    return f"date,event,value\n{days[0]},kit,{kit}\n{''.join(rows)}{extra}"
