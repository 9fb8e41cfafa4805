"""The view of a randomForest fit."""

from typing import Any

import numpy as np
import pandas as pd

from parity.errors import UnsupportedError
from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.compare.view import View, has_class
from parity.port.random_forest import Forest, RandomForestFit

_UNPORTED = ("localImportance", "proximity", "test", "inbag")


def _table(matrix: RObject) -> pd.DataFrame | None:
    if matrix.is_null:
        return None
    cells = from_r.shaped(matrix)
    return pd.DataFrame(cells, *from_r.axis_names(matrix))


def _r_trees(forest: RObject) -> dict[str, np.ndarray] | None:
    """R pads every tree to one length. Here they lie end to end, and count from 0."""
    if forest.is_null:
        return None
    if any(levels.type == "character" for levels in forest["xlevels"].data):
        raise UnsupportedError("a forest with factor predictors is not supported")
    sizes = forest["ndbigtree"].array.astype(np.int64)
    is_node = np.arange(from_r.shape(forest["nodestatus"])[0]) < sizes[:, None]
    children = forest["treemap"].array.reshape(len(sizes), 2, -1).astype(np.int64)

    def nodes(name: str) -> np.ndarray:
        return forest[name].array.reshape(is_node.shape)[is_node]

    return {
        "ndbigtree": sizes,
        "nodestatus": nodes("nodestatus").astype(np.int64),
        "bestvar": nodes("bestvar").astype(np.int64) - 1,
        "xbestsplit": nodes("xbestsplit"),
        "left daughter": children[:, 0][is_node] - 1,
        "right daughter": children[:, 1][is_node] - 1,
        "nodepred": nodes("nodepred").astype(np.int64) - 1,
        "cutoff": forest["cutoff"].array.astype(np.float64),
        "pid": forest["pid"].array.astype(np.float64),
    }


def _python_trees(forest: Forest | None) -> dict[str, np.ndarray] | None:
    if forest is None:
        return None
    is_leaf = forest.variable < 0
    return {
        "ndbigtree": np.diff(forest.starts),
        "nodestatus": np.where(is_leaf, -1, 1),
        "bestvar": forest.variable,
        "xbestsplit": forest.cut,
        "left daughter": np.where(is_leaf, -1, forest.target),
        "right daughter": np.where(is_leaf, -1, forest.target + 1),
        "nodepred": np.where(is_leaf, forest.target, -1),
        "cutoff": forest.cutoff,
        "pid": forest.class_weights,
    }


def _r_fields(fit: RObject) -> dict[str, Any]:
    if fit["type"].scalar != "classification":
        raise UnsupportedError(f"a forest of type {fit['type'].scalar!r} is not supported")
    if unported := [name for name in _UNPORTED if not fit[name].is_null]:
        raise UnsupportedError(f"a forest with {unported[0]} is not supported")
    if fit["err.rate"].is_null:
        raise UnsupportedError("a forest made by combine() or grow() is not supported")
    return {
        "type": fit["type"].scalar,
        "classes": list(fit["classes"].data),
        "y": from_r.vector(fit["y"]),
        "ntree": int(fit["ntree"].scalar),
        "mtry": int(fit["mtry"].scalar),
        "forest": _r_trees(fit["forest"]),
        "oob.times": fit["oob.times"].array.astype(np.int64),
        "votes": _table(fit["votes"]),
        "predicted": from_r.vector(fit["predicted"]),
        "err.rate": _table(fit["err.rate"]),
        "confusion": _table(fit["confusion"]),
        "importance": _table(fit["importance"]),
        "importanceSD": _table(fit["importanceSD"]),
    }


def _python_fields(fit: RandomForestFit) -> dict[str, Any]:
    return {
        "type": fit.type,
        "classes": list(fit.classes),
        "y": fit.y,
        "ntree": fit.ntree,
        "mtry": fit.mtry,
        "forest": _python_trees(fit.forest),
        "oob.times": fit.oob_times,
        "votes": fit.votes,
        "predicted": fit.predicted,
        "err.rate": fit.err_rate,
        "confusion": fit.confusion,
        "importance": fit.importance,
        "importanceSD": fit.importance_sd,
    }


def _rebuild_forest(trees: dict[str, np.ndarray]) -> Forest:
    is_leaf = trees["nodestatus"] < 0
    return Forest(
        starts=np.concatenate([[0], np.cumsum(trees["ndbigtree"])]),
        variable=trees["bestvar"].astype(np.int32),
        cut=trees["xbestsplit"],
        target=np.where(is_leaf, trees["nodepred"], trees["left daughter"]).astype(np.int32),
        cutoff=trees["cutoff"],
        class_weights=trees["pid"],
    )


def _rebuild(fit: RObject) -> RandomForestFit:
    fields = {name.replace(".", "_"): value for name, value in _r_fields(fit).items()}
    trees, errors = fields.pop("forest"), fields.pop("importanceSD")
    forest = None if trees is None else _rebuild_forest(trees)
    return RandomForestFit(**fields, forest=forest, importance_sd=errors)


VIEWS = (
    View("forest", has_class("randomForest"), RandomForestFit, _rebuild, _r_fields, _python_fields),
)
