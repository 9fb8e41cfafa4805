"""What `train` needs from a kind of model."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from parity.port.base.matrix import NamedMatrix
from parity.port.base.random import RandomState, RandomStream
from parity.port.errors import UnsupportedError

Grid = Mapping[str, np.ndarray]  # the candidates' values of each tuning parameter


class Method(ABC):
    """One of caret's methods, set up on the data of one `train`. Threads share it."""

    name: ClassVar[str]  # as in train(method=...)
    label: ClassVar[str]  # the first line of the printout
    parameters: ClassVar[tuple[str, ...]]
    model_type: ClassVar[type]
    supported_options: ClassVar[Collection[str]]

    def __init__(self, x: NamedMatrix, y: pd.Categorical, options: Mapping[str, Any]) -> None:
        if refused := [name for name in options if name not in self.supported_options]:
            raise UnsupportedError(
                f"{refused[0]} is not supported by train(method={self.name!r}), which passes "
                f"only these on to the model: {', '.join(self.supported_options)}."
            )
        self.x, self.y, self.options = x, y, options

    @abstractmethod
    def grid(self, length: int, stream: RandomStream) -> Grid:
        """The default candidates, taking the draws that R takes to find them."""

    @abstractmethod
    def complexity(self, grid: Grid) -> np.ndarray:
        """A number for each candidate; among those with the best score, the least wins."""

    @abstractmethod
    def fits_per_resample(self, grid: Grid) -> int:
        """How many models R fits to score the grid. Each has a seed of its own."""

    @abstractmethod
    def holdout_classes(
        self, train: np.ndarray, test: np.ndarray, grid: Grid, streams: Sequence[RandomStream]
    ) -> np.ndarray:
        """For each candidate, fitted to the rows `train`, the class codes of the rows `test`."""

    @abstractmethod
    def final_model(self, best: Mapping[str, float], stream: RandomStream) -> Any:
        """The model of all the rows."""

    @staticmethod
    @abstractmethod
    def predict(model: Any, x: Any, probabilities: bool, random_state: RandomState) -> Any:
        """Classes as a Categorical, or their probabilities as a table."""

    @staticmethod
    @abstractmethod
    def importance(model: Any) -> pd.DataFrame:
        """What caret's ``varImp`` gives for the model, unscaled."""
