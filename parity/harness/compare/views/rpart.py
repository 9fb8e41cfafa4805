"""The view of an rpart fit."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from parity.errors import UnsupportedError
from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.compare.view import Positions, View, has_class
from parity.port.rpart import RpartControl, RpartFit, RpartParms
from parity.port.rpart.frames import yval2, yval2_names

_FRAME_COLUMNS = ("var", "n", "wt", "dev", "yval", "complexity", "ncompete", "nsurrogate")
_SPLIT_COLUMNS = ["count", "ncat", "improve", "index", "adj"]


def zero_based_yval2(matrix: RObject) -> np.ndarray:
    """R's `yval2`, whose first column holds a class, with that class counted from 0."""
    cells = _cells(matrix)
    cells[:, 0] -= 1
    return cells


def _cells(matrix: RObject) -> np.ndarray:
    return from_r.shaped(matrix).astype(np.float64)


def _table(matrix: RObject) -> pd.DataFrame:
    return pd.DataFrame(_cells(matrix), columns=from_r.axis_names(matrix)[1])


def _node_numbers(frame: RObject) -> np.ndarray:
    names = frame.attr("row.names")
    if names.type == "integer" and names.data[0] < 0:  # R's short form for 1, 2, ...
        return np.arange(1, from_r.row_count(frame) + 1)
    return np.array(names.data, dtype=np.float64).astype(np.int64)


def _splits(fit: RObject) -> pd.DataFrame:
    """A tree that never split has no `splits`, and one pruned to its root has an empty one."""
    splits = fit["splits"]
    if not len(splits):
        return pd.DataFrame(np.empty((0, 5)), pd.Index([], dtype=str), _SPLIT_COLUMNS)
    return _table(splits).set_axis(from_r.axis_names(splits)[0])


def _importance(fit: RObject) -> pd.Series:
    importance = fit["variable.importance"]
    return pd.Series(importance.array, pd.Index(importance.names or [], dtype=str), np.float64)


def _parms(fit: RObject) -> dict[str, Any]:
    parms = fit["parms"]
    return {
        "prior": parms["prior"].array.astype(np.float64),
        "loss": _cells(parms["loss"]),
        "split": ("gini", "information")[int(parms["split"].scalar) - 1],
    }


def _control(fit: RObject) -> dict[str, Any]:
    return {
        name: value.scalar if len(value) == 1 else tuple(value.array.tolist())
        for name, value in fit["control"].items()
    }


def _r_fields(fit: RObject) -> dict[str, Any]:
    if fit["method"].scalar != "class":
        raise UnsupportedError(f"rpart's method {fit['method'].scalar!r} is not supported")
    if not fit["csplit"].is_null:
        raise UnsupportedError("a tree with factor predictors is not supported")
    frame = fit["frame"]
    columns = {name: from_r.vector(frame[name]) for name in _FRAME_COLUMNS}
    return {
        "nodes": _node_numbers(frame),
        "frame": columns | {"yval": columns["yval"].astype(np.int64) - 1},
        "yval2": zero_based_yval2(frame["yval2"]),
        "splits": _splits(fit),
        "cptable": _table(fit["cptable"]),
        "where": Positions(fit["where"].array),
        "variable.importance": _importance(fit),
        "method": fit["method"].scalar,
        "parms": _parms(fit),
        "control": _control(fit),
        "y": Positions(fit["y"].array),
        "na.action": Positions(fit["na.action"].array),
        "ylevels": list(fit.attr("ylevels").data),
        "variables": [name.strip("`") for name in fit["ordered"].names or ()],
    }


def _python_fields(fit: RpartFit) -> dict[str, Any]:
    return {
        "nodes": fit.frame.index.to_numpy(),
        "frame": {name: fit.frame[name].to_numpy() for name in _FRAME_COLUMNS},
        "yval2": yval2(fit.frame),
        "splits": fit.splits,
        "cptable": fit.cptable,
        "where": fit.where,
        "variable.importance": fit.variable_importance,
        "method": fit.method,
        "parms": asdict(fit.parms),
        "control": asdict(fit.control),
        "y": fit.y,
        "na.action": fit.omitted,
        "ylevels": list(fit.levels),
        "variables": list(fit.columns),
    }


def _rebuild(fit: RObject) -> RpartFit:
    fields = _r_fields(fit)
    matrix = fields["yval2"]
    columns = fields["frame"] | dict(zip(yval2_names(matrix.shape[1]), matrix.T, strict=True))
    return RpartFit(
        frame=pd.DataFrame(columns, index=fields["nodes"]),
        where=fields["where"].value.astype(np.int64) - 1,
        splits=fields["splits"],
        cptable=fields["cptable"],
        variable_importance=fields["variable.importance"],
        method=fields["method"],
        parms=RpartParms(**fields["parms"]),
        control=RpartControl(**fields["control"]),
        y=fields["y"].value.astype(np.int64) - 1,
        omitted=fields["na.action"].value.astype(np.int64) - 1,
        levels=fields["ylevels"],
        columns=fields["variables"],
    )


VIEWS = (View("tree", has_class("rpart"), RpartFit, _rebuild, _r_fields, _python_fields),)
