"""The view of an rpart fit."""

from dataclasses import asdict
from itertools import compress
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
    table = _table(splits).set_axis(from_r.axis_names(splits)[0])
    table.loc[table["ncat"] > 1, "index"] -= 1  # a row of `csplit`
    return table


def _csplit(fit: RObject) -> np.ndarray:
    return np.empty((0, 0), np.int8) if fit["csplit"].is_null else from_r.shaped(fit["csplit"])


def _importance(fit: RObject) -> pd.Series:
    importance = fit["variable.importance"]
    return pd.Series(importance.array, pd.Index(importance.names or [], dtype=str), np.float64)


def _parms(fit: RObject) -> dict[str, Any] | None:
    parms = fit["parms"]
    if parms.is_null:
        return None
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


def _responses(y: RObject) -> np.ndarray:
    """A regression keeps its `y` as it was given, which may be logicals or a factor."""
    if y.type == "character":
        raise UnsupportedError("a regression tree on text is not supported")
    return y.array.astype(np.float64)


def _r_fields(fit: RObject) -> dict[str, Any]:
    method = fit["method"].scalar
    if method not in ("class", "anova"):
        raise UnsupportedError(f"rpart's method {method!r} is not supported")
    frame, classifies, ordered = fit["frame"], method == "class", fit["ordered"]
    columns = {name: from_r.vector(frame[name]) for name in _FRAME_COLUMNS}
    if classifies:
        columns["yval"] = columns["yval"].astype(np.int64) - 1
    variables = [name.strip("`") for name in ordered.names or ()]
    xlevels = dict(fit.attr("xlevels").items()) if len(fit.attr("xlevels")) else {}
    return {
        "nodes": _node_numbers(frame),
        "frame": columns,
        "yval2": zero_based_yval2(frame["yval2"]) if classifies else None,
        "splits": _splits(fit),
        "csplit": _csplit(fit),
        "cptable": _table(fit["cptable"]),
        "where": Positions(fit["where"].array),
        "variable.importance": _importance(fit),
        "method": method,
        "parms": _parms(fit),
        "control": _control(fit),
        "y": Positions(fit["y"].array) if classifies else _responses(fit["y"]),
        "na.action": Positions(fit["na.action"].array),
        "ylevels": list(fit.attr("ylevels").data) if classifies else [],
        "variables": variables,
        "xlevels": {name: list(xlevels[name].data) for name in variables if name in xlevels},
        "ordered": list(compress(variables, ordered.array)),
    }


def _python_fields(fit: RpartFit) -> dict[str, Any]:
    return {
        "nodes": fit.frame.index.to_numpy(),
        "frame": {name: fit.frame[name].to_numpy() for name in _FRAME_COLUMNS},
        "yval2": fit.parms and yval2(fit.frame),
        "splits": fit.splits,
        "csplit": fit.csplit,
        "cptable": fit.cptable,
        "where": fit.where,
        "variable.importance": fit.variable_importance,
        "method": fit.method,
        "parms": fit.parms and asdict(fit.parms),
        "control": asdict(fit.control),
        "y": fit.y,
        "na.action": fit.omitted,
        "ylevels": list(fit.levels),
        "variables": list(fit.columns),
        "xlevels": {name: list(levels) for name, levels in fit.xlevels.items()},
        "ordered": list(fit.ordered),
    }


def _rebuild(fit: RObject) -> RpartFit:
    fields = _r_fields(fit)
    columns, matrix, y = fields["frame"], fields["yval2"], fields["y"]
    if matrix is not None:
        columns |= zip(yval2_names(matrix.shape[1]), matrix.T, strict=True)
        y = y.value.astype(np.int64) - 1
    return RpartFit(
        frame=pd.DataFrame(columns, index=fields["nodes"]),
        where=fields["where"].value.astype(np.int64) - 1,
        splits=fields["splits"],
        cptable=fields["cptable"],
        variable_importance=fields["variable.importance"],
        method=fields["method"],
        parms=fields["parms"] and RpartParms(**fields["parms"]),
        control=RpartControl(**fields["control"]),
        y=y,
        omitted=fields["na.action"].value.astype(np.int64) - 1,
        levels=fields["ylevels"],
        columns=fields["variables"],
        csplit=fields["csplit"].astype(np.int8),
        xlevels=fields["xlevels"],
        ordered=fields["ordered"],
    )


VIEWS = (View("tree", has_class("rpart"), RpartFit, _rebuild, _r_fields, _python_fields),)
