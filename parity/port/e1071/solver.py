"""One pair of classes, solved by scikit-learn's libsvm.

libsvm stops short of the optimum, at a place that depends on the order of the rows and on every bit
of the kernel. Given R's, it takes R's path.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from parity.port.e1071.kernel import LINEAR, Machine, Points

# The kernel of this many rows fills 512 MB. With more, libsvm computes what it needs as it goes.
_MOST_ROWS_PRECOMPUTED = 8192
_MOST_ITERATIONS = 10_000_000  # where R gives up, with a warning
_NEVER_USED = np.random.RandomState(0)  # or scikit-learn would draw from NumPy's own stream


class Pair(NamedTuple):
    """The rows of two classes, in order, and the cost of an error in each."""

    first: np.ndarray
    second: np.ndarray
    costs: tuple[float, float]


class Solution(NamedTuple):
    """The rows that are support vectors, their signed weights, and the negative intercept."""

    rows: np.ndarray
    coefs: np.ndarray
    rho: float


@dataclass(frozen=True)
class Solver:
    points: Points
    gamma: float
    tolerance: float
    shrinking: bool
    threads: int

    def solve(self, pair: Pair) -> Solution:
        import sklearn
        from sklearn.svm import SVC

        rows = np.concatenate([pair.first, pair.second])
        if len(rows) <= _MOST_ROWS_PRECOMPUTED:
            kernel, x = "precomputed", self.points.gram(rows, self.gamma, self.threads)
        else:  # sparse, since scikit-learn's dense libsvm adds in BLAS's order
            kernel, x = "linear" if self.gamma == LINEAR else "rbf", self.points.matrix[rows]
            x.indices, x.indptr = sparse.safely_cast_index_arrays(x, np.int32)
        classes = np.repeat([0, 1], [len(pair.first), len(pair.second)])
        machine = SVC(
            kernel=kernel,
            gamma=max(self.gamma, 0),
            tol=self.tolerance,
            shrinking=self.shrinking,
            max_iter=max(_MOST_ITERATIONS, 100 * len(rows)),
            random_state=_NEVER_USED,
        )
        with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
            machine.fit(x, classes, sample_weight=np.array(pair.costs)[classes])
        # With two classes, scikit-learn turns libsvm's signs round.
        coefs = machine.dual_coef_.data if sparse.issparse(x) else machine.dual_coef_[0]
        return Solution(rows[machine.support_], -coefs, machine.intercept_[0] + 0.0)

    def decisions(self, solution: Solution, rows: np.ndarray) -> np.ndarray:
        """The decision values of some other rows."""
        vectors, coefs = self.points.matrix[solution.rows], sparse.csr_array(solution.coefs[None])
        machine = Machine(vectors, coefs, np.array([solution.rho]), self.gamma)
        return machine.decisions(self.points, rows, self.threads)[:, 0]
