"""Check what ``train`` is given, and settle what R settles before it draws."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from parity.port.base.factor import as_factor, as_vector
from parity.port.base.matrix import NamedMatrix, as_matrix, as_predictors, column_names
from parity.port.base.names import make_names
from parity.port.caret.control import TrainControl, train_control
from parity.port.caret.methods import METHODS
from parity.port.caret.methods.estimator import EstimatorMethod, is_classifier
from parity.port.caret.methods.method import Method, Outcome
from parity.port.caret.metrics import AGREEMENT, REGRESSION, TWO_CLASS
from parity.port.caret.summaries import default_summary
from parity.port.errors import InputError, UnsupportedError, require_choice
from parity.port.stats.design import Design, model_frame


def refuse_r_spellings(given: Iterable[str], own: Iterable[str]) -> None:
    """Give Python's name for an argument that is spelt, or shortened, as in R."""
    known = {*own, *(name for kind in METHODS.values() for name in kind.supported_options)}
    for name in (name for name in given if name not in known):
        start = name.lower().replace(".", "").replace("_", "")
        meant = [ours for ours in known if ours.replace("_", "").startswith(start)]
        if len(meant) == 1:
            raise UnsupportedError(f"{name} is not supported by train; write {meant[0]}.")


def model_matrix(x: Any, method: Any) -> tuple[NamedMatrix, Design]:
    """The predictors as R's formula interface hands them on."""
    frame = model_frame(x)
    design = Design.of(frame)
    matrix = design.matrix(frame, "x")
    if is_incomplete(matrix):
        raise InputError("With a formula, train refuses missing values.")
    for name in design.columns:
        if "Intercept" in name:
            raise UnsupportedError(f"R's formula interface would drop {name!r}; rename it.")
        if method == "rpart" and "`" in name:
            raise InputError(f"With a formula, rpart refuses the name {name}; use make_names.")
    return matrix, design


def is_incomplete(x: NamedMatrix) -> bool:
    """Whether any value is missing."""
    return bool(np.isnan(x.values.data if sparse.issparse(x.values) else x.values).any())


def set_up(method: Any, x: Any, y: Any, options: Mapping[str, Any]) -> Method:
    """The method that is named, or the classifier that is given, on the data."""
    if isinstance(method, str):
        require_choice("method", method, METHODS)
    elif not is_classifier(method):
        raise InputError(f"method must be a name or a scikit-learn classifier, not {method!r}.")
    kind = METHODS[method] if isinstance(method, str) else EstimatorMethod
    x = kind.typed(x)
    matrix = as_predictors(x) if kind.takes_factors else as_matrix(x)
    outcome = _outcome(y, kind.regresses)
    if len(outcome) != matrix.shape[0]:
        raise InputError(f"x has {matrix.shape[0]} rows, but y has {len(outcome)} values.")
    if matrix.shape[1] == 0:
        raise InputError("x has no columns.")
    matrix = replace(matrix, columns=column_names(matrix))  # R insists on names
    if kind is EstimatorMethod:
        return EstimatorMethod(matrix, outcome, options, method)
    if ".outcome" in column_names(matrix):
        raise UnsupportedError("A column of x is named '.outcome', where R keeps y; rename it.")
    return kind(matrix, outcome, options)


def _outcome(y: Any, regresses: bool) -> Outcome:
    vector = as_vector(y, "y")
    kind = pd.api.types.infer_dtype(vector)
    if kind == "boolean":
        raise InputError("y must be a factor or text, not logical; use factor(y).")
    if vector.isna().any():
        raise UnsupportedError("y has missing values; leave those rows out.")
    if kind in ("categorical", "string"):
        return _classes(as_factor(vector))
    if not regresses or vector.dtype.kind not in "iuf":
        raise UnsupportedError(
            "With numbers for y, R fits a regression, which is not supported for this method; "
            "to classify, use factor(y)."
        )
    numbers = vector.to_numpy(np.float64)
    if len(np.unique(numbers)) == 2:
        message = "As in R, numbers for y give a regression; to classify, use factor(y)."
        warnings.warn(message, stacklevel=5)
    return numbers


def _classes(y: pd.Categorical) -> pd.Categorical:
    sizes = np.bincount(y.codes, minlength=len(y.categories))
    if not sizes.all():
        empty = y.categories[sizes.argmin()]
        raise InputError(f"Level {empty!r} of y has no rows; factor(y) drops unused levels.")
    if len(sizes) < 2:
        raise InputError("There must be at least two classes in y.")
    return y


def settled_control(given: Any, levels: list[str]) -> TrainControl:
    """The control, less what R switches off for this outcome and this kind of resampling."""
    control = train_control() if given is None else given
    if not isinstance(control, TrainControl):
        raise InputError("tr_control must come from train_control().")
    if control.sampling and not levels:
        raise InputError("sampling is for classes; with numbers for y, leave it out.")
    if control.class_probs and not levels:
        warnings.warn("As in R, class_probs has no effect on a regression.", stacklevel=4)
        control = replace(control, class_probs=False)
    if control.class_probs and list(make_names(levels)) != levels:
        raise InputError(
            "With class_probs, R needs levels that are valid names, such as X0 and X1 for 0 and 1; "
            "rename them with make_names."
        )
    if control.method == "LOOCV" and control.selection_function == "oneSE":
        raise UnsupportedError(
            "selection_function='oneSE' is not supported with LOOCV, which gives no SD: R then "
            "fits a model with missing parameters. Use 'best', or method='cv'."
        )
    if control.method == "oob" and control.save_predictions == "final":
        raise InputError("Out of bag, there are no held-out predictions for save_predictions.")
    if control.method == "oob" and control.summary_function is not default_summary:
        warnings.warn("As in R, summary_function has no effect out of bag.", stacklevel=4)
    return control


def refuse_taken_levels(
    levels: list[str], parameters: Iterable[str], control: TrainControl
) -> None:
    """A class's probabilities are a column of the table of predictions, under the class's name."""
    is_kept = control.save_predictions != "none" or control.method == "LOOCV"
    taken = {"pred", "obs", "rowIndex", *(("Resample", *parameters) if is_kept else ())}
    if control.class_probs and (clash := taken.intersection(levels)):
        raise UnsupportedError(
            f"With class_probs, a level named {min(clash)!r} is not supported: R mixes up its "
            "probabilities with another column of that name. Rename it, in R too."
        )


def metric_names(control: TrainControl, levels: list[str]) -> tuple[str, ...]:
    """What each candidate is scored by."""
    if control.summary_function is not default_summary and control.method != "oob":
        if len(levels) != 2:
            raise InputError(f"two_class_summary is for two classes, not {len(levels)}.")
        return TWO_CLASS
    if levels:
        return AGREEMENT
    return REGRESSION[:2] if control.method == "oob" else REGRESSION


def settled_metric(metric: str | None, names: tuple[str, ...], control: TrainControl) -> str:
    """The metric that chooses the winner."""
    is_regression, is_scored = names[0] in REGRESSION, control.method != "none"
    if metric is None:
        return names[0] if is_scored or is_regression else "Accuracy"
    require_choice("metric", metric, (*AGREEMENT, *TWO_CLASS, *REGRESSION))
    if metric in (AGREEMENT if is_regression else REGRESSION[:2]):
        raise InputError(f"metric={metric!r} does not apply to this y; use {' or '.join(names)}.")
    if metric == "ROC" and not control.class_probs:
        raise InputError("metric='ROC' needs train_control(class_probs=True).")
    if metric in names or not is_scored:
        return metric
    warnings.warn(f"As in R, {names[0]} is used, since {metric} is not scored.", stacklevel=4)
    return names[0]
