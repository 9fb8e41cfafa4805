"""scikit-learn's checks of X and y, without the conversions that would part us from R."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils import check_array, column_or_1d, get_tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from parity.port.base import factor
from parity.port.base.matrix import NamedMatrix, as_matrix, as_predictors
from parity.port.quanteda import Dfm


def checked_matrix(estimator: BaseEstimator, X: Any, *, reset: bool, least: int = 1) -> NamedMatrix:
    """`X` as doubles, with at least `least` rows. `reset` is for fitting.

    The columns are named as scikit-learn names them, so it alone judges names that changed.
    """
    if not reset:
        check_is_fitted(estimator)
    tags, values, factors = get_tags(estimator).input_tags, X, {}
    if isinstance(X, Dfm):  # its features are feature names, and are checked as such
        values, X = X.matrix, pd.DataFrame(columns=X.features)
    elif isinstance(X, pd.DataFrame) and tags.categorical and "category" in map(str, X.dtypes):
        predictors = as_predictors(X, "X")
        values, factors = predictors.values, dict(predictors.factors)
    if isinstance(X, pd.DataFrame):  # wrong names are reported before wrong values
        validate_data(estimator, X, reset=reset, skip_check_array=True)
    numbers = check_array(
        values,
        accept_sparse=("csc", "csr"),
        dtype="numeric",
        ensure_all_finite="allow-nan" if tags.allow_nan else True,
        estimator=estimator,
        ensure_min_samples=least,
        input_name="X",
    )
    if not isinstance(X, pd.DataFrame):
        validate_data(estimator, numbers, reset=reset, skip_check_array=True)
    unnamed = (f"x{j}" for j in range(numbers.shape[1]))
    names = list(getattr(estimator, "feature_names_in_", unnamed))
    return NamedMatrix(as_matrix(numbers.astype(float, copy=False)).values, None, names, factors)


def checked_classes(y: Any) -> tuple[np.ndarray, pd.Categorical, np.ndarray]:
    """scikit-learn's sorted classes; `y` as R's factor; and each level's place among the classes.

    A Categorical keeps the order of its levels, which decides R's draws and ties.
    """
    if y is None:
        raise ValueError("This requires y to be passed, but the target y is None.")
    labels = column_or_1d(y, warn=True)
    if pd.isna(labels).any() or (labels.dtype.kind == "f" and np.isinf(labels).any()):
        raise ValueError("Input y contains NaN, infinity or a missing label.")
    check_classification_targets(labels)
    keeps_order = isinstance(getattr(y, "dtype", None), pd.CategoricalDtype)
    levels = factor(y if keeps_order else labels)
    found = labels[np.unique(levels.codes, return_index=True)[1]]
    classes, places = np.unique(found, return_inverse=True)
    return classes, levels, places
