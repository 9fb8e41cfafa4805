"""Users' text, made safe to show."""

import re

_UNPRINTABLE = re.compile(
    "[\0-\b\v-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """Escape what would steer a terminal or break an XML file."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)
