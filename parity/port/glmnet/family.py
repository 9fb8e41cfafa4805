"""What the path of lambdas needs from a kind of response."""

from abc import ABC, abstractmethod

import numpy as np

from parity.port.errors import InputError
from parity.port.glmnet.arithmetic import lane_sum
from parity.port.glmnet.columns import Columns
from parity.port.glmnet.descent import SMALLEST, Goal, Quadratic, Search


class Family(ABC):
    """A fit in progress. It starts as the null model, with its gradients in `search`."""

    coefficients: np.ndarray  # by class and standardised column, with the intercepts last
    null_loss: float  # half the null deviance, for each unit of weight

    def __init__(self, x: Columns, search: Search, codes: np.ndarray, weights: np.ndarray) -> None:
        self.x, self.search, self.codes, self.weights = x, search, codes, weights
        rows, columns = len(codes), len(search.factor)
        self.problem = Quadratic(
            residual=np.zeros(rows),
            variance=np.zeros(rows),
            ones=np.ones(rows),
            sums=np.zeros(4),
            moment=np.zeros(columns),
            curvature=np.zeros(columns),
            before=np.zeros(columns + 1),
            wake=np.zeros(columns),
        )

    def share(self, code: int) -> float:
        """The part of all the weight that is in one class."""
        share = lane_sum(self.weights * (self.codes == code))
        if not SMALLEST < share < 1 - SMALLEST:
            raise InputError("A class of y has almost no weight; give it more, or drop the class.")
        return share

    @abstractmethod
    def solve(self, goal: Goal) -> tuple[int, float]:
        """Go on to the next lambda. Gives how the search ended, and the loss."""
