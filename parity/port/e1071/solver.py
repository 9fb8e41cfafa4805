"""Pairs of classes, solved by scikit-learn's libsvm.

libsvm stops short of the optimum, at a place that depends on the order of the rows and on every bit
of the kernel. Given R's, it takes R's path.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from parity.port.base.matrix import dense
from parity.port.e1071.kernel import LINEAR, Machine, Points

# The kernel of this many rows fills 512 MB. With more, libsvm computes what it needs as it goes.
_MOST_ROWS_PRECOMPUTED = 8192
_SMALL_CLASS = 200
_MOST_ITERATIONS = 10_000_000  # where R gives up, with a warning
_NEVER_USED = np.random.RandomState(0)  # or scikit-learn would draw from NumPy's own stream


@dataclass(frozen=True)
class Settings:
    """What all the pairs of one machine share. `threads` are for each problem's own use."""

    points: Points
    gamma: float
    tolerance: float
    shrinking: bool
    threads: int


class Solution(NamedTuple):
    """The support vectors' rows and weights against each other class, and each pair's rho."""

    rows: np.ndarray
    coefs: np.ndarray
    rho: np.ndarray


def suits_one_call(members: Sequence[np.ndarray]) -> bool:
    """Whether the classes are so small that a call to scikit-learn costs more than a pair does."""
    rows = sum(map(len, members))
    return rows <= min(_MOST_ROWS_PRECOMPUTED, _SMALL_CLASS * len(members))


class Problem:
    """The rows of two or more classes, class by class, and the cost of an error in each."""

    def __init__(
        self, settings: Settings, members: Sequence[np.ndarray], costs: np.ndarray
    ) -> None:
        self.rows = np.concatenate(members)
        self.classes = np.arange(len(members)).repeat(list(map(len, members)))
        self._settings, self._costs, self._gram = settings, costs, None
        if len(self.rows) <= _MOST_ROWS_PRECOMPUTED:
            self._gram = settings.points.gram(self.rows, settings.gamma, settings.threads)

    def solve(self, part: np.ndarray | None = None) -> Solution:
        """On all the rows, or on those at the positions `part`, in that order."""
        import sklearn
        from sklearn.svm import SVC

        chosen = slice(None) if part is None else part
        rows, classes, (kernel, x) = self.rows[chosen], self.classes[chosen], self._input(part)
        machine = SVC(
            kernel=kernel,
            gamma=max(self._settings.gamma, 0),
            tol=self._settings.tolerance,
            shrinking=self._settings.shrinking,
            max_iter=max(_MOST_ITERATIONS, 100 * len(rows)),
            random_state=_NEVER_USED,
        )
        with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
            machine.fit(x, classes, sample_weight=self._costs[classes])
        sign = -1 if len(self._costs) == 2 else 1  # there scikit-learn turns libsvm's signs round
        coefs, rho = sign * dense(machine.dual_coef_).T, 0.0 - sign * machine.intercept_
        return Solution(rows[machine.support_], coefs, rho)

    def _input(self, part: np.ndarray | None) -> tuple[str, Any]:
        if self._gram is not None:
            return "precomputed", self._gram if part is None else self._gram[np.ix_(part, part)]
        # Sparse, since scikit-learn's dense libsvm adds in BLAS's order.
        x = self._settings.points.matrix[self.rows if part is None else self.rows[part]]
        x.indices, x.indptr = x.indices.astype(np.int32), x.indptr.astype(np.int32)
        return "linear" if self._settings.gamma == LINEAR else "rbf", x

    def decisions(self, solution: Solution, part: np.ndarray) -> np.ndarray:
        """For two classes, the decision values of the rows at the positions `part`."""
        points, coefs = self._settings.points, sparse.csr_array(solution.coefs.T)
        machine = Machine(points.matrix[solution.rows], coefs, solution.rho, self._settings.gamma)
        return machine.decisions(points, self.rows[part], self._settings.threads)[:, 0]
