"""R's ``upSample`` and ``downSample``."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from parity.port.base.factor import as_factor, as_vector
from parity.port.base.matrix import as_predictors
from parity.port.base.random import RandomState, RandomStream, get_stream
from parity.port.caret.methods.method import rows_at
from parity.port.caret.strata import rows_by_code
from parity.port.errors import InputError, UnsupportedError
from parity.port.flags import checks_flags

Sampler = Callable[[pd.Categorical, RandomStream], np.ndarray]


def _up(y: pd.Categorical, stream: RandomStream) -> np.ndarray:
    classes = rows_by_code(y.codes)
    most = max(map(len, classes), default=0)
    extras = [rows[stream.positions(len(rows), most - len(rows), True)] for rows in classes]
    return _joined([part for both in zip(classes, extras, strict=True) for part in both])


def _down(y: pd.Categorical, stream: RandomStream) -> np.ndarray:
    classes = rows_by_code(y.codes)
    # downSample counts a level without rows as the smallest class.
    least = min(map(len, classes)) if len(classes) == len(y.categories) else 0
    return _joined([rows[stream.positions(len(rows), least)] for rows in classes])


def _joined(parts: list[np.ndarray]) -> np.ndarray:
    return np.concatenate([np.empty(0, np.int64), *parts])


def require_samplable(x: Any) -> None:
    """upSample and downSample take a column of either name for the classes, and drop it."""
    columns = getattr(x, "columns", None)
    if columns is not None and (clash := {"y", ".outcome"}.intersection(columns)):
        raise UnsupportedError(
            f"Sampling is not supported with a column named {min(clash)!r}, which R mistakes for "
            "the classes. Rename it, in R too."
        )


SAMPLERS: dict[str, Sampler] = {"up": _up, "down": _down}  # each gives the positions it keeps


@checks_flags
def up_sample(
    x: Any, y: Any, list: bool = False, yname: str = "Class", *, random_state: RandomState = None
) -> Any:
    """R's ``upSample``: repeat rows at random until each class of `y` is as big as the largest.

    Gives the rows of `x`, class by class, as a table with the classes in a last column `yname`;
    or with `list`, ``{"x": rows, "y": classes}``. A sparse `x` or a dfm needs `list`.
    """
    return _sampled(_up, x, y, list, yname, random_state)


@checks_flags
def down_sample(
    x: Any, y: Any, list: bool = False, yname: str = "Class", *, random_state: RandomState = None
) -> Any:
    """R's ``downSample``: as many random rows of each class as the smallest has.

    The result is laid out as by `up_sample`.
    """
    return _sampled(_down, x, y, list, yname, random_state)


def _sampled(
    sampler: Sampler, x: Any, y: Any, as_list: bool, yname: str, random_state: RandomState
) -> Any:
    if not isinstance(as_vector(y, "y"), pd.Categorical):
        raise UnsupportedError("y must be a factor, or R returns it unsampled; use factor(y).")
    y, x = as_factor(y), _table_or_sparse(x)
    if x.shape[0] != len(y) or not len(y):
        raise InputError(f"x has {x.shape[0]} rows and y has {len(y)}; both need one or more.")
    if y.isna().any():
        raise UnsupportedError("y has missing values; leave those rows out.")
    if not (as_list or isinstance(x, pd.DataFrame)):
        raise UnsupportedError("A sparse x cannot hold the classes as a column; pass list=True.")
    require_samplable(x)
    rows = sampler(y, get_stream(random_state))
    if isinstance(x, pd.DataFrame):
        taken = x.take(rows).reset_index(drop=True)
    else:
        taken = x[rows] if sparse.issparse(x) else rows_at(x, rows)
    if as_list:
        return {"x": taken, "y": y[rows]}
    return pd.concat([taken, pd.Series(y[rows], name=yname)], axis=1)


def _table_or_sparse(x: Any) -> Any:
    """What is dense as R's ``as.data.frame`` has it, and what is sparse as a matrix."""
    if isinstance(x, pd.DataFrame):
        return x
    if sparse.issparse(x):
        return x.tocsr()
    if hasattr(x, "columns") or hasattr(x, "features"):
        return as_predictors(x)
    if np.ndim(x) < 2:
        return pd.DataFrame({"x": as_vector(x)})
    return pd.DataFrame(x, copy=False).rename(columns=lambda j: f"V{j + 1}")
