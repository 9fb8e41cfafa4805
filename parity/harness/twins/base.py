"""Twins of R's random functions."""

from typing import Any

from parity.harness.bridge.robject import RObject
from parity.harness.compare.view import Positions
from parity.harness.twins.twin import Arguments, Twin
from parity.port import base


def _sampled(result: RObject, arguments: Arguments) -> Any:
    x = arguments["x"]
    is_count = len(x) == 1 and x.type in ("double", "integer") and not x.attrs and x.scalar >= 1
    return Positions(result) if is_count else result


TWINS = (
    Twin(
        "base::set.seed",
        base.set_seed,
        ("seed", "kind", "normal.kind", "sample.kind"),
        "base.set_seed_calls",
    ),
    Twin("stats::runif", base.runif, ("n", "min", "max"), "base.runif_calls"),
    Twin("stats::rnorm", base.rnorm, ("n", "mean", "sd"), "base.rnorm_calls"),
    Twin(
        "base::sample", base.sample, ("x", "size", "replace"), "base.sample_calls", result=_sampled
    ),
    Twin(
        "base::sample.int",
        base.sample_int,
        ("n", "size", "replace"),
        "base.sample_int_calls",
        result=lambda result, _: Positions(result),
    ),
)
