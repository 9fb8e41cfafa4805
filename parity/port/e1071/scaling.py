"""How svm() standardises its columns."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from parity.port.base.extended import column_mean, extended_sum
from parity.port.base.matrix import dense
from parity.port.errors import UnsupportedError
from parity.port.stats.design import Design, backticked


@dataclass(frozen=True, eq=False)
class Scaling:
    """R's `x.scale`: the mean and standard deviation of each column that is `scaled`."""

    scaled: np.ndarray
    center: np.ndarray
    scale: np.ndarray

    def __call__(self, values: Any) -> Any:
        if not self.scaled.any():
            return values
        center, scale = np.zeros(len(self.scaled)), np.ones(len(self.scaled))
        center[self.scaled], scale[self.scaled] = self.center, self.scale
        centred = np.subtract(dense(values), center, order="C")
        return np.divide(centred, scale, out=centred)


def columns_to_scale(scale: Any, design: Design) -> np.ndarray:
    """`scale` is one flag, or one for each variable."""
    flags = np.atleast_1d(scale)
    if flags.dtype.kind != "b" or flags.shape not in ((1,), (len(design.variables),)):
        raise UnsupportedError("scale must be True or False, or one of those for each column of x.")
    # svm.formula() fails to recognise a factor whose name needs backticks, and scales it.
    spared = {name for name in design.levels if backticked([name]) == [name]}
    return (flags & [name not in spared for name in design.variables])[design.assign]


def scaling_of(values: Any, scaled: np.ndarray, design: Design) -> Scaling:
    """As in R, one constant column among those to be scaled leaves all of them as they are."""
    lowest, highest = dense(values.min(axis=0)), dense(values.max(axis=0))
    if (constant := np.flatnonzero(scaled & (lowest == highest).ravel())).size:
        name = design.columns[constant[0]]
        warnings.warn(f"As in R, no column is scaled, because {name!r} is constant.", stacklevel=4)
        scaled = np.zeros_like(scaled)
    columns = dense(values[:, np.flatnonzero(scaled)]).T
    center = np.array([column_mean(column) for column in columns])
    squares = [
        extended_sum((column - mean) ** 2) for column, mean in zip(columns, center, strict=True)
    ]
    return Scaling(scaled, center, np.sqrt(np.array(squares) / (values.shape[0] - 1)))
