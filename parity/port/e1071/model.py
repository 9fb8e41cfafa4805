"""A fitted support vector machine, and its predictions."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from parity.port.e1071.kernel import LINEAR, Machine, Points, winners
from parity.port.e1071.probability import probabilities
from parity.port.e1071.scaling import Scaling
from parity.port.errors import InputError, UnsupportedError
from parity.port.flags import checks_flags
from parity.port.stats.design import Design, has_missing, require_finite
from parity.port.threads import thread_count

_CELLS_AT_ONCE = 2**21


class SvmPrediction(pd.Categorical):
    """Predicted classes, with the tables that R attaches to them as attributes."""

    decision_values: pd.DataFrame | None = None
    probabilities: pd.DataFrame | None = None


@dataclass(frozen=True, eq=False, repr=False)
class SvmFit:
    """The result of `svm`. As in libsvm, classes come in the order in which the rows meet them.

    Attributes
    ----------
    labels : each class's position among `levels`.
    n_sv : the number of support vectors in each class.
    sv : the support vectors, scaled.
    index : their positions among the rows that were not `omitted` for a missing value.
    coefs : the weight of each support vector against each other class.
    rho, prob_a, prob_b : for each pair of classes, the negative intercept and the sigmoid.
    """

    kernel: str
    cost: float
    gamma: float
    design: Design
    x_scale: Scaling
    levels: Sequence[str]
    labels: np.ndarray
    n_sv: np.ndarray
    sv: np.ndarray | sparse.csc_array
    index: np.ndarray
    coefs: np.ndarray
    rho: np.ndarray
    omitted: np.ndarray
    prob_a: np.ndarray | None = None
    prob_b: np.ndarray | None = None
    fitted: pd.Categorical | None = None
    decision_values: pd.DataFrame | None = None

    @property
    def tot_n_sv(self) -> int:
        """The number of support vectors."""
        return len(self.index)

    def coef(self) -> pd.Series:
        """R's ``coef``: the hyperplane between two classes, for the scaled columns."""
        if self.kernel != "linear" or len(self.labels) != 2:
            raise InputError("coef() needs a linear kernel and two classes.")
        if self.design.levels:
            raise UnsupportedError("coef() is not supported with factors, which R misnames.")
        weights = np.append(-self.rho, self.sv.T @ self.coefs[:, 0])
        return pd.Series(weights, ["(Intercept)", *self.design.variables])

    @checks_flags
    def predict(
        self,
        newdata: Any = None,
        decision_values: bool = False,
        probability: bool = False,
        *,
        n_jobs: int = -1,
    ) -> pd.Categorical:
        """The class of each row, by the votes of the pairs or, with `probability`, the likeliest.

        Either flag gives an `SvmPrediction`. Without `newdata`, the result is `fitted`.
        """
        if newdata is None:
            if self.fitted is None:
                raise InputError("The model was made with fitted=False; give newdata.")
            return self.fitted
        if probability and self.prob_a is None:
            raise InputError("Probabilities need a model that was made with probability=True.")
        matrix = self.design.matrix(newdata)
        self._warn_if_reordered(newdata)
        if has_missing(matrix.values).any():
            raise UnsupportedError("newdata has missing values; R leaves such rows out unsaid.")
        require_finite(matrix, "newdata")
        points = Points(self.x_scale(matrix.values))
        flags = decision_values, probability
        return self.classify(points, matrix.rows, *flags, threads=thread_count(n_jobs))

    def _warn_if_reordered(self, newdata: Any) -> None:
        names = getattr(newdata, "features", getattr(newdata, "columns", None))
        given, own = [] if names is None else list(names), list(self.design.variables)
        if given != own and set(given) == set(own) and not self.design.levels:
            warnings.warn(
                "The columns of newdata are in another order, and were matched by name. "
                "Without a formula, R takes them by position.",
                stacklevel=4,
            )

    def classify(
        self, points: Points, rows: Any, decision_values: bool, probability: bool, threads: int
    ) -> Any:
        """`predict`, for points that are checked and scaled."""
        classes, machine = len(self.labels), self._machine()
        chosen, names = np.empty(len(points), np.int64), [self.levels[i] for i in self.labels]
        kept = np.empty((len(points) if decision_values else 0, len(self.rho)))
        shares = np.empty((len(points) if probability else 0, classes))
        step = max(_CELLS_AT_ONCE // classes**2, 256)
        for start in range(0, len(points), step):
            part = np.arange(start, min(start + step, len(points)))
            decisions = machine.decisions(points, part, threads)
            if decision_values:
                kept[start : start + step] = decisions
            if probability and self.prob_a is not None and self.prob_b is not None:
                shares[part] = probabilities(decisions, self.prob_a, self.prob_b, classes)
            chosen[part] = (
                shares[part].argmax(axis=1) if probability else winners(decisions, classes)
            )
        plain = pd.Categorical.from_codes(self.labels[chosen], list(self.levels))
        if not (decision_values or probability):
            return plain
        result = SvmPrediction(plain)
        if decision_values:
            pairs = [f"{first}/{second}" for first, second in combinations(names, 2)]
            result.decision_values = pd.DataFrame(kept, rows, pairs, copy=False)
        if probability:
            result.probabilities = pd.DataFrame(shares, rows, names, copy=False)
        return result

    def _machine(self) -> Machine:
        vectors, places = np.nonzero(self.coefs)
        own = np.repeat(np.arange(len(self.n_sv)), self.n_sv)[vectors]
        other = places + (places >= own)
        numbers = np.zeros((len(self.n_sv), len(self.n_sv)), np.int64)
        numbers[np.triu_indices(len(numbers), 1)] = np.arange(len(self.rho))
        parts = self.coefs[vectors, places], ((numbers + numbers.T)[own, other], vectors)
        by_pair = sparse.csr_array(parts, shape=(len(self.rho), self.sv.shape[0]))
        if self.sv.shape[1] != len(self.design.assign):
            raise InputError("The support vectors do not have the model's columns.")
        return Machine(
            self.sv, by_pair, self.rho, LINEAR if self.kernel == "linear" else self.gamma
        )

    def __repr__(self) -> str:
        return (
            f"<svm, {self.kernel} kernel, cost {self.cost:g}: {len(self.labels)} classes, "
            f"{self.tot_n_sv:,} support vectors>"
        )
