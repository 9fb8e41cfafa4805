"""R's ``rpart``."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from parity.port.base.factor import as_factor
from parity.port.base.matrix import as_matrix
from parity.port.base.random import RandomState, get_stream
from parity.port.errors import InputError, UnsupportedError, require_choice
from parity.port.rpart import frames
from parity.port.rpart.control import RpartControl, resolve_control
from parity.port.rpart.cptable import cp_table
from parity.port.rpart.fit import RpartFit, column_names, variable_importance
from parity.port.rpart.training import Predictors, Training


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
    """Grow R's classification tree for ``y ~ .`` on the columns of `x`.

    `y` is a Categorical or text; numbers need ``method="class"``. `parms` may hold `prior`,
    `loss` and `split`. The controls are those of `rpart_control`, and `control` overrides them
    all. Only `xval` draws random numbers.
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
    """Checked predictors, classes and weights, on which any number of trees can be grown."""

    def __init__(
        self, x: Any, y: Any, weights: Any, method: str | None, parms: Mapping[str, Any] | None
    ) -> None:
        matrix = as_matrix(x)
        self.names, self.parms = list(column_names(matrix)), parms
        if not self.names:
            raise InputError("x has no columns to split on.")
        if len(set(self.names)) < len(self.names):
            raise InputError("x has duplicated column names; use make_names(unique=True).")
        self.y = _classes(y, method)
        if len(self.y) != matrix.shape[0]:
            raise InputError(f"x has {matrix.shape[0]} rows, but y has {len(self.y)} values.")
        self.weights = _weights(weights, len(self.y))
        self.x = Predictors(matrix.values)
        # na.rpart takes the weights for one more predictor, which is never missing.
        self.usable = (self.y.codes >= 0) & (~self.x.all_missing | (weights is not None))
        if pd.api.types.infer_dtype(y) != "categorical":  # R makes the factor after dropping rows
            self.y = self.y.set_categories(
                self.y[self.usable].remove_unused_categories().categories
            )

    def training(self, rows: np.ndarray, control: RpartControl) -> Training:
        """These rows, in this order, less those that R's ``na.rpart`` drops."""
        rows = rows[self.usable[rows]]
        labels = self.y.codes[rows].astype(np.int64)
        return Training(self.x, rows, labels, self.weights[rows], self.parms, control)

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
        splits = frames.split_table(tree.splits, self.names)
        return RpartFit(
            frame=frame,
            where=frames.positions_of(reached, frame),
            splits=splits,
            cptable=cptable,
            variable_importance=variable_importance(frame, splits),
            method="class",
            parms=training.parms,
            control=control,
            y=training.cases.labels.astype(np.int64),
            omitted=np.flatnonzero(~self.usable),
            levels=list(self.y.categories),
            columns=self.names,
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


def _classes(y: Any, method: str | None) -> pd.Categorical:
    if np.ndim(y) != 1:
        raise InputError("y must be a vector, with one class for each row.")
    kind = pd.api.types.infer_dtype(y)
    if method is None and kind not in ("categorical", "string", "empty"):
        raise UnsupportedError(
            f"With y of type {kind}, R grows a regression tree (method='anova'), which is not "
            "supported. To classify, pass method='class' or make y a factor."
        )
    require_choice("method", method or "class", ("class",))
    return as_factor(y)


def _weights(weights: Any, count: int) -> np.ndarray:
    if weights is None:
        return np.ones(count)
    values = np.array(weights, dtype=np.float64)
    if values.shape != (count,) or not np.all(np.isfinite(values) & (values >= 0)):
        raise InputError(f"weights must be {count} finite numbers, none of them negative.")
    return values
