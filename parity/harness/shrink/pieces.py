"""A call's arguments in forms that can be cut down, given to R again and written as code."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import sparse

from parity.errors import UnsupportedError
from parity.harness.bridge import from_r
from parity.harness.bridge.robject import NA_INTEGER, NULL, RObject, strings
from parity.harness.bridge.to_r import Call, to_r
from parity.harness.compare import kind_of

Keep = Sequence[int]  # ascending positions

_DENSE_CELLS = 100  # a dfm up to this size is written as a plain matrix
_PAD = "<pad>"
_UNWEIGHTED = {"weight_tf": "count", "weight_df": "unary"}
_CONTROL = ("method", "number", "repeats", "index", "indexOut", "seeds")


class Piece:
    """An argument. Each kind says what it has to drop: rows, columns, or parts of its texts."""

    @property
    def rows(self) -> int:
        return 0

    @property
    def columns(self) -> int:
        return 0

    @property
    def texts(self) -> Sequence[str | None]:
        return ()

    def take_rows(self, keep: Keep) -> Self:
        return self

    def take_columns(self, keep: Keep) -> Self:
        return self

    def with_text(self, position: int, text: str) -> Self:
        return self

    def follow_rows(self, count: int, keep: Keep) -> Self:
        """Adjust to other arguments, of `count` rows, losing some."""
        return self

    def for_r(self) -> RObject | Call:
        raise NotImplementedError


def _take(items: Sequence[Any], keep: Keep) -> list[Any]:
    return [items[i] for i in keep]


def _elements(value: RObject, keep: Any) -> RObject:
    """R's ``value[keep]``, with its other attributes."""
    if value.is_null:
        return value
    data = _take(value.data, keep) if isinstance(value.data, list) else value.array[keep]
    names = {"names": _elements(value.attr("names"), keep)} if value.names else {}
    return RObject(value.type, data, {**value.attrs, **names})


def _with(value: RObject, attrs: dict[str, RObject]) -> RObject:
    return replace(value, attrs={**value.attrs, **attrs})


@dataclass(frozen=True)
class Fixed(Piece):
    value: RObject | Call

    def for_r(self) -> RObject | Call:
        return self.value


@dataclass(frozen=True)
class Vector(Piece):
    """A vector, list or factor. A factor's columns are its levels, of which it needs those used."""

    value: RObject

    @property
    def rows(self) -> int:
        return len(self.value)

    @property
    def columns(self) -> int:
        return len(self.value.attr("levels"))

    @property
    def texts(self) -> Sequence[str | None]:
        return self.value.data if self.value.type == "character" else ()

    def take_rows(self, keep: Keep) -> Self:
        return replace(self, value=_elements(self.value, keep))

    def take_columns(self, keep: Keep) -> Self:
        codes = self.value.array
        kept = np.union1d(keep, codes[codes != NA_INTEGER] - 1).astype(int)
        codes = np.where(codes == NA_INTEGER, codes, np.searchsorted(kept + 1, codes) + 1)
        levels = _elements(self.value.attr("levels"), kept)
        value = replace(self.value, data=codes.astype(np.int32))
        return replace(self, value=_with(value, {"levels": levels}))

    def with_text(self, position: int, text: str) -> Self:
        texts = [*self.texts[:position], text, *self.texts[position + 1 :]]
        return replace(self, value=replace(self.value, data=texts))

    def for_r(self) -> RObject:
        return self.value


