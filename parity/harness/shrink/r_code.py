"""Values as R code that gives them back bit for bit, in any locale."""

import math
import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from parity.harness.bridge.robject import NA_INTEGER, RObject
from parity.harness.bridge.to_r import Call, to_r

_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_NAME = re.compile(r"[A-Za-z][\w.]*", re.ASCII)
_RESERVED = re.compile(
    r"if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA(_\w+_)?"
)
_SURROGATE = re.compile("[\udc80-\udcff]")
_NA_PAYLOAD = 1954
_EXACT_DIGITS = 15


def r_code(value: Any) -> str:
    if isinstance(value, Call):
        return f"{r_function(value.name)}({', '.join(r_arguments(value))})"
    value = to_r(value)
    if value.is_null:
        return "NULL"
    attrs = dict(value.attrs)
    names = value.names
    tagged = value.type == "list" and bool(names) and all(map(_is_name, names or ()))
    if tagged:
        del attrs["names"]
        code = f"list({', '.join(_tagged(value.items()))})"
    else:
        code = _bare(value)
    return f"structure({', '.join([code, *_tagged(attrs.items())])})" if attrs else code


def r_function(name: str) -> str:
    package, _, function = name.rpartition("::")
    function = function if _is_name(function) else f"`{function}`"
    return function if package in ("", "base") else f"{package}::{function}"


def r_arguments(call: Call) -> list[str]:
    return [*map(r_code, call.args), *_tagged(call.kwargs.items())]


def _is_name(name: str | None) -> bool:
    return name is not None and bool(_NAME.fullmatch(name)) and not _RESERVED.fullmatch(name)


def _tagged(items: Iterable[tuple[str, Any]]) -> list[str]:
    return [f"{n if _is_name(n) else _string(n)} = {r_code(item)}" for n, item in items]


def _bare(value: RObject) -> str:
    if value.type == "list":
        return f"list({', '.join(map(r_code, value.data))})"
    if value.type == "character":
        items = [_string(text) for text in value.data]
    else:
        write = {"double": _double, "integer": _integer, "logical": _logical}[value.type]
        items = [write(number) for number in value.array]
    if not items:
        return f"{value.type}(0)"
    return items[0] if len(items) == 1 else f"c({', '.join(items)})"


def _string(text: str | None) -> str:
    if text is None:
        return "NA_character_"
    if _SURROGATE.search(text):  # bytes that are not UTF-8; R cannot mix \x with \u
        return '"' + "".join(f"\\x{b:02x}" for b in text.encode("utf-8", "surrogateescape")) + '"'
    return '"' + "".join(map(_character, text)) + '"'


def _character(character: str) -> str:
    if character in _ESCAPES or " " <= character <= "~":
        return _ESCAPES.get(character, character)
    code = ord(character)
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def _integer(number: Any) -> str:
    return "NA_integer_" if number == NA_INTEGER else f"{number}L"


def _logical(number: Any) -> str:
    return "NA" if number == NA_INTEGER else "TRUE" if number else "FALSE"


def _double(number: Any) -> str:
    if math.isnan(number):
        return "NA_real_" if int(number.view(np.uint64)) & 0xFFFFFFFF == _NA_PAYLOAD else "NaN"
    if math.isinf(number):
        return "Inf" if number > 0 else "-Inf"
    decimal = repr(float(number)).removesuffix(".0")
    return decimal if _r_reads_exactly(decimal) else float(number).hex()


def _r_reads_exactly(decimal: str) -> bool:
    """R divides the digits by a power of ten in long double, and so may round twice."""
    whole, _, fraction = decimal.lstrip("-").partition(".")
    if "e" in decimal or len(whole + fraction) > _EXACT_DIGITS:
        return False
    quotient = np.longdouble(int(whole + fraction)) / np.longdouble(10 ** len(fraction))
    return float(quotient) == abs(float(decimal))
