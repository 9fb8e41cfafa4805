"""The view of a randomForest fit."""

from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd

from parity.errors import UnsupportedError
from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.compare.view import View, has_class
from parity.port.base.formatting import as_text
from parity.port.random_forest import Forest, Predictions, RandomForestFit
from parity.port.random_forest.predictors import Factors

_UNPORTED = ("localImportance", "proximity", "inbag", "coefs")


def _table(matrix: RObject) -> pd.DataFrame | None:
    if matrix.is_null:
        return None
    cells = from_r.shaped(matrix)
    return pd.DataFrame(cells, *from_r.axis_names(matrix))


def _r_factors(forest: RObject) -> dict[int, pd.CategoricalDtype]:
    """A factor of several levels whose `ncat` is 1 is ordered."""
    if forest.is_null:
        return {}
    columns = enumerate(zip(forest["xlevels"].data, forest["ncat"].array, strict=True))
    return {
        column: pd.CategoricalDtype(list(levels.data), bool(ncat < len(levels)))
        for column, (levels, ncat) in columns
        if levels.type == "character"
    }


def _levels(factors: Factors) -> dict[str, list[str]]:
    """Those of the factors that are split by subsets. R does not always keep the others'."""
    return {
        str(column + 1): list(map(as_text, kind.categories))
        for column, kind in sorted(factors.items())
        if not kind.ordered and len(kind.categories) > 1
    }


def _r_trees(forest: RObject) -> dict[str, Any] | None:
    """R pads every tree to one length. Here they lie end to end, and count from 0."""
    if forest.is_null:
        return None
    sizes = forest["ndbigtree"].array.astype(np.int64)
    is_node = np.arange(from_r.shape(forest["nodestatus"])[0]) < sizes[:, None]

    def nodes(name: str) -> np.ndarray:
        return forest[name].array.reshape(is_node.shape)[is_node]

    if forest["treemap"].is_null:
        left, right, outcome = nodes("leftDaughter"), nodes("rightDaughter"), nodes("nodepred")
        cutoff = weights = np.empty(0)
    else:
        left, right = forest["treemap"].array.reshape(len(sizes), 2, -1).swapaxes(0, 1)[:, is_node]
        outcome = nodes("nodepred").astype(np.int64) - 1
        cutoff, weights = (forest[name].array.astype(np.float64) for name in ("cutoff", "pid"))
    return {
        "ndbigtree": sizes,
        "nodestatus": nodes("nodestatus").astype(np.int64),
        "bestvar": nodes("bestvar").astype(np.int64) - 1,
        "xbestsplit": nodes("xbestsplit"),
        "left daughter": left.astype(np.int64) - 1,
        "right daughter": right.astype(np.int64) - 1,
        "nodepred": outcome,
        "cutoff": cutoff,
        "pid": weights,
        "ncat": forest["ncat"].array.astype(np.int64),
        "xlevels": _levels(_r_factors(forest)),
    }


def _python_trees(fit: RandomForestFit) -> dict[str, Any] | None:
    if (forest := fit.forest) is None:
        return None
    is_leaf = forest.variable < 0
    return {
        "ndbigtree": np.diff(forest.starts),
        "nodestatus": np.where(is_leaf, -1, 1 if fit.classes else -3),
        "bestvar": forest.variable,
        "xbestsplit": forest.cut,
        "left daughter": np.where(is_leaf, -1, forest.target),
        "right daughter": np.where(is_leaf, -1, forest.target + 1),
        "nodepred": np.where(is_leaf, forest.target, -1) if fit.classes else forest.value,
        "cutoff": forest.cutoff,
        "pid": forest.class_weights,
        "ncat": forest.ncat.astype(np.int64),
        "xlevels": _levels(fit.factors),
    }


def _r_predictions(part: RObject) -> dict[str, Any]:
    tables = {name: _table(part[name]) for name in ("votes", "err.rate", "confusion")}
    errors = {name: part[name] for name in ("mse", "rsq")}
    vectors = {name: None if value.is_null else value.array for name, value in errors.items()}
    return {"predicted": from_r.vector(part["predicted"]), **tables, **vectors}


def _python_predictions(part: Predictions) -> dict[str, Any]:
    return {f.name.replace("_", "."): getattr(part, f.name) for f in fields(Predictions)}


def _r_fields(fit: RObject) -> dict[str, Any]:
    if fit["type"].scalar not in ("classification", "regression"):
        raise UnsupportedError(f"a forest of type {fit['type'].scalar!r} is not supported")
    if unported := [name for name in _UNPORTED if not fit[name].is_null]:
        raise UnsupportedError(f"a forest with {unported[0]} is not supported")
    if fit["err.rate"].is_null and fit["mse"].is_null:
        raise UnsupportedError("a forest made by combine() or grow() is not supported")
    classes, errors = fit["classes"], fit["importanceSD"]
    is_vector = classes.is_null and not errors.is_null
    return {
        "type": fit["type"].scalar,
        "classes": [] if classes.is_null else list(classes.data),
        "y": from_r.vector(fit["y"]),
        "ntree": int(fit["ntree"].scalar),
        "mtry": int(fit["mtry"].scalar),
        "forest": _r_trees(fit["forest"]),
        "oob.times": fit["oob.times"].array.astype(np.int64),
        **_r_predictions(fit),
        "importance": _table(fit["importance"]),
        "importanceSD": pd.Series(errors.array, errors.names) if is_vector else _table(errors),
        "test": None if fit["test"].is_null else _r_predictions(fit["test"]),
    }


def _python_fields(fit: RandomForestFit) -> dict[str, Any]:
    return {
        "type": fit.type,
        "classes": list(fit.classes),
        "y": fit.y,
        "ntree": fit.ntree,
        "mtry": fit.mtry,
        "forest": _python_trees(fit),
        "oob.times": fit.oob_times,
        **_python_predictions(fit),
        "importance": fit.importance,
        "importanceSD": fit.importance_sd,
        "test": fit.test and _python_predictions(fit.test),
    }


def _rebuild_forest(trees: dict[str, Any]) -> Forest:
    has_classes = len(trees["cutoff"]) > 0
    in_leaves = trees["nodepred"] if has_classes else 0
    return Forest(
        starts=np.concatenate([[0], np.cumsum(trees["ndbigtree"])]),
        variable=trees["bestvar"],
        cut=trees["xbestsplit"],
        target=np.where(trees["nodestatus"] == -1, in_leaves, trees["left daughter"]),
        cutoff=trees["cutoff"],
        class_weights=trees["pid"],
        ncat=trees["ncat"],
        value=np.empty(0) if has_classes else trees["nodepred"],
    )


def _keywords(by_r_name: dict[str, Any]) -> dict[str, Any]:
    return {name.replace(".", "_"): value for name, value in by_r_name.items()}


def _rebuild(fit: RObject) -> RandomForestFit:
    found = _keywords(_r_fields(fit))
    trees, errors, test = found.pop("forest"), found.pop("importanceSD"), found.pop("test")
    return RandomForestFit(
        **found,
        forest=trees and _rebuild_forest(trees),
        importance_sd=errors,
        test=test and Predictions(**_keywords(test)),
        factors=_r_factors(fit["forest"]),
    )


VIEWS = (
    View("forest", has_class("randomForest"), RandomForestFit, _rebuild, _r_fields, _python_fields),
)
