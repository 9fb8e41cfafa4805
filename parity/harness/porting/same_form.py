"""R's value in the form of the Python value that it stands in for."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from parity.errors import UnsupportedError
from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.compare.elements import conform
from parity.harness.compare.foreign.svd import svd_like
from parity.harness.compare.grid import Grid, as_grid
from parity.harness.compare.views import view_of
from parity.port.base.matrix import NamedMatrix
from parity.port.caret import ConfusionMatrix, TrainFit, VarImp
from parity.port.irlba import Svd
from parity.port.quanteda import Corpus, Dfm, Tokens


def same_form(r: Any, model: Any, offset: int = 0) -> Any:
    """Raises UnsupportedError where R's value cannot take that form. `offset` shifts numbers."""
    if isinstance(r, RObject) and (view := view_of(r)):
        r = view.rebuild(r)
        if isinstance(model, view.python_type):
            return r
        if (plain := _plain_form(r, model)) is not None:
            return plain
        if isinstance(r, ConfusionMatrix):
            r = r.table
        elif isinstance(r, VarImp):
            r = r.importance
        elif isinstance(r, Corpus):
            r = pd.Series(r.texts, r.documents, object)
        elif not isinstance(r, Dfm):
            raise UnsupportedError(f"R's {view.kind} cannot be made a {type(model).__name__}")
    elif isinstance(r, RObject) and "data.frame" in r.classes:
        r = from_r.table(r)
        if isinstance(model, pd.DataFrame) and r.shape == model.shape:
            return r.set_axis(model.index) if isinstance(r.index, pd.RangeIndex) else r
    elif isinstance(r, RObject) and r.type == "list" and not from_r.is_matrix(r):
        return _list_like(r, model, offset)
    try:
        grid, _ = conform(as_grid(r), as_grid(model))
        return _grid_like(grid, model, offset)
    except (ValueError, TypeError) as error:
        raise UnsupportedError(f"R's value cannot be made a {type(model).__name__}") from error


def _plain_form(ours: Any, model: Any) -> Any:
    """The port's object as the lists, tuple or table that `model` is; None if it is not those."""
    if isinstance(ours, Svd):
        return svd_like(ours, model)
    if isinstance(ours, TrainFit) and isinstance(model, pd.DataFrame):
        return ours.results if set(model) <= set(ours.results) else None
    if not isinstance(ours, Tokens):
        return None
    if isinstance(model, list | tuple):
        return type(model)(ours.to_list())
    if isinstance(model, Mapping | pd.Series):
        keys = list(model.keys()) if len(model) == len(ours) else ours.documents
        texts = ours.to_list()
        if isinstance(model, pd.Series):
            return pd.Series(texts, keys, object)
        return dict(zip(keys, texts, strict=True))
    return None


def _list_like(r: RObject, model: Any, offset: int) -> Any:
    if not isinstance(model, Mapping | list | tuple) or not len(model):
        raise UnsupportedError(f"R's list cannot be made a {type(model).__name__}")
    models = list(model.values() if isinstance(model, Mapping) else model)
    items = [
        same_form(item, models[min(i, len(models) - 1)], offset) for i, item in enumerate(r.data)
    ]
    if isinstance(model, Mapping):
        return dict(zip(r.names or model, items, strict=False))
    return model._make(items) if hasattr(model, "_make") else type(model)(items)


def _grid_like(grid: Grid, model: Any, offset: int) -> Any:
    if isinstance(model, Dfm | NamedMatrix) or sparse.issparse(model):
        return _sparse_like(grid, model)
    values = grid.dense() + offset if offset else grid.dense().copy()
    if grid.kind == "logical" or (
        grid.is_numeric and _holds_integers(model) and not np.any(values % 1)
    ):
        values = values.astype(bool if grid.kind == "logical" else np.int64)
    if isinstance(model, pd.Categorical):
        return pd.Categorical(values, grid.levels or model.categories, model.ordered)
    if isinstance(model, pd.Series | pd.DataFrame):
        own = [
            axis if len(axis) == size else None
            for axis, size in zip(model.axes, values.shape, strict=True)
        ]
        axes = [
            mine if names is None else names for names, mine in zip(grid.names, own, strict=True)
        ]
        if isinstance(model, pd.DataFrame):
            return pd.DataFrame(values, *axes)
        is_factor = isinstance(model.dtype, pd.CategoricalDtype)
        return pd.Series(
            pd.Categorical(values, grid.levels) if is_factor else values, *axes, name=model.name
        )
    if isinstance(model, Mapping):
        return dict(zip(grid.names[0] or model, values.tolist(), strict=True))
    if isinstance(model, np.ndarray):
        return values.reshape(model.shape) if values.ndim != model.ndim else values
    return values.item() if np.isscalar(model) else type(model)(values.tolist())


def _holds_integers(model: Any) -> bool:
    return (
        np.asarray(list(model.values()) if isinstance(model, Mapping) else model).dtype.kind in "iu"
    )


def _sparse_like(grid: Grid, model: Any) -> Any:
    values = sparse.csc_array(grid.values)
    if sparse.issparse(model):
        return type(model)(values)
    own = as_grid(model).names
    rows, columns = (
        mine if names is None else names for names, mine in zip(grid.names, own, strict=True)
    )
    if isinstance(model, NamedMatrix):
        return NamedMatrix(values, rows, columns)
    names = list(rows or ())
    if names != model.documents:
        model = replace(model, documents=names, docvars=None, origins=None)
    return replace(model, matrix=values, features=list(columns or ()))
