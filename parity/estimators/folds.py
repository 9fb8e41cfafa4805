"""caret's folds as a cross-validator."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import BaseCrossValidator
from sklearn.utils import check_consistent_length
from sklearn.utils.multiclass import type_of_target

from parity.estimators.validation import checked_classes
from parity.port.base import factor
from parity.port.base.random import RandomState, RandomStream, get_stream
from parity.port.caret import create_multi_folds, train_control
from parity.port.caret.control import rows_of
from parity.port.caret.schedule import with_resamples
from parity.port.errors import UnsupportedError, require_choice


class CaretFolds(BaseCrossValidator):
    """caret's `k` stratified folds, `times` over.

    Under one seed, `train` draws other folds than `createMultiFolds` and `createFolds` do;
    `drawn_by` is "createMultiFolds" or "train". As in scikit-learn, whole numbers in `y` are
    classes, like R's ``factor(y)``. Other numbers are binned at their quantiles, as in R.
    """

    def __init__(
        self,
        k: int = 10,
        times: int = 1,
        *,
        drawn_by: str = "createMultiFolds",
        random_state: RandomState = None,
    ) -> None:
        self.k = k
        self.times = times
        self.drawn_by = drawn_by
        self.random_state = random_state

    def split(
        self, X: Any, y: Any = None, groups: Any = None
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The training rows and the held-out rows of each fold."""
        if groups is not None:
            raise UnsupportedError("groups is not supported: caret's folds follow y alone.")
        check_consistent_length(X, y)
        for rows in self._training_rows(y, get_stream(self.random_state)):
            yield rows, np.delete(np.arange(len(y)), rows)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """`k` by `times`; with `y`, less the folds that small classes leave empty and R drops."""
        if y is None:
            return self.k * self.times
        return len(self._training_rows(y, deepcopy(get_stream(self.random_state))))

    def _training_rows(self, y: Any, stream: RandomStream) -> list[np.ndarray]:
        require_choice("drawn_by", self.drawn_by, ("createMultiFolds", "train"))
        if isinstance(getattr(y, "dtype", None), pd.CategoricalDtype) and not y.isna().any():
            y = factor(y)  # scikit-learn's checks would sort every label
        elif y is None or type_of_target(y) != "continuous":
            _, y, _ = checked_classes(y)
        if self.drawn_by == "createMultiFolds":
            return rows_of(create_multi_folds(y, self.k, self.times, random_state=stream))
        control = train_control("repeatedcv", self.k, self.times)
        return rows_of(with_resamples(control, y, stream).index)
