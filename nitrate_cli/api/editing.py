"""Adding to a file, and taking back."""

from nitrate_cli.api.source import Contents, Source


class Editable(Source[Contents]):
    """A source whose rows can be added and removed."""