@dataclass(frozen=True)
class Table(Piece):
    """A data.frame. One column past its last stands for the unused levels of its factors."""

    value: RObject

    @property
    def rows(self) -> int:
        return from_r.row_count(self.value)

    @property
    def columns(self) -> int:
        return len(self.value) + 1

    def take_rows(self, keep: Keep) -> Self:
        names = from_r.row_names(self.value)
        rows = strings(*_take(names, keep)) if names else to_r([None, -len(keep)])
        value = replace(self.value, data=[_elements(column, keep) for column in self.value.data])
        return replace(self, value=_with(value, {"row.names": rows}))

    def take_columns(self, keep: Keep) -> Self:
        if keep[-1] == len(self.value):
            return replace(self, value=_elements(self.value, keep[:-1]))
        value = _elements(self.value, keep)
        columns = [Vector(c).take_columns([]).value if Vector(c).columns else c for c in value.data]
        return replace(self, value=replace(value, data=columns))

    def for_r(self) -> RObject:
        return self.value


@dataclass(frozen=True)
class Matrix(Piece):
    value: RObject

    @property
    def rows(self) -> int:
        return from_r.shape(self.value)[0]

    @property
    def columns(self) -> int:
        return from_r.shape(self.value)[1]

    def take_rows(self, keep: Keep) -> Self:
        return self._part(keep, range(self.columns))

    def take_columns(self, keep: Keep) -> Self:
        return self._part(range(self.rows), keep)

    def _part(self, rows: Keep, columns: Keep) -> Self:
        cells = np.add.outer(np.multiply(columns, self.rows), rows).ravel()
        attrs = {"dim": to_r([len(rows), len(columns)])}
        if names := self.value.attrs.get("dimnames"):
            axes = [_elements(names.data[0], rows), _elements(names.data[1], columns)]
            attrs["dimnames"] = replace(names, data=axes)
        return replace(self, value=_with(_elements(self.value, cells), attrs))

    def for_r(self) -> RObject:
        return self.value


@dataclass(frozen=True)
class Sparse(Piece):
    """A dgCMatrix or, if it has `schemes`, a dfm."""

    cells: sparse.csc_array
    row_names: RObject
    column_names: RObject
    schemes: dict[str, str] | None = None

    @property
    def rows(self) -> int:
        return self.cells.shape[0]

    @property
    def columns(self) -> int:
        return self.cells.shape[1]

    def take_rows(self, keep: Keep) -> Self:
        names = _elements(self.row_names, keep)
        return replace(self, cells=self.cells[keep, :], row_names=names)

    def take_columns(self, keep: Keep) -> Self:
        names = _elements(self.column_names, keep)
        return replace(self, cells=self.cells[:, keep], column_names=names)

    def for_r(self) -> Call:
        if self.schemes is None:
            return self._matrix(dense=False)
        dfm = Call("quanteda::as.dfm", self._matrix(self.rows * self.columns <= _DENSE_CELLS))
        if self.schemes == _UNWEIGHTED:
            return dfm
        usual = Call("base::attr", Call("quanteda::as.dfm", Call("base::matrix", 0.0)), "meta")
        schemes = {name: {"scheme": scheme} for name, scheme in self.schemes.items()}
        meta = Call("utils::modifyList", usual, {"object": schemes})
        return Call("base::attr<-", dfm, "meta", meta)

    def _matrix(self, dense: bool) -> Call:
        names = RObject("list", [self.row_names, self.column_names])
        if dense:
            return Call("base::matrix", self.cells.toarray().ravel("F"), self.rows, dimnames=names)
        cells = self.cells.tocoo()
        parts = {"i": cells.row + 1, "j": cells.col + 1, "x": cells.data, "dims": cells.shape}
        return Call("Matrix::sparseMatrix", **parts, dimnames=names)


