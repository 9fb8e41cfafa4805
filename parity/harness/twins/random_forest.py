"""The twins of randomForest."""

from typing import Any

import numpy as np
import pandas as pd

from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.twins.formula import variables, with_formula
from parity.harness.twins.twin import Arguments, Twin, argument
from parity.port.base.matrix import as_matrix
from parity.port.random_forest import RandomForestFit, get_tree, importance, random_forest

_OPTIONS = (
    *("xtest", "ytest", "ntree", "mtry", "replace", "classwt", "cutoff", "strata", "sampsize"),
    *("nodesize", "maxnodes", "importance", "norm.votes", "keep.forest"),
)


def _newdata(value: RObject) -> Any:
    """R takes a matrix to hold the codes of any factors, even if its columns have names."""
    if "data.frame" in value.classes:
        return variables(value)
    return as_matrix(argument(value)) if from_r.is_matrix(value) else _several(value)


def _several(value: RObject) -> Any:
    """A vector stays one, even if it has only one element."""
    converted = argument(value)
    return np.array([converted]) if np.isscalar(converted) else converted


def _tree(result: RObject, given: Arguments) -> pd.DataFrame:
    """With nodes, variables and classes counted from 0."""
    table = pd.DataFrame(from_r.from_r(result)).reset_index(drop=True)
    has_classes = given["rfobj"]["type"].scalar == "classification"
    for name in ("left daughter", "right daughter", "split var", *["prediction"] * has_classes):
        if pd.api.types.is_numeric_dtype(table[name]):
            table[name] -= 1
    return table


TWINS = (
    Twin(
        "randomForest::randomForest",
        random_forest,
        ("x", "y", *_OPTIONS),
        "random_forest.forest_calls",
        convert={"ytest": _several},
        examples=200,
    ),
    Twin(
        "randomForest::randomForest",
        random_forest,
        ("formula", "data", *_OPTIONS),
        "random_forest.formula_calls",
        on="formula",
        convert={"ytest": _several},
        prepare=with_formula,
        examples=40,
    ),
    Twin(
        "stats::predict",
        RandomForestFit.predict,
        ("object", "newdata", "type", "norm.votes", "cutoff"),
        "random_forest.predict_calls",
        on="randomForest",
        rename={"object": "self", "newdata": "x"},
        convert={"newdata": _newdata},
    ),
    Twin(
        "randomForest::importance",
        importance,
        ("x", "type", "class", "scale"),
        "random_forest.importance_calls",
        on="randomForest",
        rename={"class": "class_"},
        examples=30,
    ),
    Twin(
        "randomForest::getTree",
        get_tree,
        ("rfobj", "k", "labelVar"),
        "random_forest.tree_calls",
        convert={"k": lambda k: argument(k) - 1},
        result=_tree,
        examples=20,
    ),
)
