"""caret's results as plain tables, and a tuned fit as a grid search."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.compare.foreign.reading import Reading
from parity.harness.compare.grid import labels
from parity.harness.compare.view import View

# scikit-learn's ccp_alpha is on another scale than rpart's cp, so it stands for nothing here.
_PARAMETERS = {"mtry": ("mtry", "max_features"), "cp": ("cp",)}


def read_confusion(_: View, r: RObject, python: Any) -> Reading | None:
    if not isinstance(python, np.ndarray | pd.DataFrame | list) or np.ndim(python) != 2:
        return None
    return Reading(r["table"], python, ("the positive class", "the statistics"))


def read_importance(_: View, r: RObject, python: Any) -> Reading | None:
    table = from_r.table(r["importance"])
    if isinstance(python, Mapping):
        python = pd.Series(python)
    if isinstance(python, pd.DataFrame) and labels(python.index) is None:
        texts = [name for name, column in python.items() if column.dtype.kind not in "iuf"]
        python = python.set_index(texts) if len(texts) == 1 else python
    if isinstance(python, pd.DataFrame) and python.shape[1] == 1:
        python = python.iloc[:, 0]
    if not isinstance(python, pd.Series | pd.DataFrame | np.ndarray):
        return None
    if python.ndim == 1 and table.eq(table.iloc[:, 0], axis=0).all(axis=None):
        return Reading(table.iloc[:, 0], python, ("the model's name",))
    return Reading(r["importance"], python, ("the model's name",))


def read_train(_: View, r: RObject, python: Any) -> Reading | None:
    results = from_r.table(r["results"]).reset_index(drop=True)
    if isinstance(python, pd.DataFrame):
        return _results(results, r["metric"].scalar, python)
    return _search(r, results, python) if hasattr(python, "cv_results_") else None


def _results(results: pd.DataFrame, metric: str, python: pd.DataFrame) -> Reading | None:
    ours = {str(name).replace("_", "").lower(): column for name, column in python.items()}
    shared = [name for name in results if name.lower() in ours]
    if metric not in shared or len(ours) < python.shape[1]:
        return None
    lacks = [f"the column {name}" for name in results if name not in shared]
    return Reading(
        {"results": {name: results[name].to_numpy() for name in shared}},
        {"results": {name: ours[name.lower()].to_numpy() for name in shared}},
        (*lacks, "the resamples", "the best candidate", "the final model"),
    )


def _search(r: RObject, results: pd.DataFrame, search: Any) -> Reading | None:
    found = search.cv_results_
    plain = search.scoring == "accuracy" or (search.scoring is None and hasattr(search, "classes_"))
    score = "mean_test_score" if plain else "mean_test_accuracy"
    if score not in found or "Accuracy" not in results:
        return None
    columns = {"Accuracy": found[score]}
    for name in set(results) & set(_PARAMETERS):
        for key in found["params"][0]:
            if key.rpartition("__")[2] in _PARAMETERS[name]:
                columns[name] = [candidate[key] for candidate in found["params"]]
    table = _results(results, "Accuracy", pd.DataFrame(columns))
    assert table
    best = from_r.table(r["bestTune"])
    winner = results[best.columns].eq(best.iloc[0]).all(axis=1).to_numpy().argmax()
    theirs = table.r | {"number of resamples": len(r["control"]["index"])}
    ours = table.python | {"number of resamples": search.n_splits_}
    lacks = list(table.lacks)
    if hasattr(search, "best_estimator_"):
        theirs |= {"bestTune": winner, "finalModel": r["finalModel"]}
        ours |= {"bestTune": search.best_index_, "finalModel": search.best_estimator_}
        lacks = [part for part in lacks if part not in ("the best candidate", "the final model")]
    return Reading(theirs, ours, tuple(lacks))
