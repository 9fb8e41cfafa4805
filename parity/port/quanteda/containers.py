"""The three results: a corpus, tokens, and a document-feature matrix."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from parity.port.errors import InputError
from parity.port.quanteda.arguments import as_strings
from parity.port.quanteda.coded import Coded, take
from parity.port.quanteda.documents import Axis, Documents
from parity.port.quanteda.printing import format_corpus, format_dfm, format_tokens


@dataclass(frozen=True, eq=False, repr=False)
class Corpus(Documents):
    """Texts with their names and variables.

    ``x[0]`` and ``x["text1"]`` give one text, like R's ``[[``. A slice, a mask or a list of
    positions or names gives those documents as a `Corpus`, like R's ``[``.
    """

    texts: list[str]
    documents: list[str]

    def __len__(self) -> int:
        return len(self.documents)

    def __iter__(self) -> Iterator[str]:
        return iter(self.texts)

    def __getitem__(self, key: Any) -> Any:
        positions = self._rows.positions(key)
        return self.texts[positions[0]] if _is_one(key) else self.taken(positions)

    def _content_taken(self, positions: np.ndarray) -> "Corpus":
        return replace(self, texts=take(self.texts, positions))

    def __repr__(self) -> str:
        return format_corpus(self.documents, self.texts, self.docvars)


@dataclass(frozen=True, eq=False, repr=False)
class Tokens(Documents):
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
    keyed: bool = False
    """Made by tokens_lookup(), whose types are all the keys, in the dictionary's order."""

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
        positions = self._rows.positions(key)
        return self.coded.decode(positions[0]) if _is_one(key) else self.taken(positions)

    def _content_taken(self, positions: np.ndarray) -> "Tokens":
        return self.recoded(self.coded.taken(positions).compacted())

    def __repr__(self) -> str:
        return format_tokens(self.documents, self, self.docvars)


@dataclass(frozen=True, eq=False, repr=False)
class Dfm(Documents):
    """A sparse matrix with a row for each document and a column for each feature.

    ``x[rows]``, ``x[rows, columns]`` and ``x[:, columns]`` give a `Dfm`. Each is a slice, a mask,
    or one or more positions or names.
    """

    matrix: sparse.csc_array
    documents: list[str]
    features: list[str]
    scheme_tf: str = "count"
    """The term weighting that has been applied."""
    scheme_df: str = "unary"
    """The document-frequency weighting that has been applied."""
    concatenator: str = "_"
    ngram: tuple[int, ...] = (1,)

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

    def columns_taken(self, positions: np.ndarray) -> "Dfm":
        """The features at these positions."""
        features = take(self.features, positions)
        return replace(self, matrix=self.matrix[:, positions], features=features)

    __iter__ = None  # or Python would iterate by indexing

    def __getitem__(self, key: Any) -> "Dfm":
        if isinstance(key, tuple) and len(key) > 2:
            raise InputError("A dfm has rows and columns only; put several positions in a list.")
        rows, columns, *_ = (*key, ..., ...) if isinstance(key, tuple) else (key, ...)
        chosen = (
            self if _is_all(columns) else self.columns_taken(self.feature_axis.positions(columns))
        )
        return chosen if _is_all(rows) else chosen.taken(self._rows.positions(rows))

    def _content_taken(self, positions: np.ndarray) -> "Dfm":
        if np.all(positions[1:] > positions[:-1]):
            return replace(self, matrix=self.matrix[positions])
        return replace(self, matrix=self.matrix.tocsr()[positions].tocsc())  # which sorts the rows

    @cached_property
    def feature_axis(self) -> Axis:
        return Axis(self.features, "feature")

    def __repr__(self) -> str:
        return format_dfm(self.matrix, self.documents, self.features, self.docvars)


def _is_one(key: Any) -> bool:
    return isinstance(key, str | int | np.integer) and not isinstance(key, bool)


def _is_all(key: Any) -> bool:
    return key is ... or (isinstance(key, slice) and key == slice(None))
