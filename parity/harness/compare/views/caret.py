"""The views of caret's controls, pre-processing and fits."""

from typing import Any

import numpy as np
import pandas as pd

from parity.errors import UnsupportedError
from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.compare import views
from parity.harness.compare.view import IfKept, View, Within, has_class
from parity.harness.compare.views.design import design_of, levels_of
from parity.port import caret
from parity.port.caret import PreProcess, TrainControl, TrainFit
from parity.port.caret.methods import METHODS
from parity.port.caret.preprocess import PAST_TENSES
from parity.port.stats import Design

# For each method whose probabilities are not identical to R's, the rule that they meet.
PROBABILITY_RULES: dict[str, str] = {"glm": "least-squares"}

_SUMMARIES = {"defaultSummary": caret.default_summary, "twoClassSummary": caret.two_class_summary}
_CONTROL_NAMES = {"indexOut", "seeds", "savePredictions", "summaryFunction", "sampling"}
# These change how the work is done, or what is kept of the input, and no result.
_UNCOMPARED = ("verbose_iter", "return_data", "allow_parallel")


def seed_groups(seeds: RObject) -> list[np.ndarray] | None:
    """trainControl's `seeds`: a list, a vector, or NA or NULL for none."""
    if seeds.is_null or seeds.type == "logical":
        return None
    return (
        [group.array for group in seeds.data]
        if seeds.type == "list"
        else list(seeds.array[:, None])
    )


def summary_function(function: RObject) -> Any:
    """The port of the function that R names; see ``known_functions`` in plain.R."""
    if not from_r.is_code(function) or function.scalar not in _SUMMARIES:
        raise UnsupportedError(f"summaryFunction must be {' or '.join(_SUMMARIES)}")
    return _SUMMARIES[function.scalar]


def selection_function(function: RObject) -> str:
    """The name of one of caret's rules, whether R holds the name or the function."""
    if function.scalar not in ("best", "oneSE", "tolerance"):
        raise UnsupportedError("selectionFunction must be best, oneSE or tolerance")
    return function.scalar


def _is_control(value: RObject) -> bool:
    return value.type == "list" and set(value.names or ()) >= _CONTROL_NAMES


def _splits(value: RObject) -> Any:
    if value.is_null:
        return None
    rows = [item.array.astype(np.int64) - 1 for item in value.data]
    return dict(zip(value.names or (), rows, strict=True)) if from_r.has_keys(value) else rows


def _sampling(value: RObject) -> str | None:
    """A fit spells out what its control only names."""
    if value.type == "list" and from_r.from_r(value["first"]) is True:
        value = value["name"]
    if not value.is_null and list(value.data) not in (["up"], ["down"]):
        raise UnsupportedError("trainControl's sampling must be 'up' or 'down'")
    return from_r.from_r(value)


def _settings(control: RObject) -> dict[str, Any]:
    """The arguments of `train_control`."""
    for name in ("indexFinal", "trim", "predictionBounds"):
        if not control[name].is_null and (
            control[name].type != "logical" or control[name].array.any()
        ):
            raise UnsupportedError(f"trainControl's {name} is supported only at its default")
    saved = control["savePredictions"].scalar
    return {
        "method": control["method"].scalar,
        "number": control["number"].scalar,
        "repeats": None if control["repeats"].type == "logical" else control["repeats"].scalar,
        "index": _splits(control["index"]),
        "index_out": _splits(control["indexOut"]),
        "seeds": seed_groups(control["seeds"]),
        "p": control["p"].scalar,
        "search": control["search"].scalar,
        "verbose_iter": control["verboseIter"].scalar,
        "return_data": control["returnData"].scalar,
        "return_resamp": control["returnResamp"].scalar,
        "save_predictions": {True: "all", False: "none"}.get(saved, saved),
        "class_probs": control["classProbs"].scalar,
        "summary_function": summary_function(control["summaryFunction"]),
        "selection_function": selection_function(control["selectionFunction"]),
        "sampling": _sampling(control["sampling"]),
        "allow_parallel": control["allowParallel"].scalar,
    }


def _control_fields(settings: dict[str, Any]) -> dict[str, Any]:
    idle = (*_UNCOMPARED, *(() if settings["method"] == "LGOCV" else ("p",)))
    fields = {name: None if name in idle else value for name, value in settings.items()}
    return fields | {"summary_function": settings["summary_function"].__name__}


def _control(control: RObject) -> TrainControl:
    return caret.train_control(**_settings(control))


def _pre_process_fields(value: RObject) -> dict[str, Any]:
    method = {step: list(columns.data) for step, columns in value["method"].items()}
    if others := method.keys() - PAST_TENSES.keys():
        raise UnsupportedError(f"preProcess is not supported with {min(others)}")
    moments = {name: from_r.from_r(value[name]) for name in ("mean", "std")}
    return {"dim": tuple(value["dim"].array.astype(int).tolist()), "method": method, **moments}


