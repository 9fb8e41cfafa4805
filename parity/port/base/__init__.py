"""Base R: the random stream, factors, names, files and summaries."""

from parity.port.base.factor import as_factor, factor
from parity.port.base.random import (
    RandomStream,
    get_stream,
    rnorm,
    runif,
    sample,
    sample_int,
    set_seed,
)

__all__ = [
    "RandomStream",
    "as_factor",
    "factor",
    "get_stream",
    "rnorm",
    "runif",
    "sample",
    "sample_int",
    "set_seed",
]
