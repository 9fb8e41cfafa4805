"""Bytes to text."""

import math

import charset_normalizer

from parity.port.errors import InputError

# In order of preference. Left to choose among all encodings, the detector takes Western text for
# other code pages; left to rank these three, it takes some short UTF-8 files for CP1252.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# Nearly any bytes are valid CP1252, so it must also look like text. This is the detector's default.
MOST_CHAOS = 0.2


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """Return the text, without a byte-order mark, and the name of its encoding."""
    encoding = encoding or _detect(data)
    try:
        return data.decode(encoding).removeprefix("\ufeff"), encoding
    except LookupError:
        raise InputError(
            f"{encoding!r} is not an encoding; give --encoding a name such as utf-8 or cp1252."
        ) from None
    except UnicodeError as error:
        raise InputError(
            f"The file is not {encoding} ({error}); give another --encoding."
        ) from None


def _detect(data: bytes) -> str:
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    match = min(matches, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    if match is None or (match.encoding == "cp1252" and match.chaos >= MOST_CHAOS):
        raise InputError(
            "The file does not look like UTF-8, UTF-16 or CP1252 text; "
            "save it as UTF-8, or give its --encoding."
        )
    return match.encoding.replace("_", "-")
