"""R's ``rpart``."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from parity.port.base.factor import as_factor, as_vector
from parity.port.base.matrix import column_names
from parity.port.base.random import RandomState, get_stream
from parity.port.errors import InputError, UnsupportedError, require_choice
from parity.port.rpart import frames
from parity.port.rpart.control import RpartControl, resolve_control
from parity.port.rpart.cptable import cp_table
from parity.port.rpart.fit import RpartFit, variable_importance
from parity.port.rpart.predictors import Predictors
from parity.port.rpart.training import Training
from parity.port.rpart.variables import as_variables, level_names

MOST_LEVELS = 26  # of an unordered factor, where every subset of them is tried
_LARGEST_RESPONSE = 1e37  # which keeps every sum of squares far from overflow


def rpart(
    x: Any,
    y: Any,
    weights: Any = None,
    *,
    method: str | None = None,
    parms: Mapping[str, Any] | None = None,
    control: RpartControl | Mapping[str, Any] | None = None,
    cost: None = None,
    minsplit: float | None = None,
    minbucket: float | None = None,
    cp: float | None = None,
    maxcompete: float | None = None,
    maxsurrogate: float | None = None,
    usesurrogate: float | None = None,
    xval: int | Sequence[int] | np.ndarray | None = None,
    surrogatestyle: float | None = None,
    maxdepth: float | None = None,
    random_state: RandomState = None,
) -> RpartFit:
    """Grow R's tree for ``y ~ .`` on the columns of `x`, which may be numbers, factors or text.

    `method` is "class" if `y` is a Categorical or text, and otherwise "anova", a regression. For
    classes, `parms` may hold `prior`, `loss` and `split`. The controls are those of
    `rpart_control`, and `control` overrides them all. Only `xval` draws random numbers.
    """
    if cost is not None:
        raise UnsupportedError("cost is not supported: every variable costs the same.")
    keywords = {
        "minsplit": minsplit,
        "minbucket": minbucket,
        "cp": cp,
        "maxcompete": maxcompete,
        "maxsurrogate": maxsurrogate,
        "usesurrogate": usesurrogate,
        "xval": xval,
        "surrogatestyle": surrogatestyle,
        "maxdepth": maxdepth,
    }
    control = resolve_control(control, keywords)
    return Problem(x, y, weights, method, parms).fit(control, random_state)


class Problem:
    """Checked predictors, `y` and weights, on which any number of trees can be grown."""

    def __init__(
        self, x: Any, y: Any, weights: Any, method: str | None, parms: Mapping[str, Any] | None
    ) -> None:
        self.method, self.parms = _method(y, method), parms
        outcome = as_factor(y) if self.method == "class" else _responses(y, parms)
        absent = pd.isna(outcome)
        matrix = as_variables(x, dropped=absent)
        self.names = list(column_names(matrix))
        if not self.names:
            raise InputError("x has no columns to split on.")
        if len(set(self.names)) < len(self.names):
            raise InputError("x has duplicated column names; use make_names(unique=True).")
        if len(outcome) != matrix.shape[0]:
            raise InputError(f"x has {matrix.shape[0]} rows, but y has {len(outcome)} values.")
        self.xlevels = {self.names[j]: level_names(kind) for j, kind in matrix.factors.items()}
        self.weights = _weights(weights, len(outcome))
        self.x = Predictors(matrix)
        # na.rpart takes the weights for one more predictor, which is never missing.
        self.usable = ~absent & (~self.x.all_missing | (weights is not None))
        self.levels: list[str] = []
        if isinstance(outcome, pd.Categorical):
            if pd.api.types.infer_dtype(y) != "categorical":  # R drops rows, then makes the factor
                kept = outcome[self.usable].remove_unused_categories()
                outcome = outcome.set_categories(kept.categories)
            self.levels, outcome = list(outcome.categories), outcome.codes.astype(np.int64)
            self._refuse_endless_search(outcome[self.usable])
        self.y: np.ndarray = outcome

    def _refuse_endless_search(self, labels: np.ndarray) -> None:
        counts = self.x.occurring
        if labels.max(initial=0) >= 2 and np.any(counts > MOST_LEVELS):
            raise UnsupportedError(
                f"Factor {self.names[self.x.factors[counts.argmax()]]!r} has {counts.max()} "
                "levels. With more than two classes R tries every subset of them, so at most "
                f"{MOST_LEVELS} are supported. Merge rare levels, or make the factor ordered."
            )

    def training(self, rows: np.ndarray, control: RpartControl) -> Training:
        """These rows, in this order, less those that R's ``na.rpart`` drops."""
        rows = rows[self.usable[rows]]
        return Training(self.x, rows, self.y[rows], self.weights[rows], self.parms, control)

    def fit(self, control: RpartControl, random_state: RandomState = None) -> RpartFit:
        """The tree of all the rows."""
        training = self.training(np.arange(len(self.y)), control)
        groups = self._groups(control.xval, random_state)
        alpha = control.cp * training.root_risk()
        tree = training.grow(alpha)
        reached = training.cases.where.copy()
        with np.errstate(divide="ignore", invalid="ignore"):  # as in R, one class gives NaN
            frame = frames.node_table(tree, training, self.names)
            cptable = cp_table(training, tree.nodes, alpha, groups)
        splits, csplit = frames.split_tables(tree, self.x, self.names)
        return RpartFit(
            frame=frame,
            where=frames.positions_of(reached, frame),
            splits=splits,
            cptable=cptable,
            variable_importance=variable_importance(frame, splits, self.method),
            method=self.method,
            parms=training.parms,
            control=control,
            y=training.y,
            omitted=np.flatnonzero(~self.usable),
            levels=self.levels,
            columns=self.names,
            csplit=csplit,
            xlevels=self.xlevels,
            ordered=[self.names[j] for j in np.flatnonzero(self.x.ordered)],
        )

    def _groups(self, xval: int | tuple[int, ...], random_state: RandomState) -> np.ndarray | None:
        """Each usable row's group for cross-validation, if there are at least two groups."""
        count = int(self.usable.sum())
        if isinstance(xval, int):
            if xval == 0:
                return None
            order = get_stream(random_state).positions(count)
            return order % xval if xval > 1 else None
        if len(xval) not in (count, len(self.usable)):
            raise InputError(f"xval must be one number, or a group for each of the {count} rows.")
        groups = np.array(xval) if len(xval) == count else np.array(xval)[self.usable]
        if groups.max() != len(np.unique(groups)):
            raise UnsupportedError("xval has a group that holds only incomplete rows.")
        return groups - 1 if groups.max() > 1 else None


