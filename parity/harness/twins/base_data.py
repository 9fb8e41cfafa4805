"""Twins of R's functions for factors, names, files and summaries."""

from typing import Any

from parity.errors import UnsupportedError
from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.twins.twin import Twin
from parity.port import base


def _vector(value: RObject) -> Any:
    """A vector that keeps its type, since R writes 100000L and 1e5 differently."""
    if value.type == "list" or len(from_r.shape(value)) > 1:
        raise UnsupportedError("Only a vector is supported here, not a list or matrix.")
    return from_r.vector(value)


def _column(value: RObject) -> Any:
    """A vector, or a matrix of one column, such as glmnet's predictions."""
    is_column = value.type != "list" and from_r.shape(value)[1:] == (1,)
    return from_r.vector(value) if is_column else _vector(value)


def _path(value: RObject) -> str:
    if value.type != "character" or "://" in value.scalar:
        raise UnsupportedError("file must be the path of a local file.")
    return value.scalar


def _column_classes(value: RObject) -> Any:
    classes = [None if kind is None or value.type != "character" else kind for kind in value.data]
    return classes if value.names is None else dict(zip(value.names, classes, strict=True))


_ZEROS = "the sign of a zero, if the numbers hold both 0 and -0"

TWINS = (
    Twin(
        "base::factor",
        base.factor,
        ("x", "levels", "labels", "ordered"),
        "base_data.factor_calls",
        convert={"x": _column, "levels": _vector, "labels": _vector},
        examples=100,
    ),
    Twin(
        "base::as.factor",
        base.as_factor,
        ("x",),
        "base_data.as_factor_calls",
        convert={"x": _column},
    ),
    Twin(
        "base::make.names",
        base.make_names,
        ("names", "unique", "allow_"),
        "base_data.make_names_calls",
        convert={"names": _vector},
    ),
    Twin(
        "base::make.unique",
        base.make_unique,
        ("names", "sep"),
        "base_data.make_unique_calls",
        convert={"names": _vector},
        examples=30,
    ),
    Twin(
        "base::summary",
        base.summary,
        ("object",),
        "base_data.summary_calls",
        equivalent=_ZEROS,
        on="numeric",
        convert={"object": _vector},
    ),
    Twin(
        "stats::quantile",
        base.quantile,
        ("x", "probs", "na.rm", "names", "type"),
        "base_data.quantile_calls",
        equivalent=_ZEROS,
        on="numeric",
        convert={"x": _vector},
    ),
    Twin(
        "utils::read.csv",
        base.read_csv,
        (
            *("file", "header", "sep", "quote", "na.strings", "colClasses", "check.names"),
            *("stringsAsFactors", "fileEncoding", "encoding"),
        ),
        "base_data.read_csv_calls",
        convert={"file": _path, "colClasses": _column_classes},
        examples=150,
    ),
)
