"""The view of what irlba() and svd() return: a plain list of d, u and v."""

from collections.abc import Iterator

import numpy as np

from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.compare.outcome import Finding
from parity.harness.compare.svd import judge_svd
from parity.harness.compare.view import View
from parity.port.irlba import Svd

# `iter` and `mprod` count the work of R's search. A list with anything more is not just an SVD.
_FIELDS = {"d", "u", "v", "iter", "mprod"}


def _is_svd(value: RObject) -> bool:
    if value.type != "list" or value.classes or not from_r.has_keys(value):
        return False
    d, sides = value["d"], [value[name] for name in "uv" if not value[name].is_null]
    return (
        set(value.names or ()) <= _FIELDS
        and d.type == "double"
        and len(d) > 0
        and not d.attrs
        and bool(sides)
        and all(side.type == "double" and from_r.is_matrix(side) for side in sides)
    )


def _vectors(value: RObject) -> np.ndarray:
    if value.is_null:
        return np.empty((0, 0))
    return from_r.shaped(value).copy(order="C")


def _rebuild(value: RObject) -> Svd:
    return Svd(value["d"].array.copy(), _vectors(value["u"]), _vectors(value["v"]))


def _judge(value: RObject, python: Svd) -> Iterator[Finding]:
    return judge_svd(_rebuild(value), python)


VIEWS = (View("svd", _is_svd, Svd, _rebuild, judge=_judge),)
