"""Base R: the random stream, factors, names, files and summaries."""

from parity.port.base.factor import as_factor, factor
from parity.port.base.names import make_names, make_unique
from parity.port.base.random import (
    RandomStream,
    get_stream,
    rnorm,
    runif,
    sample,
    sample_int,
    set_seed,
)
from parity.port.base.read_csv import read_csv
from parity.port.base.summary import quantile, summary

__all__ = [
    "RandomStream",
    "as_factor",
    "factor",
    "get_stream",
    "make_names",
    "make_unique",
    "quantile",
    "read_csv",
    "rnorm",
    "runif",
    "sample",
    "sample_int",
    "set_seed",
    "summary",
]
