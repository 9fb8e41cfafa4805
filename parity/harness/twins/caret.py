"""The twins of caret."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from parity.errors import InputError, UnsupportedError
from parity.harness.bridge.robject import RObject
from parity.harness.compare.view import Positions
from parity.harness.compare.views.caret import seed_groups
from parity.harness.twins.formula import predictors, with_formula
from parity.harness.twins.twin import Arguments, Twin, positions
from parity.port import caret
from parity.port.base import make_names
from parity.port.base.matrix import NamedMatrix
from parity.port.caret.methods import METHODS

_TUNING = ("method", "metric", "maximize", "trControl", "tuneGrid", "tuneLength")
_MODEL_OPTIONS = tuple(name for method in METHODS.values() for name in method.supported_options)


def _positions(result: RObject, _: Arguments) -> Positions:
    return Positions(result)


def _is_incomplete(x: NamedMatrix) -> bool:
    return bool(np.isnan(x.values.data if sparse.issparse(x.values) else x.values).any())


def _from_formula(arguments: Arguments) -> Arguments:
    given = with_formula(arguments, "form")
    names = given["x"].columns
    # R's model matrix puts such a name in backticks, or takes it for the intercept and drops it.
    for name, valid in zip(names, make_names(names), strict=True):
        if name != valid or "Intercept" in name:
            raise UnsupportedError(f"A predictor named {name!r} is not supported in a formula.")
    if _is_incomplete(given["x"]):
        raise InputError("With a formula, train refuses missing values.")
    return given


def _with_newdata(arguments: Arguments) -> Arguments:
    fit, newdata = arguments["object"], arguments.get("newdata")
    if newdata is None or "data.frame" not in newdata.classes:
        return arguments
    names = fit["finalModel"]["xNames"].data
    if absent := set(names) - set(newdata.names or ()):
        raise InputError(f"newdata has no column {min(absent)!r}.")
    x = predictors(newdata, names)
    if "train.formula" in fit.classes and _is_incomplete(x):
        raise UnsupportedError("newdata has missing values, whose rows R drops after a formula.")
    return arguments | {"newdata": x}


def _importance(on: str, arguments: tuple[str, ...], strategy: str) -> Twin:
    return Twin("caret::varImp", caret.var_imp, arguments, strategy, on=on, examples=8)


_TRAIN = Twin(
    "caret::train",
    caret.train,
    ("x", "y", *_TUNING, *_MODEL_OPTIONS),
    "caret.train_calls",
    examples=25,
)

TWINS = (
    Twin(
        "caret::createDataPartition",
        caret.create_data_partition,
        ("y", "times", "p", "list", "groups"),
        "caret.create_data_partition_calls",
        result=_positions,
    ),
    Twin(
        "caret::createFolds",
        caret.create_folds,
        ("y", "k", "list", "returnTrain"),
        "caret.create_folds_calls",
        result=_positions,
    ),
    Twin(
        "caret::createMultiFolds",
        caret.create_multi_folds,
        ("y", "k", "times"),
        "caret.create_multi_folds_calls",
        result=_positions,
    ),
    Twin(
        "caret::createResample",
        caret.create_resample,
        ("y", "times", "list"),
        "caret.create_resample_calls",
        result=_positions,
        examples=25,
    ),
    Twin(
        "caret::trainControl",
        caret.train_control,
        ("method", "number", "repeats", "index", "indexOut", "seeds"),
        "caret.train_control_calls",
        convert={"index": positions, "indexOut": positions, "seeds": seed_groups},
        examples=25,
    ),
    _TRAIN,
    replace(
        _TRAIN,
        arguments=("form", "data", *_TRAIN.arguments[2:]),
        strategy="caret.train_formula_calls",
        on="formula",
        prepare=_from_formula,
        examples=8,
    ),
    Twin(
        "stats::predict",
        caret.TrainFit.predict,
        ("object", "newdata", "type"),
        "caret.predict_calls",
        on="train",
        rename={"object": "self"},
        prepare=_with_newdata,
        examples=8,
    ),
    Twin(
        "caret::confusionMatrix",
        caret.confusion_matrix,
        ("data", "reference", "positive", "mode"),
        "caret.confusion_matrix_calls",
        on="factor",
        equivalent="the interval and p-values",
    ),
    _importance("train", ("object", "scale"), "caret.var_imp_calls"),
    _importance("rpart", ("object",), "caret.tree_importance_calls"),
    _importance("randomForest", ("object",), "caret.forest_importance_calls"),
)
