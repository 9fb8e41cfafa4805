"""Bytes to text."""

import charset_normalizer

from parity.port.errors import InputError

# Left to choose among all encodings, the detector takes Western text for other code pages.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """Return the text, without a byte-order mark, and the name of its encoding."""
    if encoding is not None:
        return data.decode(encoding).removeprefix("\ufeff"), encoding
    match = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS).best()
    if match is None:
        raise InputError("The file is not UTF-8, UTF-16 or CP1252; name its --encoding.")
    return str(match), match.encoding.replace("_", "-")
