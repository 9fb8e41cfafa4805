"""Text fields as logicals and numbers, by the rules of R's ``type.convert`` and ``scan``.

Every function takes an array of str, in which None is missing.
"""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from parity.port.base.extended import NA_REAL
from parity.port.errors import InputError, UnsupportedError

_SPACES = " \t\n\v\f\r\u1680\u2028\u2029\u205f\u3000" + "".join(
    chr(code) for code in range(0x2000, 0x200B) if code != 0x2007
)
_DECIMAL = r"(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][+-]?+[0-9]++)?+"
_HEXADECIMAL = r"0[xX][0-9a-fA-F.]*+(?:[pP][+-]?+[0-9]*+)?+"
_NUMBER = rf"[ \t\n\v\f\r]*+(?!NA)[+-]?+(?:{_HEXADECIMAL}|{_DECIMAL}|(?ai:infinity|inf|nan))"


def _column_of(field: str) -> Callable[[np.ndarray], bool]:
    """A test that all fields match, which gives up at once on a column of prose."""
    matches = re.compile(rf"(?:(?:{field})\0)*+").fullmatch
    return lambda fields: all(matches("\0".join([*part, ""])) for part in (fields[:1], fields))


_all_letter_logicals = _column_of("TRUE|FALSE|T|F")
_all_logicals = _column_of("TRUE|True|true|FALSE|False|false|T|F")
_all_integers = _column_of(r"[ \t\n\v\f\r]*+[+-]?+0*[0-9]{1,10}+")
_all_decimals = _column_of(rf"[+-]?+{_DECIMAL}")
_all_numbers = _column_of(rf"{_NUMBER}[{_SPACES}]*+")
_all_complex = _column_of(rf"{_NUMBER}(?:i|(?=[+-]){_NUMBER}i)?[{_SPACES}]*+")
_after_number = re.compile(rf"(?:{_NUMBER}(?:i|(?=[+-]){_NUMBER}i)?)?[ \t\n\v\f\r]*+").match
_is_capital_nan = re.compile(rf"[ \t\n\v\f\r]*+NA[nN][{_SPACES}]*+").fullmatch
_is_short_hexadecimal = re.compile(r"[+-]?0[xX][0-9a-fA-F]{1,16}").fullmatch


def guess_type(fields: np.ndarray) -> Any:
    """The fields as logicals, integers or doubles, or None if they are text."""
    first = next((field for field in fields if field and field.strip(_SPACES)), "T")
    if not (_all_complex(np.array([first])) or _all_letter_logicals(np.array([first]))):
        return None
    present, given = _present(fields)
    if _all_letter_logicals(given):
        return _logicals(given, present)
    if (integers := _integers(given, present)) is not None:
        return integers
    given = _with_late_nans(given)
    if _all_numbers(given):
        return _doubles(given, present)
    if _all_complex(given):
        raise UnsupportedError("R reads it as complex numbers; give its class in col_classes.")
    return None


def _with_late_nans(given: np.ndarray) -> np.ndarray:
    """``type.convert`` takes NAN for text, unless it has already met a number with a fraction."""
    if "NA" not in "".join(given):
        return given
    late = np.flatnonzero([bool(_is_capital_nan(field)) for field in given])
    before = given[: late[0] if len(late) else 0]
    if _integers(before, np.ones(len(before), bool)) is not None:
        return given
    given = given.copy()
    given[late] = "NaN"
    return given


def stumbles_on_latin1(fields: np.ndarray) -> bool:
    """Whether ``type.convert`` fails on text that is only marked as latin1.

    Until a field shows the column to be text, it reads the character after any number as UTF-8.
    """
    kind = None
    for field in (field for field in fields if field and field.strip(_SPACES)):
        own = "logical" if _all_letter_logicals(np.array([field])) else "number"
        number = _after_number(field)
        rest = field[number.end() :] if number and kind != "logical" else field.lstrip(_SPACES)
        following = rest[:4].encode("cp1252").decode(errors="surrogateescape")[:1]
        if "\udc80" <= following <= "\udcff":
            return True
        if kind not in (None, own) or (own == "number" and rest):
            break
        kind = own
    return False


