"""R's ``rpart.control``: when a tree stops growing, and what it keeps at each split."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from numbers import Real
from typing import Any

import numpy as np

from parity.port.errors import InputError, UnsupportedError

MAX_DEPTH = 30


@dataclass(frozen=True)
class RpartControl:
    """What `rpart_control` returns."""

    minsplit: float
    minbucket: float
    cp: float
    maxcompete: float
    maxsurrogate: float
    usesurrogate: float
    surrogatestyle: float
    maxdepth: float
    xval: int | tuple[int, ...]


def rpart_control(
    minsplit: float | None = None,
    minbucket: float | None = None,
    cp: float = 0.01,
    maxcompete: float = 4,
    maxsurrogate: float = 5,
    usesurrogate: float = 2,
    xval: int | Sequence[int] | np.ndarray = 10,
    surrogatestyle: float = 0,
    maxdepth: float = MAX_DEPTH,
) -> RpartControl:
    """R's ``rpart.control``.

    `minsplit` is 20, or three times `minbucket` if only that is given; `minbucket` is a third
    of `minsplit`. `xval` is a number of groups, or each row's group, labelled 1, 2, ...
    """
    _require_numbers(
        minsplit=0 if minsplit is None else minsplit,
        minbucket=0 if minbucket is None else minbucket,
        cp=cp,
        maxcompete=maxcompete,
        maxsurrogate=maxsurrogate,
        usesurrogate=usesurrogate,
        surrogatestyle=surrogatestyle,
        maxdepth=maxdepth,
    )
    if not 1 <= maxdepth <= MAX_DEPTH:
        raise InputError(f"maxdepth must be from 1 to {MAX_DEPTH}, not {maxdepth}.")
    if minsplit is None:
        minsplit = 20 if minbucket is None else 3 * minbucket
    return RpartControl(
        minsplit=minsplit,
        minbucket=round(minsplit / 3) if minbucket is None else minbucket,
        cp=cp,
        maxcompete=_within("maxcompete", maxcompete, np.inf, otherwise=0),
        maxsurrogate=maxsurrogate,
        usesurrogate=_within("usesurrogate", usesurrogate, 2, otherwise=2),
        surrogatestyle=_within("surrogatestyle", surrogatestyle, 1, otherwise=0),
        maxdepth=maxdepth,
        xval=_xval(xval),
    )


def resolve_control(
    control: RpartControl | Mapping[str, Any] | None, keywords: Mapping[str, Any]
) -> RpartControl:
    """The control that ``rpart`` works with. A keyword that is None was not given."""
    given = {name: value for name, value in keywords.items() if value is not None}
    listed = control if isinstance(control, Mapping) else {}
    known = [field.name for field in fields(RpartControl)]
    if unknown := [name for name in (*given, *listed) if name not in known]:
        raise InputError(f"rpart has no control {unknown[0]!r}; use {', '.join(known)}.")
    if control is None:
        return rpart_control(**given)
    if not isinstance(control, RpartControl | Mapping):
        raise InputError("control must come from rpart_control(), or be a dict of its arguments.")
    if given:
        warnings.warn(f"As in R, control overrides {', '.join(given)}.", stacklevel=3)
    return control if isinstance(control, RpartControl) else rpart_control(**control)


def _require_numbers(**values: Any) -> None:
    for name, value in values.items():
        if not isinstance(value, Real) or not abs(float(value)) < 2**31:
            raise InputError(f"{name} must be one finite number, not {value!r}.")


def _within(name: str, value: Any, highest: float, otherwise: int) -> Any:
    if 0 <= value <= highest:
        return value
    warnings.warn(f"{name}={value} is out of range; as in R, {otherwise} is used.", stacklevel=3)
    return otherwise


def _xval(xval: Any) -> int | tuple[int, ...]:
    values = np.ravel(xval)
    if values.dtype.kind not in "iuf" or not values.size or np.any(values % 1 != 0):
        raise UnsupportedError("xval must be a whole number of groups, or each row's group.")
    if values.size == 1:
        return _within("xval", int(values[0]), np.inf, otherwise=0)
    groups = np.unique(values)
    if groups[0] != 1 or groups[-1] != len(groups):
        raise UnsupportedError("xval must label its groups 1, 2, ... with no gaps.")
    return tuple(map(int, values))
