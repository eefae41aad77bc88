"""What `Logbook` returns for each tank. Whatever is costly is worked out when first asked for."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from nitrate_cli.api.results import Columns, Part
from nitrate_cli.inference.mixture import Estimate
from nitrate_cli.logbook.entries import Tank
from nitrate_cli.model.parameters import Model
from nitrate_cli.tables.dates import iso_text
from nitrate_cli.tanks.amounts import part_of
from nitrate_cli.tanks.answer import Answer
from nitrate_cli.tanks.away import Away
from nitrate_cli.tanks.filtered import RECENT_ENTRIES
from nitrate_cli.tanks.forecast import Crossing, Forecast, crossings, next_swatches
from nitrate_cli.tanks.level import Level
from nitrate_cli.tanks.routines import Routine
from nitrate_cli.tanks.standing import Standing
from nitrate_cli.tanks.status import Status
from nitrate_cli.tanks.track import Track, follow, track_of

if TYPE_CHECKING:
    from nitrate_cli.tanks.checks import Calibration

_FORECAST_COLUMNS = (
    "date", "nitrate", "nitrate_sd", "nitrate_low", "nitrate_high", "rate", "rate_low",
    "rate_high", "p_above", "p_below",
)  # fmt: skip


@dataclass
class TankForecast(Part):
    name: str | None
    answer: Answer
    standing: Standing
    level: Level
    ahead: Forecast  # which takes a doubted high reading at its word
    rows: Forecast  # whose medians do not, since most such tests are botched
    interval: float

    @property
    def status(self) -> Status:
        return self.answer.status

    @cached_property
    def past(self) -> Track:
        """The last weeks."""
        return track_of(self.standing.filtered.recent, self.interval)

    @cached_property
    def crossings(self) -> list[Crossing]:
        return crossings(self.standing, self.interval, self.ahead.changes)

    @cached_property
    def swatches(self) -> list[tuple[str, float]]:
        return next_swatches(self.standing)

    def columns(self) -> Columns:
        ahead = self.rows
        found: Columns = {
            "date": [day.isoformat() for day in ahead.days],
            **_estimate_columns("nitrate", ahead.nitrate),
            **_estimate_columns("rate", ahead.rate),
            "p_above": ahead.p_above.round(12).tolist(),
            "p_below": ahead.p_below.round(12).tolist(),
        }
        return {name: found[name] for name in _FORECAST_COLUMNS}


@dataclass
class TankAlert(Part):
    """A tank in trouble, with its forecast if it has one."""

    name: str | None
    status: Status
    forecast: TankForecast | None

    def columns(self) -> Columns:
        return self.forecast.columns() if self.forecast else dict.fromkeys(_FORECAST_COLUMNS, ())


@dataclass
class TankTrack(Part):
    name: str | None
    tank: Tank
    model: Model
    interval: float
    smoothed: bool
    outlook: Callable[[], TankForecast]

    @cached_property
    def track(self) -> Track:
        return follow(self.tank, self.model, self.interval, self.smoothed)

    @cached_property
    def latest(self) -> TankForecast:
        """Where the tank stands after its last row."""
        return self.outlook()

    def ending(self, rows: int) -> Track:
        """A track that holds at least the last so many rows."""
        return self.track if self.smoothed or rows > RECENT_ENTRIES else self.latest.past

    def columns(self) -> Columns:
        track = self.track
        return {
            "date": [iso_text(entry.when, entry.timed) for entry in track.entries],
            "event": [entry.event.value for entry in track.entries],
            "value": [entry.text for entry in track.entries],
            "expected": track.expected.tolist(),
            "probability": track.probability.tolist(),
            "flag": [flag.value for flag in track.flags],
            **_estimate_columns("nitrate", track.nitrate),
            **_estimate_columns("rate", track.rate),
            **_estimate_columns("tap", track.tap),
        }


@dataclass
class TankPlan(Part):
    name: str | None
    answer: Answer
    routines: list[Routine]
    away: Away | None
    remarks: list[str]  # the status's, and what would mend a routine that falls short
    risk: float
    interval: float

    @property
    def status(self) -> Status:
        return self.answer.status

    def columns(self) -> Columns:
        rows = self.routines
        if away := self.away:
            rows = [Routine(away.days, away.share, away.peak, away.share)]
        settings, shares = self.answer.tank.settings, [row.share for row in rows]
        peaks = zip(*(row.peak or (None,) * 3 for row in rows), strict=True)
        return {
            "every_days": [row.every_days for row in rows],
            "change_percent": [None if share is None else 100 * share for share in shares],
            "change_cm": [part_of(share, settings.water_height) for share in shares],
            "change_litres": [part_of(share, settings.volume) for share in shares],
            **dict(zip(("peak", "peak_low", "peak_high"), peaks, strict=True)),
        }


@dataclass
class TankCalibration(Part):
    name: str | None
    tank: Tank
    calibration: "Calibration"
    interval: float

    @cached_property
    def track(self) -> Track:
        return follow(self.tank, self.calibration.model, self.interval, smoothed=True)

    def columns(self) -> Columns:
        parameters = self.calibration.parameters
        return {
            "parameter": [each.name for each in parameters],
            "value": [each.value for each in parameters],
            "low": [each.low for each in parameters],
            "high": [each.high for each in parameters],
        }


def _estimate_columns(name: str, estimate: Estimate) -> dict[str, list[float]]:
    endings = ("", "_sd", "_low", "_high")
    return {name + end: values.tolist() for end, values in zip(endings, estimate, strict=True)}
