"""The twins of randomForest."""

from typing import Any

import pandas as pd

from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.twins.formula import predictors, with_formula
from parity.harness.twins.twin import Arguments, Twin, argument
from parity.port.random_forest import RandomForestFit, get_tree, importance, random_forest

_OPTIONS = (
    *("ntree", "mtry", "replace", "classwt", "cutoff", "strata", "sampsize", "nodesize"),
    *("maxnodes", "importance", "norm.votes", "keep.forest"),
)


def _newdata(value: RObject) -> Any:
    return predictors(value) if "data.frame" in value.classes else argument(value)


def _tree(result: RObject, _: Arguments) -> pd.DataFrame:
    """With nodes, variables and classes counted from 0."""
    table = pd.DataFrame(from_r.from_r(result)).reset_index(drop=True)
    for name in ("left daughter", "right daughter", "split var", "prediction"):
        if pd.api.types.is_numeric_dtype(table[name]):
            table[name] -= 1
    return table


TWINS = (
    Twin(
        "randomForest::randomForest",
        random_forest,
        ("x", "y", *_OPTIONS),
        "random_forest.forest_calls",
        examples=150,
    ),
    Twin(
        "randomForest::randomForest",
        random_forest,
        ("formula", "data", *_OPTIONS),
        "random_forest.formula_calls",
        on="formula",
        prepare=with_formula,
        examples=25,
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