def _method(y: Any, method: str | None) -> str:
    if np.ndim(y) != 1:
        raise InputError("y must be a vector, with one value for each row.")
    if method is None:
        classes = pd.api.types.infer_dtype(y) in ("categorical", "string", "empty")
        return "class" if classes else "anova"
    require_choice("method", method, ("class", "anova"))
    return method


def _responses(y: Any, parms: Mapping[str, Any] | None) -> np.ndarray:
    if parms is not None:
        warnings.warn("As in R, a regression takes no notice of parms.", stacklevel=4)
    vector = as_vector(y, "y")
    if isinstance(vector, pd.Categorical):
        return np.where(vector.codes < 0, np.nan, vector.codes + 1.0)
    kind = pd.api.types.infer_dtype(vector)
    if kind not in ("boolean", "integer", "floating"):
        raise UnsupportedError(f"method='anova' needs numbers for y, not {kind}.")
    values = vector.to_numpy(np.float64, na_value=np.nan)
    if np.any(np.abs(values) > _LARGEST_RESPONSE):
        raise UnsupportedError(f"y must be finite, and at most {_LARGEST_RESPONSE:g} in size.")
    return values


def _weights(weights: Any, count: int) -> np.ndarray:
    if weights is None:
        return np.ones(count)
    values = np.array(weights, dtype=np.float64)
    if values.shape != (count,) or not np.all(np.isfinite(values) & (values >= 0)):
        raise InputError(f"weights must be {count} finite numbers, none of them negative.")
    return values
