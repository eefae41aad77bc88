"""What kind of file some bytes are."""

import re

from nitrate_cli.errors import refusal

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NOT_TABLES = {
    "JSON": rb'(?:\xef\xbb\xbf)?\s*(?:\{\s*["}]|\[\s*[\[\]{])',
    "a web page": rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|table)",
    "XML": rb"(?:\xef\xbb\xbf)?\s*<(?:\?xml|\w+[^,;\t\n]*>\s*<)",
    "an SQLite database": rb"SQLite format 3\0",
    "a PDF": rb"%PDF-",
    "rich text": rb"\{\\rtf",
    "Parquet": rb"PAR1[\0-\x1f]",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "a compressed archive": rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd",
}


def is_workbook(data: bytes) -> bool:
    return data.startswith(_WORKBOOK_SIGNATURES)


def refuse_other_formats(data: bytes, source: str) -> None:
    for name, start in _NOT_TABLES.items():
        if re.match(start, data[:200]):
            raise refusal(
                source,
                f"the file is {name}, not a table.",
                "Export the data as CSV from the program that made it.",
            )
