"""Which model to run, and with which parameters pinned."""

import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from nitrate_cli.api import options
from nitrate_cli.model.parameters import Model
from nitrate_cli.tanks.parameter_file import pinned_value, read_parameters


def chosen_model(
    name: str | None, pins: Mapping[str, float | str], params: str | os.PathLike[str] | None
) -> Model:
    name = options.choice("model", name, options.ModelName).value if name else None
    model = read_parameters(Path(params), name) if params else Model(name or "adaptive")
    pinned = {
        key: options.parsed("set", partial(pinned_value, model.name, key), value)
        for key, value in pins.items()
    }
    return Model(model.name, {**model.pinned, **pinned})
