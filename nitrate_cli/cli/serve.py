import sys
from pathlib import Path
from typing import Annotated

import typer

from nitrate_cli.cli.commands import command
from nitrate_cli.cli.options import KindOption, TableChoices
from nitrate_cli.cli.pond_options import BoundChoices, EveryOption
from nitrate_cli.cli.streams import notify
from nitrate_cli.cli.tank_options import LogChoices, ModelChoices


def _pem_file(help: str) -> typer.models.OptionInfo:
    return typer.Option(metavar="FILE", exists=True, dir_okay=False, help=help)  # type: ignore[no-any-return]


def serve(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="Logbooks or pond tables. One may be new."),
    ],
    bounds: BoundChoices,
    table: TableChoices,
    reading: LogChoices,
    models: ModelChoices,
    lan: Annotated[
        bool, typer.Option("--lan", help="Listen on the local network, for a phone.")
    ] = False,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    new_key: Annotated[
        bool, typer.Option("--new-key", help="Replace the key, which signs every device out.")
    ] = False,
    show_key: Annotated[
        bool, typer.Option("--show-key", help="Print the key, even if not to a terminal.")
    ] = False,
    cert: Annotated[Path | None, _pem_file("A PEM certificate, to serve HTTPS.")] = None,
    cert_key: Annotated[Path | None, _pem_file("Its private key, if kept apart.")] = None,
    every: EveryOption = None,
    kind: KindOption = None,
) -> None:
    """Keep the logbook from a phone or a browser."""
    from nitrate_cli.api.collection import Collection
    from nitrate_cli.web import greeting
    from nitrate_cli.web.app import create_app
    from nitrate_cli.web.key import find_key
    from nitrate_cli.web.server import Server

    if any(str(file) == "-" for file in files):
        raise typer.BadParameter("standard input cannot be served. Name a file.")
    if cert_key and not cert:
        raise typer.BadParameter("give --cert too.", param_hint="--cert-key")
    given = table.keywords() | reading.keywords() | models.keywords() | bounds.keywords()
    collection = Collection(files, kind, every=every, **given)
    about_files = greeting.about_files(collection)
    key = find_key(Path(typer.get_app_dir("nitrate")), new_key)
    server = Server(create_app(collection, key), lan, port, cert, cert_key)

    notify([*about_files, *greeting.about_network(lan, encrypted=bool(cert))])
    on_terminal = sys.stdout.isatty()
    shown_key = key if on_terminal or show_key else None
    print(greeting.invitation(server.addresses, shown_key, lan and on_terminal), flush=True)
    server.run()


app = command(serve, "nitrate serve tank.csv --lan")
