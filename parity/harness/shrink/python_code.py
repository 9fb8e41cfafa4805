"""Values as Python code that gives them back bit for bit."""

import dataclasses
import importlib
import math
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from parity.errors import UnsupportedError

_PLAIN_NAN = int(np.float64(np.nan).view(np.uint64))
_INFERRED = ("float64", "int64", "bool")


class PythonCode:
    """Writes expressions, and gathers the imports that they need."""

    def __init__(self) -> None:
        self.imports: set[str] = set()

    def name(self, thing: Any) -> str:
        """Of a function or class of the port, imported from its package if that exports it."""
        package = ".".join(thing.__module__.split(".")[:3])
        exported = hasattr(importlib.import_module(package), thing.__name__)
        self.imports.add(
            f"from {package if exported else thing.__module__} import {thing.__name__}"
        )
        return thing.__name__

    def write(self, value: Any) -> str:
        if isinstance(value, float):
            return self._double(value)
        if isinstance(value, np.generic):
            return self.write(value.item())
        if value is None or isinstance(value, int | str):
            return ascii(value)
        if isinstance(value, list):
            return f"[{', '.join(map(self.write, value))}]"
        if isinstance(value, tuple):
            return f"({', '.join(map(self.write, value))}{',' * (len(value) == 1)})"
        if isinstance(value, dict):
            items = (f"{self.write(key)}: {self.write(item)}" for key, item in value.items())
            return f"{{{', '.join(items)}}}"
        if dataclasses.is_dataclass(value):
            fields = [(f, getattr(value, f.name)) for f in dataclasses.fields(value) if f.init]
            given = {f.name: v for f, v in fields if repr(v) != repr(f.default)}
            return self._call(self.name(type(value)), **given)
        if isinstance(value, np.ndarray):
            return self._array(value)
        if sparse.issparse(value):
            self.imports.add("from scipy import sparse")
            cells = value.tocoo()
            parts = (cells.data, (cells.row.tolist(), cells.col.tolist()))
            return self._call("sparse.csc_array", parts, shape=cells.shape)
        return self._pandas(value)

    def _call(self, function: str, /, *args: Any, **kwargs: Any) -> str:
        named = (f"{name}={self.write(item)}" for name, item in kwargs.items())
        return f"{function}({', '.join([*map(self.write, args), *named])})"

    def _double(self, number: float) -> str:
        if math.isfinite(number):
            return repr(float(number))
        self.imports.add("import numpy as np")
        bits = int(np.float64(number).view(np.uint64))
        if math.isnan(number) and bits != _PLAIN_NAN:  # such as R's NA
            return f"np.uint64({bits:#x}).view(float)"
        return f"{'-' * (number < 0)}np.{abs(float(number))}"

    def _array(self, array: np.ndarray) -> str:
        if array.dtype.kind not in "biufO":
            raise UnsupportedError(f"an array of {array.dtype} cannot be written out as code")
        self.imports.add("import numpy as np")
        if array.size == 0:
            return self._call("np.empty", array.shape, str(array.dtype))
        dtype = () if str(array.dtype) in _INFERRED else (str(array.dtype),)
        return self._call("np.array", array.tolist(), *dtype)

    def _pandas(self, value: Any) -> str:
        self.imports.add("import pandas as pd")
        if isinstance(value, pd.Categorical):
            items = (
                np.asarray(value.categories, object)[value.codes] if len(value.categories) else 0
            )
            labels = np.where(value.codes < 0, np.array(None), items).tolist()
            order = {"ordered": True} if value.ordered else {}
            return self._call("pd.Categorical", labels, value.categories.tolist(), **order)
        if isinstance(value, pd.arrays.IntegerArray | pd.arrays.BooleanArray):
            items = value.to_numpy(object, na_value=None).tolist()
            return self._call("pd.array", items, str(value.dtype))
        if not isinstance(value, pd.Series | pd.DataFrame):
            raise UnsupportedError(f"a {type(value).__name__} cannot be written out as code")
        index = {} if isinstance(value.index, pd.RangeIndex) else {"index": value.index.tolist()}
        if isinstance(value, pd.Series):
            dtype = {"dtype": "object"} if value.dtype == object else {}
            return self._call("pd.Series", _values(value), **index, **dtype)
        if value.columns.is_unique:
            columns = {name: _values(column) for name, column in value.items()}
            return self._call("pd.DataFrame", columns, **index)
        return self._call("pd.DataFrame", value.to_numpy(), columns=value.columns.tolist(), **index)


def _values(column: pd.Series) -> Any:
    if isinstance(column.dtype, pd.StringDtype):
        return column.to_numpy(object, na_value=None).tolist()
    return column.tolist() if isinstance(column.dtype, np.dtype) else column.array