def convert(fields: np.ndarray, kind: str) -> Any:
    """The fields as the `kind` that was asked for: logical, integer or numeric."""
    present, given = _present(fields, _SPACES if kind == "numeric" else "")
    if kind == "logical" and _all_logicals(given):
        return _logicals(given, present)
    if kind == "integer" and (integers := _integers(given, present)) is not None:
        return integers
    if kind == "numeric" and "NA" in "".join(given):
        given = np.array(["NaN" if _is_capital_nan(field) else field for field in given], object)
    if kind == "numeric" and _all_numbers(given):
        return _doubles(given, present)
    raise InputError(f"not every value is {kind}; change col_classes or na_strings.")


def _present(fields: np.ndarray, spaces: str = _SPACES) -> tuple[np.ndarray, np.ndarray]:
    present = np.array([bool(field and field.strip(spaces)) for field in fields], bool)
    return present, fields[present]


def _spread(values: np.ndarray, present: np.ndarray, filling: float) -> np.ndarray:
    column = np.full(len(present), filling, values.dtype)
    column[present] = values
    return column


def _logicals(given: np.ndarray, present: np.ndarray) -> Any:
    values = np.array([field[0] in "Tt" for field in given], bool)
    return (
        values if present.all() else pd.arrays.BooleanArray(_spread(values, present, 0), ~present)
    )


def _integers(given: np.ndarray, present: np.ndarray) -> Any:
    if not _all_integers(given):
        return None
    values = given.astype(np.int64)
    if np.any(np.abs(values) >= 2**31):
        return None
    return (
        values if present.all() else pd.arrays.IntegerArray(_spread(values, present, 0), ~present)
    )


def _doubles(given: np.ndarray, present: np.ndarray) -> np.ndarray:
    if _all_decimals(given):
        return _spread(_decimals(given), present, NA_REAL)
    bare = np.array([field.strip(_SPACES) for field in given], object)
    spelled = np.array([not set(field).isdisjoint("nNxX") for field in bare], bool)
    values = np.empty(len(bare))
    values[spelled] = [_spelled_number(field) for field in bare[spelled]]
    values[~spelled] = _decimals(bare[~spelled])
    return _spread(values, present, NA_REAL)


def _spelled_number(field: str) -> float:
    """Inf, NaN or a hexadecimal number."""
    if "x" not in field.lower():
        return float(field)
    if not _is_short_hexadecimal(field):
        raise UnsupportedError(f"{field!r} is not supported as a number; see col_classes.")
    return float.fromhex(field)


def _decimals(fields: np.ndarray) -> np.ndarray:
    lengths = np.fromiter(map(len, fields), np.int64, len(fields))
    values = np.empty(len(fields))
    for length in np.unique(lengths):
        chosen = lengths == length
        characters = np.frombuffer("".join(fields[chosen]).encode(), np.uint8)
        with np.errstate(all="ignore"):
            values[chosen] = _equally_long_decimals(characters.reshape(-1, length).T.copy())
    return values


def _equally_long_decimals(characters: np.ndarray) -> np.ndarray:
    """Numbers, one to a column. R builds them in long double, so not always the nearest double."""
    count = characters.shape[1]
    digits = np.zeros(count, np.longdouble)
    places, exponent = np.zeros((2, count), np.int64)
    in_fraction, in_exponent, shrinks = np.zeros((3, count), bool)
    for row in characters:
        digit = row - np.uint8(ord("0"))
        counts = (digit < 10) & ~in_exponent
        np.add(digits * 10, digit, out=digits, where=counts)
        places += counts & in_fraction
        if in_exponent.any():
            grows = (digit < 10) & in_exponent & (exponent < 9999)
            np.add(exponent * 10, digit, out=exponent, where=grows)
            shrinks |= in_exponent & (row == ord("-"))
        in_fraction |= row == ord(".")
        in_exponent |= (row == ord("e")) | (row == ord("E"))
    values = _scaled(digits, np.where(shrinks, -exponent, exponent) - places).astype(np.float64)
    return np.where(characters[0] == ord("-"), -values, values)


def _scaled(digits: np.ndarray, exponents: np.ndarray) -> np.ndarray:
    scale, square = np.ones_like(digits), np.longdouble(10)
    for bit in range(int(np.abs(exponents).max()).bit_length()):
        np.multiply(scale, square, out=scale, where=np.abs(exponents) >> bit & 1 > 0)
        square *= square
    return np.where((exponents < 0) | (digits == 0), digits / scale, digits * scale)
