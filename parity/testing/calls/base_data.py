"""Calls to R's functions for factors, names, files and summaries."""

import hashlib
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from parity.harness.bridge.to_r import Call
from parity.testing.calls import calls
from parity.testing.strategies import documents, labels

_names = documents(2) | st.sampled_from(
    ["a", "a.1", "a.2", "a b", "a-b", "a.b", "", ".", ".5", "...", "..1", "_", "NA.", "in", "X"]
)
_doubles = st.floats(allow_nan=False) | st.sampled_from([1e5, 0.3, 0.1 + 0.2, 1e-4, 1e15, 1.0])
_integers = st.integers(-3, 3) | st.integers(-(2**31) + 1, 2**31 - 1)
_MISSING = ["NA", "", " ", "x"]
_ENCODINGS: tuple[tuple[dict[str, str], str], ...] = (
    ({}, "utf-8"),
    ({}, "utf-8-sig"),
    ({"encoding": "UTF-8"}, "utf-8"),
    ({"encoding": "latin1"}, "cp1252"),
    ({"fileEncoding": "UTF-8-BOM"}, "utf-8-sig"),
    ({"fileEncoding": "CP1252"}, "cp1252"),
    ({"fileEncoding": "latin1"}, "cp1252"),
    ({"fileEncoding": "UTF-16LE"}, "utf-16-le"),
)
_FIELDS = {
    "logical": st.sampled_from(["T", "F", "TRUE", "FALSE", "true", "NA", ""]),
    "integer": _integers.map(str) | st.sampled_from(["007", "+1", " 2", "NA", ""]),
    "numeric": st.floats().map(repr)
    | st.from_regex(r"-?[0-9]{0,12}\.[0-9]{1,12}(e-?[0-9]{1,3})?", fullmatch=True)
    | st.sampled_from(["0x1A", "-Inf", "1 ", "1.", "2147483648", "NA", ""]),
    "character": documents(3) | st.sampled_from(["NA", "null", "None", "a,b", "a\rb", "1e", "NAN"]),
}


def _vectors(max_size: int = 8) -> st.SearchStrategy[Any]:
    kinds = (_names, _doubles, _integers, st.booleans())
    return st.one_of(*(st.lists(k | st.none(), max_size=max_size) for k in kinds), labels())


@st.composite
def factor_calls(draw: st.DrawFn) -> Call:
    """Levels are mostly taken from the values, and labels mostly fit the levels."""
    x = draw(_vectors())
    some = st.lists(st.sampled_from([*x, None]), max_size=4, unique=True)
    given: dict[str, Any] = draw(
        st.fixed_dictionaries({}, optional={"levels": some, "ordered": st.booleans()})
    )
    if draw(st.booleans()):
        size = draw(st.sampled_from([1, len(set(given.get("levels", x)) - {None})]))
        given["labels"] = draw(st.lists(_names, min_size=size, max_size=size))
    as_column = x and draw(st.integers(0, 5)) == 5
    return Call("base::factor", Call("base::matrix", x) if as_column else x, **given)


def as_factor_calls() -> st.SearchStrategy[Call]:
    columns = _vectors().filter(len).map(lambda x: Call("base::matrix", x))
    return calls("base::as.factor", _vectors() | labels().map(lambda y: y[:2]) | columns)


def make_names_calls() -> st.SearchStrategy[Call]:
    return calls("base::make.names", _vectors(20), unique=st.booleans(), allow_=st.booleans())


def make_unique_calls() -> st.SearchStrategy[Call]:
    names = st.lists(st.sampled_from(["a", "a.1", "a.2", "a_1", "a1", "", "é"]), max_size=12)
    return calls("base::make.unique", names, sep=st.sampled_from([".", "_", ""]))


def _samples() -> st.SearchStrategy[Any]:
    kinds = (st.floats(-1e9, 1e9), st.floats(allow_nan=False), _integers)
    listed = st.one_of(
        *(st.lists(k, min_size=1) for k in (*kinds, *(k | st.none() for k in kinds)))
    )
    noise = st.integers(0, 999).map(lambda n: np.random.default_rng(n).normal(size=n))
    return listed.filter(lambda x: set(x) != {None}) | noise


def summary_calls() -> st.SearchStrategy[Call]:
    return calls("base::summary", _samples())


def quantile_calls() -> st.SearchStrategy[Call]:
    shares = st.lists(st.floats(0, 1), min_size=1) | st.integers(2, 150).map(
        lambda n: np.linspace(0, 1, n)
    )
    options = {"na.rm": st.booleans(), "names": st.booleans(), "type": st.just(7)}
    return calls("stats::quantile", _samples(), probs=shares, **options)


@st.composite
def read_csv_calls(draw: st.DrawFn) -> Call:
    """Files of typed columns with ragged lines, odd quoting and any line end."""
    kinds = draw(st.lists(st.sampled_from(list(_FIELDS)), min_size=1, max_size=4))
    classes = st.tuples(*(st.sampled_from([None, k, "factor", "character"]) for k in kinds))
    options = {
        "header": st.booleans(),
        "sep": st.sampled_from([",", "\t", ";"]),
        "quote": st.sampled_from(['"', "\"'", ""]),
        "na.strings": st.lists(st.sampled_from(_MISSING), max_size=2),
        "colClasses": st.just("character")
        | classes.map(list)
        | st.just(pd.Series({"id": "factor", "V1": "character"})),
        "check.names": st.booleans(),
        "stringsAsFactors": st.booleans(),
    }
    given: dict[str, Any] = draw(st.fixed_dictionaries({}, optional=options))
    encoding, codec = draw(st.sampled_from(_ENCODINGS))
    sep, quote = given.get("sep", ","), given.get("quote", '"')
    fields = st.tuples(*(_FIELDS[kind] for kind in kinds))
    rows = draw(st.lists(fields | st.lists(_FIELDS["character"], max_size=5), max_size=9))
    header = ["id", *draw(st.lists(_names, min_size=len(kinds) - 1, max_size=len(kinds) - 1))]
    lines = [sep.join(draw(_written(field, quote)) for field in row) for row in [header, *rows]]
    if isinstance(given.get("colClasses"), list):  # more classes than columns are refused
        lines[0] = lines[0].replace("\r", " ").replace("\n", " ")
    end = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    text = end.join(lines) + draw(st.sampled_from([end, ""]))
    return Call("utils::read.csv", _file(text.encode(codec, "replace")), **given, **encoding)


def _written(field: str, quote: str) -> st.SearchStrategy[str]:
    """The field as it is, or quoted from any point on. No quote is left open."""
    if not quote:
        return st.just(field)
    mark = quote[-1]
    first = min((field.index(q) for q in quote if q in field), default=len(field))
    quoted = st.integers(0, first).map(
        lambda i: field[:i] + mark + field[i:].replace(mark, 2 * mark) + mark
    )
    return quoted if first < len(field) else st.just(field) | st.just(field) | quoted


def _file(content: bytes) -> str:
    path = Path(_folder().name) / hashlib.sha256(content).hexdigest()[:16]
    path.write_bytes(content)
    return str(path)


@cache
def _folder() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="parity-")
