"""The estimate after each entry."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from nitrate_cli.inference.filter import Flag, Step, run_filter
from nitrate_cli.inference.mixture import Estimate, Marginal, estimates, least_of, medians, stack
from nitrate_cli.inference.smoother import smooth
from nitrate_cli.logbook.entries import Entry, Tank
from nitrate_cli.logbook.events import Event
from nitrate_cli.model.actions import Test
from nitrate_cli.model.belief import NITRATE, RATE, TAP, Array
from nitrate_cli.model.likelihood import water_of
from nitrate_cli.model.parameters import Bank, Model
from nitrate_cli.model.scale import Scale, meter_level

_CHUNK = 256  # steps summarised at once: enough to amortise numpy, few enough to stay in cache


class Track(NamedTuple):
    entries: list[Entry]
    flags: list[Flag]
    expected: Array  # NaN for an entry that is not a test
    probability: Array
    nitrate: Estimate
    rate: Estimate
    tap: Estimate


def scale_of(tank: Tank) -> Scale:
    return Scale(tank.first_kit, meter_level(tank.entries))


def bank_for(tank: Tank, model: Model) -> Bank:
    return model.bank(*scale_of(tank))


def follow(tank: Tank, model: Model, interval: float, smoothed: bool = False) -> Track:
    bank = bank_for(tank, model)
    track = track_of(run_filter(tank.entries, bank), interval)
    if not smoothed:
        return track
    means, covs = smooth(tank.entries, bank)
    # From the last test on, hindsight adds nothing, and the filter has the finer shape.
    last = max(at for at, entry in enumerate(tank.entries) if isinstance(entry.action, Test))
    for part, filtered in enumerate((track.nitrate, track.rate, track.tap)):
        gaussians = Marginal(means[:last, part, None], covs[:last, part, part, None], np.ones(1))
        for old, new in zip(filtered, gaussians.estimate(interval, least_of(part)), strict=True):
            old[:last] = new
    return track._replace(flags=_in_hindsight(track))


def track_of(steps: Iterable[Step[Entry]], interval: float) -> Track:
    parts = [_summarised(chunk, interval) for chunk in _chunks(iter(steps))]
    entries, flags, expected, probability, *states = zip(*parts, strict=True)
    return Track(
        [entry for part in entries for entry in part],
        [flag for part in flags for flag in part],
        np.concatenate(expected),
        np.concatenate(probability),
        *(Estimate(*np.concatenate(state, axis=1)) for state in states),
    )


def predicted_readings(tank: Tank, model: Model, interval: float) -> Array:
    """For each tank test, (3, tests): what was expected, and the range of what a test would see."""
    bank = bank_for(tank, model)
    tests = (step for step in run_filter(tank.entries, bank) if step.entry.event is Event.TANK_TEST)
    bands = []
    for chunk in _chunks(tests):
        seen = [
            step.before.mixture.as_seen(bank, test)
            for step in chunk
            if isinstance(test := step.entry.action, Test)
        ]
        _, _, low, high = stack(seen).estimate(interval)
        bands.append([_expected(chunk), low, high])
    return np.hstack(bands)


def _expected(steps: list[Step[Entry]]) -> Array:
    """The estimate of the tested water just before each of these tests."""
    waters = [water_of(test) for step in steps if isinstance(test := step.entry.action, Test)]
    return medians([step.before.mixture for step in steps], waters).clip(min=0)


def _chunks(steps: Iterator[Step[Entry]]) -> Iterator[list[Step[Entry]]]:
    while chunk := list(islice(steps, _CHUNK)):
        yield chunk


def _summarised(steps: list[Step[Entry]], interval: float) -> Track:
    expected, probability = np.full((2, len(steps)), np.nan)
    if tests := [at for at, step in enumerate(steps) if step.chance is not None]:
        expected[tests] = _expected([steps[at] for at in tests])
        probability[tests] = [steps[at].chance for at in tests]
    mixtures = [step.after.mixture for step in steps]
    return Track(
        [step.entry for step in steps],
        [step.flag for step in steps],
        expected,
        probability.clip(max=1),
        *estimates(mixtures, (NITRATE, RATE, TAP), interval),
    )


def _in_hindsight(track: Track) -> list[Flag]:
    """A suspect test that the next one confirmed was the jump itself."""
    flags = list(track.flags)
    previous: dict[bool, int] = {}
    for at, entry in enumerate(track.entries):
        if isinstance(entry.action, Test):
            if flags[at] is Flag.JUMP:
                flags[previous[entry.action.of_tap]], flags[at] = Flag.JUMP, Flag.NONE
            previous[entry.action.of_tap] = at
    return flags
