"""The two results: tokens, and a document-feature matrix."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from parity.port.errors import InputError
from parity.port.quanteda.arguments import as_strings
from parity.port.quanteda.coded import Coded, take
from parity.port.quanteda.printing import format_dfm, format_tokens


@dataclass(frozen=True, eq=False, repr=False)
class Tokens:
    """Tokenized documents. A pad, left in place of a removed token, is "".

    ``x[0]`` and ``x["text1"]`` give one document's tokens, like R's ``[[``. A slice, a mask or a
    list of positions or names gives those documents as `Tokens`, like R's ``[``.
    """

    coded: Coded
    """Its types are all in use, and in order of first appearance."""
    documents: list[str]
    concatenator: str = "_"
    ngram: tuple[int, ...] = (1,)
    blank_type: bool = False
    """R lists "" as a type when an object's only type is removed, and dfm() gives it a column."""

    @property
    def types(self) -> list[str]:
        """The distinct tokens in order of first appearance, without the pad."""
        return [""] if self.blank_type else self.coded.strings[1:]

    def recoded(self, coded: Coded) -> "Tokens":
        """These tokens after a change that leaves `coded`."""
        emptied = len(coded.strings) == 1 and len(self.coded.strings) + self.blank_type == 2
        return replace(self, coded=coded, blank_type=emptied)

    def to_list(self) -> list[list[str]]:
        """Each document's tokens."""
        return list(self)

    def __len__(self) -> int:
        return len(self.documents)

    def __iter__(self) -> Iterator[list[str]]:
        return map(self.coded.decode, range(len(self)))

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str | int | np.integer):
            return self.coded.decode(self._position(key))
        if isinstance(key, slice) or np.asarray(key).dtype == bool:
            positions = np.arange(len(self))[key]
        else:
            positions = np.array([self._position(one) for one in key], np.int64)
        if len(np.unique(positions)) < len(positions):
            raise InputError("A document can be chosen only once: its name must stay unique.")
        chosen = self.coded.taken(positions).compacted()
        return replace(self.recoded(chosen), documents=take(self.documents, positions))

    def _position(self, key: Any) -> int:
        return self._positions[key] if isinstance(key, str) else range(len(self))[key]

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.documents)}

    def __repr__(self) -> str:
        return format_tokens(self.documents, self)


@dataclass(frozen=True, eq=False, repr=False)
class Dfm:
    """A sparse matrix with a row for each document and a column for each feature."""

    matrix: sparse.csc_array
    documents: list[str]
    features: list[str]
    scheme_tf: str = "count"
    """The term weighting that has been applied."""
    scheme_df: str = "unary"
    """The document-frequency weighting that has been applied."""

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.documents), len(self.features)

    def with_features(self, names: str | Iterable[str]) -> "Dfm":
        """The same matrix with its columns renamed."""
        features = as_strings(names, "names")
        if len(features) != len(self.features):
            raise InputError(
                f"Give {len(self.features)} names, one a feature, not {len(features)}."
            )
        return replace(self, features=features)

    def __repr__(self) -> str:
        return format_dfm(self.matrix, self.documents, self.features)
