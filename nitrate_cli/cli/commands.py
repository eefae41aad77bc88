"""Typer commands that share whole groups of options."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

import typer


def command(function: Callable[..., None], example: str, **settings: Any) -> typer.Typer:
    """A one-command app. A parameter that is a NamedTuple becomes an option for each field."""
    parameters, groups = [], {}
    for parameter in inspect.signature(function).parameters.values():
        kind = parameter.annotation
        if inspect.isclass(kind) and issubclass(kind, tuple):
            groups[parameter.name] = kind
            parameters += [
                inspect.Parameter(
                    field,
                    inspect.Parameter.KEYWORD_ONLY,
                    default=kind._field_defaults.get(field, inspect.Parameter.empty),  # type: ignore[attr-defined]
                    annotation=annotation,
                )
                for field, annotation in inspect.get_annotations(kind).items()
            ]
        else:
            parameters.append(parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY))

    @wraps(function)
    def flattened(**values: Any) -> None:
        for name, kind in groups.items():
            values[name] = kind(*(values.pop(field) for field in inspect.get_annotations(kind)))
        function(**values)

    flattened.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    flattened.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    app = typer.Typer(add_completion=False)
    app.command(epilog=f"Example: {example}", context_settings=settings)(flattened)
    return app
