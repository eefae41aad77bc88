"""Pinned parameters: from --set, or the TOML file that `calibrate --save` writes."""

import tomllib
from collections.abc import Iterable
from pathlib import Path

from nitrate_cli.errors import CellError, InputError, Problem, quoted, refusal
from nitrate_cli.model.parameters import MODELS, Model
from nitrate_cli.tables.numbers import to_number
from nitrate_cli.tables.table import read_bytes
from nitrate_cli.tanks.calibration import Fitted
from nitrate_cli.words import listed


def pinned_value(model: str, name: str, value: object) -> float:
    if name not in MODELS[model]:
        owner = next((other for other in MODELS if name in MODELS[other]), None)
        raise CellError(
            f"the {model} model has no parameter {quoted(name)}.",
            f"Give --model {owner} to use it." if owner else f"It has {listed(MODELS[model])}.",
        )
    number, prior = to_number(str(value)), MODELS[model][name]
    if number is None or not prior.least <= number <= prior.most:
        raise CellError(
            f"{name} cannot be {quoted(str(value))}.",
            f"Give a number from {prior.least:,.7g} to {prior.most:,.7g}.",
        )
    return number


def read_parameters(path: Path, model: str | None) -> Model:
    """The file names its own model, which `model` must then agree with."""
    try:
        values = tomllib.loads(read_bytes(path).decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise refusal(
            str(path), f"the file is not TOML: {error}.", "Write lines such as sigma = 1.5."
        ) from None
    name = str(values.pop("model", model or "adaptive"))
    if name not in MODELS or model not in (None, name):
        raise refusal(
            str(path),
            f"the file is for the model {quoted(name)}, not {model or listed(MODELS, 'or')}.",
            "Leave --model out, or calibrate again with the model that you want.",
        )
    pinned: dict[str, float] = {}
    problems: list[Problem] = []
    for key, value in values.items():
        try:
            pinned[key] = pinned_value(name, key, value)
        except CellError as error:
            problems.append(error.at(None))
    if problems:
        raise InputError(str(path), problems)
    return Model(name, pinned)


def as_toml(model: Model, parameters: Iterable[Fitted]) -> str:
    """`adaptive` pins only what the log could tell, and goes on learning the rest."""
    lines = ["# From nitrate calibrate. Use it with --params.", f'model = "{model.name}"']
    for each in parameters:
        line = f"{each.name} = {each.value:.4g}  # {each.meaning}"
        lines.append(line if each.told or not model.adaptive else f"# {line}; not told by the log")
    return "\n".join(lines) + "\n"
