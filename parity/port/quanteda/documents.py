"""What a corpus, tokens and a dfm share: named documents with variables, and choosing some."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from parity.port.errors import InputError
from parity.port.quanteda.coded import take


class UnknownNameError(InputError, KeyError):
    """No document or feature has this name."""

    __str__ = InputError.__str__


class OutOfBoundsError(InputError, IndexError):
    """No document or feature is at this position."""


@dataclass(frozen=True, eq=False)
class Origins:
    """R's ``docid``: document i began as ``names[codes[i]]``. Some names may be out of use."""

    names: list[str]
    codes: np.ndarray
    segments: np.ndarray | None = None
    """R's ``segid``: each document's number among those of its origin. None if all are 1."""

    @classmethod
    def of(cls, names: list[str]) -> "Origins":
        """The distinct names in order of first appearance, and which each one is."""
        numbers: dict[str, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(numbers.__getitem__, names), np.int64, len(names))
        return cls(list(numbers), codes)

    @property
    def segids(self) -> np.ndarray:
        return np.ones(len(self.codes), np.int64) if self.segments is None else self.segments

    def taken(self, positions: np.ndarray) -> "Origins":
        segments = None if self.segments is None else self.segments[positions]
        return Origins(self.names, self.codes[positions], segments)

    def in_use(self) -> "Origins":
        """Without the names that no document has."""
        used = np.bincount(self.codes, minlength=len(self.names)) > 0
        if used.all():
            return self
        names = take(self.names, np.flatnonzero(used))
        return Origins(names, (np.cumsum(used) - 1)[self.codes], self.segments)

    def numbered(self) -> tuple[list[str], "Origins"]:
        """Names that tell the documents apart, a.1, a.2, b.1, in the order of their old numbers."""
        order = np.lexsort((self.segids, self.codes))
        ordered = self.codes[order]
        segments = np.empty(len(order), np.int64)
        segments[order] = np.arange(1, len(order) + 1) - np.searchsorted(ordered, ordered)
        pairs = zip(take(self.names, self.codes), segments.tolist(), strict=True)
        return [f"{name}.{number}" for name, number in pairs], replace(self, segments=segments)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Documents:
    """The base of `Corpus`, `Tokens` and `Dfm`. `dataclasses.replace` keeps these fields."""

    docvars: pd.DataFrame | None = None
    """A row for each document, or None if there are no variables. Read it with `docvars`."""
    origins: Origins | None = None
    """None while the documents are as they were first named and ordered."""

    if TYPE_CHECKING:  # each kind declares it, in its own place among the fields

        @property
        def documents(self) -> list[str]: ...

    @property
    def documents_and_variables(self) -> dict[str, Any]:
        """The keywords that give a new object these documents."""
        return {"documents": self.documents, "docvars": self.docvars, "origins": self.origins}

    @cached_property
    def docids(self) -> Origins:
        return self.origins or Origins(self.documents, np.arange(len(self.documents)))

    @property
    def names_repeat(self) -> bool:
        """As they can after rbind()."""
        return self.origins is not None and _repeat(self.documents)

    def require_distinct_names(self, job: str) -> None:
        """R fails wherever it makes a new dfm under these documents' names."""
        if self.names_repeat:
            raise InputError(f"Cannot {job} while documents share names; see with_docnames().")

    def taken(self, positions: np.ndarray) -> Self:
        """The documents at these positions. If any name repeats, all are numbered, as in R."""
        names, origins = take(self.documents, positions), self.docids.taken(positions)
        may_repeat = self.origins is not None or np.any(np.diff(np.sort(positions)) == 0)
        if may_repeat and _repeat(names):
            names, origins = origins.numbered()
        table = self.docvars
        return replace(
            self._content_taken(positions),
            documents=names,
            docvars=None if table is None else table.take(positions).reset_index(drop=True),
            origins=origins,
        )

    def _content_taken(self, positions: np.ndarray) -> Any:
        raise NotImplementedError

    @cached_property
    def _rows(self) -> "Axis":
        return Axis(self.documents, "document")


def _repeat(names: list[str]) -> bool:
    return len(set(names)) < len(names)


def require_documents(x: object) -> None:
    if not isinstance(x, Documents):
        raise InputError(f"x must be a corpus, tokens or a dfm, not a {type(x).__name__}.")


@dataclass(frozen=True, eq=False)
class Axis:
    """The documents or the features, as they are indexed."""

    names: Sequence[str]
    noun: str

    def positions(self, key: Any) -> np.ndarray:
        """Those that a slice, a mask, or one or more positions or names choose."""
        if isinstance(key, slice):
            return np.arange(*key.indices(len(self.names)))
        chosen = _flat(key)
        kind = pd.api.types.infer_dtype(chosen, skipna=False) if len(chosen) else "integer"
        if kind == "string":
            return self._named(chosen.tolist())
        if kind == "integer":
            return self._numbered(chosen.astype(np.int64))
        if kind == "boolean" and len(chosen) == len(self.names):
            return np.flatnonzero(chosen)
        raise InputError(
            f"Choose {self.noun}s by whole numbers, by names, or by a mask of {len(self.names)} "
            "truth values, with none missing."
        )

    def find(self, names: Sequence[str]) -> np.ndarray:
        """The first position of each name, or -1."""
        position_of = self._position_of.get
        return np.array([position_of(name, -1) for name in names], np.int64)

    @cached_property
    def _position_of(self) -> dict[str, int]:
        return dict(zip(reversed(self.names), reversed(range(len(self.names))), strict=True))

    def _named(self, names: list[str]) -> np.ndarray:
        found = self.find(names)
        if found.min() < 0:
            raise UnknownNameError(f"No {self.noun} is called {names[found.argmin()]!r}.")
        return found

    def _numbered(self, positions: np.ndarray) -> np.ndarray:
        size = len(self.names)
        outside = positions[(positions < -size) | (positions >= size)]
        if len(outside):
            raise OutOfBoundsError(
                f"Position {outside[0]} is not among the {size} {self.noun}s, which count from 0."
            )
        return np.where(positions < 0, positions + size, positions)


def _flat(key: Any) -> np.ndarray:
    if not hasattr(key, "dtype"):
        key = np.array(list(key) if pd.api.types.is_list_like(key) else key, object)
    return np.asarray(key).ravel()