def _in_order(table: pd.DataFrame | None, parameters: Any) -> pd.DataFrame | None:
    """R leaves these rows and columns in the order of a merge, which means nothing."""
    if table is None:
        return None
    keys = [name for name in ("Resample", *parameters, "rowIndex", "pred") if name in table]
    return table.sort_values(keys, kind="stable", ignore_index=True).sort_index(axis=1)


def _table(value: RObject) -> Any:
    """One of a fit's tables. A parameter that is a factor in R is only text."""
    if value.is_null:
        return None
    table = from_r.table(value).reset_index(drop=True)
    if "rowIndex" in table:
        table["rowIndex"] -= 1
    return table.astype({"parameter": object}) if "parameter" in table else table


def _parts(fit: RObject) -> dict[str, Any]:
    """The fields of a `TrainFit` that are plain data."""
    if fit["method"].scalar not in METHODS:
        raise UnsupportedError(f"train is supported only with the methods {', '.join(METHODS)}")
    _settings(fit["control"])  # refuses what would give the other fields another form
    views.rebuild(fit["preProcess"])  # likewise
    is_regression = fit["modelType"].scalar == "Regression"
    return {
        "method": fit["method"].scalar,
        "results": _table(fit["results"]),
        "best_tune": _table(fit["bestTune"]),
        "metric": fit["metric"].scalar,
        "maximize": fit["maximize"].scalar,
        "resample": _table(fit["resample"]),
        "pred": _table(fit["pred"]) if "obs" in (fit["pred"].names or ()) else None,
        "levels": [] if is_regression else list(fit["levels"].data),
        "ordered": bool(from_r.from_r(fit["levels"].attr("ordered"))),
        "columns": list(fit["finalModel"]["xNames"].data),
    }


def _train_fields(
    parts: dict[str, Any], control: Any, pre_process: Any, model: Any, xlevels: Any
) -> dict[str, Any]:
    parameters = list(parts["best_tune"])
    pred = _in_order(parts["pred"], parameters)
    return {
        "method": parts["method"],
        "control": control,
        "results": parts["results"],
        "resample": _in_order(parts["resample"], parameters),
        "pred": None if pred is None else {name: column.array for name, column in pred.items()},
        "metric": parts["metric"],
        "maximize": parts["maximize"],
        "bestTune": parts["best_tune"],
        "levels": list(parts["levels"]),
        "ordered": parts["ordered"],
        "predictors": len(parts["columns"]),
        "xlevels": xlevels,
        "preProcess": pre_process,
        "finalModel": model,
    }


def _xlevels(design: Design | None) -> dict[str, list[str]] | None:
    """A factor's first level names no column, so nothing else would show that it differs."""
    levels = {name: list(design.levels[name]) for name in sorted(design.levels)} if design else {}
    return {name: them for name, them in levels.items() if them != ["FALSE", "TRUE"]} or None


def _r_train_fields(fit: RObject) -> dict[str, Any]:
    try:
        xlevels = _xlevels(design_of_fit(fit))
    except UnsupportedError:  # then Python's columns can only have been made by hand
        xlevels = levels_of(fit["xlevels"]) or None
    kept = xlevels and IfKept(xlevels, "the levels of the formula's factors")
    fields = _train_fields(_parts(fit), fit["control"], fit["preProcess"], fit["finalModel"], kept)
    if (rule := PROBABILITY_RULES.get(fields["method"])) and (pred := fields["pred"]):
        pred |= {level: Within(rule, pred[level]) for level in fields["levels"] if level in pred}
    return fields


def design_of_fit(fit: RObject) -> Design | None:
    """How a fit that was made with a formula reads new data."""
    return design_of(fit["coefnames"].data, fit) if "train.formula" in fit.classes else None


def _train(fit: RObject) -> TrainFit:
    parts, sizes = _parts(fit), fit["trainingData"].data
    results, best = parts["results"], parts["best_tune"]
    if len(results):
        best.index = results.index[results[list(best)].eq(best.iloc[0]).all(axis=1)][:1]
    return TrainFit(
        **parts,
        control=_control(fit["control"]),
        final_model=views.rebuild(fit["finalModel"]),
        shape=(int(sizes[0]), int(sizes[1]) - 1) if len(sizes) else None,
        training_data=None,
        pre_process=views.rebuild(fit["preProcess"]),
        design=design_of_fit(fit),
    )


VIEWS = (
    View(
        "control",
        _is_control,
        TrainControl,
        _control,
        lambda control: _control_fields(_settings(control)),
        lambda control: _control_fields(vars(control)),
    ),
    View(
        "pre-processing",
        has_class("preProcess"),
        PreProcess,
        lambda value: PreProcess(**_pre_process_fields(value)),
        _pre_process_fields,
        vars,
    ),
    View(
        "train",
        has_class("train"),
        TrainFit,
        _train,
        _r_train_fields,
        lambda fit: _train_fields(
            vars(fit), fit.control, fit.pre_process, fit.final_model, _xlevels(fit.design)
        ),
    ),
)
