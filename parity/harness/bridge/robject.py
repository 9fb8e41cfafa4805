"""R values as they cross the bridge: a type, data and attributes, with every bit kept."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from parity.errors import UnsupportedError

NA_INTEGER = np.iinfo(np.int32).min


@dataclass(frozen=True, eq=False)
class MostlyZero:
    """A long double vector, held as the positions and values of its non-zero bit patterns."""

    size: int
    positions: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, vector: np.ndarray) -> "MostlyZero":
        positions = np.flatnonzero(vector.view(np.int64))
        return cls(len(vector), positions, vector[positions])

    def __len__(self) -> int:
        return self.size

    def dense(self) -> np.ndarray:
        vector = np.zeros(self.size)
        vector[self.positions] = self.values
        return vector


@dataclass(frozen=True, eq=False)
class RObject:
    """One R value.

    `type` is R's `typeof`. `data` is a NumPy array for numbers (logicals are int32, and
    `NA_INTEGER` is missing), or `MostlyZero`; a list of str or None for character; a list of
    `RObject` for a list. An S4 object is an empty list with its slots as attributes ``@name``.
    """

    type: str
    data: Any = ()
    attrs: Mapping[str, "RObject"] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.data)

    __iter__ = None  # or Python would index it by 0, 1, ... and get NULL for ever

    def __getitem__(self, name: str) -> "RObject":
        """The list element of this name; NULL if there is none, as with R's ``$``."""
        names = self.names or ()
        return self.data[names.index(name)] if name in names else NULL

    def attr(self, name: str) -> "RObject":
        return self.attrs.get(name, NULL)

    def items(self) -> Iterator[tuple[str, "RObject"]]:
        return zip(self.names or (), self.data, strict=True)

    @property
    def is_null(self) -> bool:
        return self.type == "NULL"

    @property
    def names(self) -> list[str] | None:
        return self.attrs["names"].data if "names" in self.attrs else None

    @property
    def classes(self) -> list[str]:
        return list(self.attr("class").data)

    @property
    def array(self) -> np.ndarray:
        """The numbers as a flat, dense array."""
        if self.type == "list":
            raise UnsupportedError("an R list is not a vector of numbers or of text")
        return self.data.dense() if isinstance(self.data, MostlyZero) else np.asarray(self.data)

    @property
    def scalar(self) -> Any:
        """The only element, as a Python str, float, int or bool."""
        (value,) = self.data
        if self.type == "logical":
            return bool(value)
        return value.item() if isinstance(value, np.generic) else value


NULL = RObject("NULL")


def strings(*values: str | None) -> RObject:
    return RObject("character", list(values))


def named_list(values: Mapping[str, RObject], **attrs: RObject) -> RObject:
    return RObject("list", list(values.values()), {"names": strings(*values), **attrs})
