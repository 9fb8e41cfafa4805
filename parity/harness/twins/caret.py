"""The twins of caret."""

from dataclasses import replace
from typing import Any

from parity.errors import InputError
from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.compare import views
from parity.harness.compare.view import Positions, Within
from parity.harness.compare.views.caret import (
    PROBABILITY_RULES,
    design_of_fit,
    seed_groups,
    selection_function,
    summary_function,
)
from parity.harness.compare.views.caret_scores import named_table
from parity.harness.twins.formula import variables, with_formula
from parity.harness.twins.stats import family
from parity.harness.twins.storage import as_stored, densely
from parity.harness.twins.twin import Arguments, Twin, positions
from parity.port import caret
from parity.port.caret.methods import METHODS

_TUNING = ("method", "preProcess", "metric", "maximize", "trControl", "tuneGrid", "tuneLength")
_MODEL_OPTIONS = dict.fromkeys(
    name.replace("_", ".") for method in METHODS.values() for name in method.supported_options
)
_INEXACT = " and ".join(PROBABILITY_RULES)


def _positions(result: RObject, _: Arguments) -> Positions:
    return Positions(result)


def _training_data(arguments: Arguments) -> Arguments:
    """Two methods treat dense and sparse x apart, and a dense one may have crossed as sparse."""
    given = with_formula(arguments, "form")
    x, method = given.get("x"), given.get("method")
    if x is None or method is None or list(method.data) not in (["glmnet"], ["svmLinear2"]):
        return given
    return given | {"x": as_stored(x) if isinstance(x, RObject) else densely(x)}


def _with_newdata(arguments: Arguments) -> Arguments:
    fit, newdata = arguments["object"], arguments.get("newdata")
    if newdata is None or "data.frame" not in newdata.classes:
        return arguments
    design = design_of_fit(fit)
    names = list(design.variables if design else fit["finalModel"]["xNames"].data)
    if absent := set(names) - set(newdata.names or ()):
        raise InputError(f"newdata has no column {min(absent)!r}.")
    return arguments | {"newdata": variables(newdata, names)}


def _predictions(result: RObject, arguments: Arguments) -> Any:
    rule = PROBABILITY_RULES.get(arguments["object"]["method"].scalar)
    return Within(rule, result) if rule and "data.frame" in result.classes else result


def _counts(table: RObject) -> Any:
    return named_table(table) if "dimnames" in table.attrs else from_r.from_r(table)


def _fits(fits: RObject) -> Any:
    rebuilt = [views.rebuild(fit) for fit in fits.data]
    return dict(zip(fits.names or (), rebuilt, strict=True)) if from_r.has_keys(fits) else rebuilt


def _importance(on: str, arguments: tuple[str, ...], strategy: str) -> Twin:
    return Twin("caret::varImp", caret.var_imp, arguments, strategy, on=on, examples=8)


def _sampling(name: str, python: Any, strategy: str) -> Twin:
    return Twin(name, python, ("x", "y", "list", "yname"), strategy, examples=20)


_TRAIN = Twin(
    "caret::train",
    caret.train,
    ("x", "y", *_TUNING, *_MODEL_OPTIONS),
    "caret_train.train_calls",
    convert={"family": family},
    prepare=_training_data,
    equivalent=_INEXACT and f"the final model and probabilities of {_INEXACT}",
    examples=40,
)
_CONFUSION = Twin(
    "caret::confusionMatrix",
    caret.confusion_matrix,
    ("data", "reference", "positive", "dnn", "prevalence", "mode"),
    "caret.confusion_matrix_calls",
    on="factor",
    equivalent="the interval and p-values",
)
_CONFUSION_OF_TABLE = replace(
    _CONFUSION,
    arguments=("data", "positive", "prevalence", "mode"),
    strategy="caret.confusion_table_calls",
    on="table",
    convert={"data": _counts},
    examples=20,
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
        (
            *("method", "number", "repeats", "p", "search", "verboseIter", "returnData"),
            *("returnResamp", "savePredictions", "classProbs", "summaryFunction"),
            *("selectionFunction", "sampling", "index", "indexOut", "seeds", "allowParallel"),
        ),
        "caret_train.train_control_calls",
        convert={
            "index": positions,
            "indexOut": positions,
            "seeds": seed_groups,
            "summaryFunction": summary_function,
            "selectionFunction": selection_function,
        },
        examples=25,
    ),
    _TRAIN,
    replace(
        _TRAIN,
        arguments=("form", "data", *_TRAIN.arguments[2:]),
        strategy="caret_train.train_formula_calls",
        on="formula",
        fixed={"formula": True},
        examples=10,
    ),
    Twin(
        "stats::predict",
        caret.TrainFit.predict,
        ("object", "newdata", "type"),
        "caret_train.predict_calls",
        on="train",
        rename={"object": "self"},
        prepare=_with_newdata,
        result=_predictions,
        equivalent=_INEXACT and f"the probabilities of {_INEXACT}",
        examples=10,
    ),
    Twin(
        "caret::getTrainPerf",
        caret.get_train_perf,
        ("x",),
        "caret_train.get_train_perf_calls",
        examples=4,
    ),
    Twin(
        "caret::resamples",
        caret.resamples,
        ("x", "modelNames"),
        "caret_train.resamples_calls",
        convert={"x": _fits},
        examples=4,
    ),
    Twin(
        "base::summary",
        caret.Resamples.summary,
        ("object", "metric"),
        "caret_train.resamples_summary_calls",
        on="resamples",
        rename={"object": "self"},
        examples=4,
    ),
    Twin(
        "caret::preProcess",
        caret.pre_process,
        ("x", "method"),
        "caret.pre_process_calls",
        examples=25,
    ),
    Twin(
        "stats::predict",
        caret.PreProcess.predict,
        ("object", "newdata"),
        "caret.pre_process_predict_calls",
        on="preProcess",
        rename={"object": "self"},
        examples=20,
    ),
    _sampling("caret::upSample", caret.up_sample, "caret.up_sample_calls"),
    _sampling("caret::downSample", caret.down_sample, "caret.down_sample_calls"),
    _CONFUSION,
    _CONFUSION_OF_TABLE,
    replace(_CONFUSION_OF_TABLE, strategy="caret.confusion_counts_calls", on="matrix", examples=10),
    Twin("caret::postResample", caret.post_resample, ("pred", "obs"), "caret.post_resample_calls"),
    Twin(
        "caret::defaultSummary",
        caret.default_summary,
        ("data", "lev"),
        "caret.default_summary_calls",
        examples=15,
    ),
    Twin(
        "caret::twoClassSummary",
        caret.two_class_summary,
        ("data", "lev"),
        "caret.two_class_summary_calls",
        examples=30,
    ),
    _importance("train", ("object", "scale"), "caret_train.var_imp_calls"),
    _importance("rpart", ("object",), "caret_train.tree_importance_calls"),
    _importance("randomForest", ("object",), "caret_train.forest_importance_calls"),
)
