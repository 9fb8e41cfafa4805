"""Any scikit-learn classifier as a method."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from parity.port.base.matrix import NamedMatrix, as_predictors, column_names, dense
from parity.port.base.random import RandomState, RandomStream
from parity.port.caret.arguments import places_of
from parity.port.caret.grids import narrowed
from parity.port.caret.methods.method import Candidate, Grid, Method, Outcome, Tuned, size_of
from parity.port.errors import InputError


class EstimatorMethod(Method):
    """A clone of the estimator for each resample and candidate."""

    takes_factors = True

    def __init__(
        self, x: NamedMatrix, y: Outcome, options: Mapping[str, Any], estimator: Any
    ) -> None:
        self.name = self.label = type(estimator).__name__
        super().__init__(x, y, options)
        self.estimator = estimator

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.x, self.y, self.options, self.estimator)

    def on(self, x: NamedMatrix, y: Outcome) -> Self:
        return type(self)(x, y, self.options, self.estimator)

    def checked_grid(self, columns: Grid) -> Grid:
        """The user's candidates, whose columns must be parameters of the estimator."""
        if not columns or not size_of(columns):
            raise InputError("tune_grid is empty.")
        if unknown := [name for name in columns if name not in self.estimator.get_params()]:
            raise InputError(f"{self.name} has no parameter {unknown[0]!r}, which tune_grid names.")
        return {name: narrowed(values) for name, values in columns.items()}

    def complexity(self, grid: Grid) -> Sequence[np.ndarray]:
        return [np.arange(size_of(grid))]

    def final_model(self, best: Candidate, stream: RandomStream) -> Any:
        from sklearn.base import clone

        known = self.estimator.get_params()
        chosen = {name: clone(value, safe=False) for name, value in best.items() if name in known}
        model = clone(self.estimator).set_params(**chosen)
        unseeded = [
            name
            for name, value in model.get_params().items()
            if name.rpartition("__")[2] == "random_state" and value is None
        ]
        if unseeded:
            model.set_params(**dict.fromkeys(unseeded, _seed(stream)))
        try:
            return model.fit(_features(self.x), pd.Series(self.y))
        except ValueError as error:
            raise InputError(f"{self.name} could not be fitted: {error}") from error

    @staticmethod
    def predict(tuned: Tuned, x: Any, probabilities: bool, random_state: RandomState) -> Any:
        model, x = tuned.model, as_predictors(x, "newdata")
        if not probabilities:
            return pd.Categorical(model.predict(_features(x)), tuned.levels)
        if not hasattr(model, "predict_proba"):
            raise InputError(f"{type(model).__name__} gives no class probabilities.")
        table = pd.DataFrame(model.predict_proba(_features(x)), x.rows, model.classes_)
        return table.reindex(columns=tuned.levels, fill_value=0.0)


def is_classifier(method: Any) -> bool:
    """Whether this is an instance of a scikit-learn classifier, or a pipeline that ends in one."""
    if isinstance(method, type) or not hasattr(method, "__sklearn_tags__"):
        return False
    return method.__sklearn_tags__().estimator_type == "classifier"


def _seed(stream: RandomStream) -> int:
    """The fit's own seed. Without resampling there is none, so one is drawn."""
    seed = stream.fresh_seed
    return int(stream.positions(1_000_000, 1)[0]) + 1 if seed is None else abs(seed)


def _features(x: NamedMatrix) -> Any:
    """A table if there are names or factors to keep; sparse rows, or else a plain array."""
    values: Any = x.values
    if sparse.issparse(values) and not x.factors:
        rows = values.tocsr()  # made anew, so that its indices are as narrow as liblinear needs
        return sparse.csr_matrix((rows.data, rows.indices, rows.indptr), rows.shape)
    values = dense(values)
    if not x.factors and column_names(x) == column_names(NamedMatrix(values)):
        return values
    table = pd.DataFrame(values, columns=column_names(x))
    for j, kind in x.factors.items():
        codes = np.nan_to_num(values[:, j]).astype(np.int64) - 1
        table.isetitem(j, pd.Categorical.from_codes(codes, dtype=kind))
    return table


def in_order(newdata: Any, columns: Sequence[str]) -> NamedMatrix:
    """The columns that an estimator was fitted to: by name, or by position if there are none."""
    if isinstance(newdata, pd.DataFrame) and not isinstance(newdata.columns, pd.RangeIndex):
        newdata = newdata.loc[:, newdata.columns.astype(str).isin(columns)]
    x = as_predictors(newdata, "newdata")
    if x.columns is None and x.shape[1] != len(columns):
        raise InputError(f"newdata must have the model's {len(columns)} columns.")
    if x.columns is None or list(x.columns) == list(columns):
        return replace(x, columns=columns)
    order = places_of(columns, x.columns)
    factors = {i: x.factors[j] for i, j in enumerate(order) if j in x.factors}
    return NamedMatrix(x.values[:, order], x.rows, columns, factors)
