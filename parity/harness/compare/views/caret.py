"""The views of caret's controls, fits, confusion matrices and importances."""

from typing import Any

import numpy as np
import pandas as pd

from parity.errors import UnsupportedError
from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.compare import views
from parity.harness.compare.view import View, Within, has_class
from parity.port.caret import ConfusionMatrix, TrainControl, TrainFit, VarImp, train_control
from parity.port.caret.methods import METHODS

# Settings that change what train() returns, and that the port has only at their defaults.
_FIXED = {
    "search": "grid",
    "returnResamp": "final",
    "savePredictions": (False, "none"),
    "classProbs": False,
    "summaryFunction": "defaultSummary",
    "selectionFunction": "best",
    "sampling": None,
    "indexFinal": None,
    "trim": False,
}
# For each method whose probabilities are not identical to R's, the rule that they meet.
PROBABILITY_RULES: dict[str, str] = {}
_FROM_DISTRIBUTIONS = ("AccuracyLower", "AccuracyUpper", "AccuracyPValue", "McnemarPValue")


def seed_groups(seeds: RObject) -> list[np.ndarray] | None:
    """trainControl's `seeds`: a list, a vector, or NA or NULL for none."""
    if seeds.is_null or seeds.type == "logical":
        return None
    return (
        [group.array for group in seeds.data]
        if seeds.type == "list"
        else list(seeds.array[:, None])
    )


def _is_control(value: RObject) -> bool:
    return value.type == "list" and {"indexOut", "seeds", *_FIXED} <= set(value.names or ())


def _resamples(value: RObject) -> Any:
    if value.is_null:
        return None
    rows = [item.array.astype(np.int64) - 1 for item in value.data]
    return dict(zip(value.names or (), rows, strict=True)) if from_r.has_keys(value) else rows


def _control_fields(control: RObject) -> dict[str, Any]:
    for name, default in _FIXED.items():
        value = control[name]
        found = None if value.is_null else value.scalar if len(value) == 1 else value
        if found not in (default if isinstance(default, tuple) else (default,)):
            raise UnsupportedError(f"trainControl's {name} is supported only at its default")
    return {
        "method": control["method"].scalar,
        "number": control["number"].scalar,
        "repeats": None if control["repeats"].type == "logical" else control["repeats"].scalar,
        "index": _resamples(control["index"]),
        "index_out": _resamples(control["indexOut"]),
        "seeds": seed_groups(control["seeds"]),
    }


def _control(control: RObject) -> TrainControl:
    return train_control(**_control_fields(control))


def _by_name(resample: pd.DataFrame) -> pd.DataFrame:
    """R leaves these rows in the order of a merge, which means nothing."""
    return resample.sort_values("Resample", kind="stable", ignore_index=True)


def _train_fields(fit: RObject) -> dict[str, Any]:
    if fit["method"].scalar not in METHODS or fit["modelType"].scalar != "Classification":
        raise UnsupportedError(f"only classification by {' or '.join(METHODS)} is supported")
    if not fit["preProcess"].is_null:
        raise UnsupportedError("train's preProcess is not supported")
    _control_fields(fit["control"])  # refuses what would give the other fields another form
    model = fit["finalModel"]
    return {
        "method": fit["method"].scalar,
        "control": fit["control"],
        "results": from_r.table(fit["results"]).reset_index(drop=True),
        "resample": _by_name(from_r.table(fit["resample"])),
        "metric": fit["metric"].scalar,
        "maximize": fit["maximize"].scalar,
        "bestTune": from_r.table(fit["bestTune"]).reset_index(drop=True),
        "levels": list(fit["levels"].data),
        "dim": (len(model["y"]) + len(model["na.action"]), len(model["xNames"])),
        "finalModel": model,
    }


def _python_train_fields(fit: TrainFit) -> dict[str, Any]:
    return {
        "method": fit.method,
        "control": fit.control,
        "results": fit.results,
        "resample": _by_name(fit.resample),
        "metric": fit.metric,
        "maximize": fit.maximize,
        "bestTune": fit.best_tune,
        "levels": list(fit.levels),
        "dim": fit.shape,
        "finalModel": fit.final_model,
    }


def _train(fit: RObject) -> TrainFit:
    fields = _train_fields(fit)
    return TrainFit(
        method=fields["method"],
        results=fields["results"],
        best_tune=fields["bestTune"],
        metric=fields["metric"],
        maximize=fields["maximize"],
        control=_control(fit["control"]),
        final_model=views.rebuild(fields["finalModel"]),
        resample=fields["resample"],
        levels=fields["levels"],
        shape=fields["dim"],
        training_data=None,
    )


def _confusion_fields(value: RObject) -> dict[str, Any]:
    overall = from_r.from_r(value["overall"]).items()
    return {
        "positive": value["positive"],
        "table": value["table"],
        "overall": {
            n: Within("distribution", x) if n in _FROM_DISTRIBUTIONS else x for n, x in overall
        },
        "byClass": value["byClass"],
        "mode": value["mode"],
    }


def _python_confusion_fields(value: ConfusionMatrix) -> dict[str, Any]:
    return {
        "positive": value.positive,
        "table": value.table,
        "overall": value.overall.to_dict(),
        "byClass": value.by_class,
        "mode": value.mode,
    }


def _confusion(value: RObject) -> ConfusionMatrix:
    names = ("positive", "table", "overall", "byClass", "mode")
    positive, table, *others = (from_r.from_r(value[name]) for name in names)
    rows, columns = value["table"].attr("dimnames").names or ("", "")
    return ConfusionMatrix(positive, table.rename_axis(index=rows, columns=columns), *others)


VIEWS = (
    View("control", _is_control, TrainControl, _control, _control_fields, vars),
    View("train", has_class("train"), TrainFit, _train, _train_fields, _python_train_fields),
    View(
        "confusion",
        has_class("confusionMatrix"),
        ConfusionMatrix,
        _confusion,
        _confusion_fields,
        _python_confusion_fields,
    ),
    View(
        "importance",
        has_class("varImp.train"),
        VarImp,
        lambda value: VarImp(from_r.table(value["importance"]), value["model"].scalar),
        lambda value: {name: value[name] for name in ("importance", "model")},
        vars,
    ),
)
