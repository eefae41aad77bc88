from nitrate_cli.cli.commands import command
from nitrate_cli.cli.options import FormatOption, OutputOption
from nitrate_cli.cli.streams import OutputChoices
from nitrate_cli.output.result import Result


def kits(format: FormatOption = None, output: OutputOption = None) -> None:
    """List the test kits that are built in."""
    from nitrate_cli.output.views.kits import kit_columns, kit_view

    OutputChoices(format, output).emit([Result(None, kit_columns, kit_view)])


app = command(kits, "nitrate kits")
