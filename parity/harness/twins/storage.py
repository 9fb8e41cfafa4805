"""Dense or sparse as in R, for the models that treat the two apart.

A dense matrix or table that is mostly zeros crosses the bridge as a sparse one.
"""

from dataclasses import replace
from typing import Any

import pandas as pd

from parity.harness.bridge.robject import RObject
from parity.harness.twins.twin import argument
from parity.port.base.matrix import NamedMatrix, dense


def as_stored(value: RObject) -> Any:
    """R's matrix or table, which is sparse only if it was there."""
    return argument(value) if "@p" in value.attrs else densely(argument(value))


def densely(x: Any) -> Any:
    """What was made from a dense value of R's, with its zeros stored again."""
    if isinstance(x, NamedMatrix):
        return replace(x, values=dense(x.values))
    if isinstance(x, pd.DataFrame) and hasattr(x, "sparse"):
        return x.sparse.to_dense()
    return dense(x)