@dataclass(frozen=True)
class Documents(Piece):
    """Tokens. Their columns are the tokens themselves, counted through all the documents."""

    names: list[str]
    tokens: list[list[str]]  # a pad is ""
    concatenator: str

    @property
    def rows(self) -> int:
        return len(self.tokens)

    @property
    def columns(self) -> int:
        return sum(map(len, self.tokens))

    @property
    def texts(self) -> list[str]:
        return [token for document in self.tokens for token in document]

    def take_rows(self, keep: Keep) -> Self:
        return replace(self, names=_take(self.names, keep), tokens=_take(self.tokens, keep))

    def take_columns(self, keep: Keep) -> Self:
        kept, places = set(keep), iter(range(self.columns))
        return replace(self, tokens=[[t for t in d if next(places) in kept] for d in self.tokens])

    def with_text(self, position: int, text: str) -> Self:
        places = iter(range(self.columns))
        tokens = [[text if next(places) == position else t for t in d] for d in self.tokens]
        return replace(self, tokens=tokens)

    def for_r(self) -> Call:
        documents = [strings(*(token or _PAD for token in d)) for d in self.tokens]
        listed = RObject("list", documents, {"names": strings(*self.names)})
        options = {} if self.concatenator == "_" else {"concatenator": self.concatenator}
        tokens = Call("quanteda::as.tokens", listed, **options)
        if "" not in self.texts:
            return tokens
        # as.tokens drops "", so a pad is made the way a user's was.
        return Call("quanteda::tokens_remove", tokens, _PAD, padding=True)


@dataclass(frozen=True)
class Control(Piece):
    """caret's trainControl, whose resamples name rows of the other arguments."""

    fields: dict[str, RObject]

    def follow_rows(self, count: int, keep: Keep) -> Self:
        indexes = {n: self.fields[n] for n in ("index", "indexOut") if n in self.fields}
        resamples = [rows.array for index in indexes.values() for rows in index.data]
        if any(rows.max(initial=0) > count for rows in resamples):
            return self
        moved = np.zeros(count + 1, np.int32)
        moved[np.add(keep, 1)] = np.arange(1, len(keep) + 1)

        def follow(index: RObject) -> RObject:
            found = (moved[rows.array.astype(int)] for rows in index.data)
            return replace(index, data=[RObject("integer", rows[rows > 0]) for rows in found])

        return replace(self, fields=self.fields | {n: follow(i) for n, i in indexes.items()})

    def for_r(self) -> Call:
        return Call("caret::trainControl", **self.fields)


def piece_of(name: str, value: RObject) -> Piece:
    """Raises UnsupportedError for an argument that code cannot spell out, such as a fit."""
    if "formula" in value.classes:
        return Fixed(Call("stats::as.formula", value.scalar))
    if "tokens" in value.classes:
        return _documents(value)
    if {"dfm", "dgCMatrix"} & set(value.classes):
        return _sparse(value)
    if kind_of(value) == "control":
        # trainControl's own defaults here are NULL and NA.
        return Control({n: value[n] for n in _CONTROL if value[n].type not in ("NULL", "logical")})
    if not _is_data(value):
        what = next((c for c in value.classes if c != "parity_opaque"), "list of objects")
        raise UnsupportedError(f"its argument {name} ({what}) cannot be written out as code")
    if "data.frame" in value.classes:
        return Table(value)
    if from_r.is_matrix(value):
        return Matrix(value)
    return Fixed(value) if value.is_null or "dim" in value.attrs else Vector(value)


def _is_data(value: RObject) -> bool:
    if value.type != "list":
        return not from_r.is_code(value) and value.type not in ("complex", "raw")
    is_plain = not value.classes or "data.frame" in value.classes
    return is_plain and all(map(_is_data, value.data))


def _documents(value: RObject) -> Documents:
    types = ["", *value.attr("types").data]
    tokens = [_take(types, document.array.astype(int).tolist()) for document in value.data]
    concatenator = value.attr("meta")["object"]["concatenator"].scalar
    return Documents(list(value.attr("docvars")["docname_"].data), tokens, concatenator)


def _sparse(value: RObject) -> Sparse:
    rows, columns = (NULL if n is None else strings(*n) for n in from_r.axis_names(value))
    meta = value.attr("@meta")["object"]
    schemes = None if meta.is_null else {n: meta[n]["scheme"].scalar for n in _UNWEIGHTED}
    return Sparse(sparse.csc_array(from_r.cells(value)), rows, columns, schemes)
