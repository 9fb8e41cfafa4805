"""What the parts of a model share.

The fields of every `Part` are the model file's schema, so a field keeps its name and meaning for
good. A part checks itself when it is made: nothing else stands between a file and the kernels.
"""

from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import ConfigDict, Field
from scipy import sparse

from parity.errors import InputError

Names = Annotated[list[str], Field(fail_fast=True)]
Matrix = np.ndarray | sparse.csc_array


@dataclass(frozen=True, eq=False, repr=False)
class Part:
    __pydantic_config__ = ConfigDict(arbitrary_types_allowed=True, extra="forbid")


class Outcome(NamedTuple):
    """Each row's class and the probabilities of all; in a regression, 0 and one value.

    A row that could not be predicted has -1 and NaN.
    """

    choice: np.ndarray
    cells: np.ndarray


def require(holds: Any, part: str) -> None:
    if not holds:
        raise InputError(f"The model cannot be right: see its {part}.")


def require_array(array: np.ndarray, name: str, kind: type, *shape: int | None) -> None:
    """The array has this type and shape, in which None is any length."""
    lengths = zip(array.shape, shape, strict=False)
    require(array.dtype == kind and array.ndim == len(shape), name)
    require(all(wanted in (None, length) for length, wanted in lengths), name)


def require_finite(array: np.ndarray, name: str, *shape: int | None) -> None:
    require_array(array, name, np.float64, *shape)
    require(np.isfinite(array).all(), name)


def require_positions(array: np.ndarray, name: str, below: int) -> None:
    require_array(array, name, np.int64, None)
    require(np.all((array >= 0) & (array < below)), name)


def require_distinct(names: list[str], name: str) -> None:
    require(len(set(names)) == len(names), name)
