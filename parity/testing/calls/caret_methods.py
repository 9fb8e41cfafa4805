"""What the calls to caret's ``train`` need to know about each of its methods."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd
from hypothesis import strategies as st

from parity.testing.calls import calls
from parity.testing.calls.e1071 import caret_options as _svm_options
from parity.testing.calls.glmnet import caret_options as _glmnet_options
from parity.testing.calls.stats import caret_options as _glm_options

Options = st.SearchStrategy[dict[str, Any]]


@dataclass(frozen=True)
class Tunable:
    """`options` gives, for some x and y, the method's own arguments to ``train`` by R's names.

    `classes` is the most that y may have, and `missing` whether x may have gaps. `tables` draws
    x and y, if the usual ones will not do. Factors in x and numbers for y are drawn where the
    port's method says that it takes them.
    """

    options: Callable[[pd.DataFrame, Any], Options]
    classes: int = 4
    missing: bool = False
    by_name: bool = True  # whether R, after x and y, finds the columns of new data by name
    tables: st.SearchStrategy[tuple[pd.DataFrame, Any]] | None = None


def _tree_options(x: pd.DataFrame, y: Any) -> Options:
    cps = st.lists(st.sampled_from([0.02, 0, 0.001, 0.1, 0.25, 1]), min_size=1, max_size=4)
    optional: dict[str, st.SearchStrategy[Any]] = {
        "tuneGrid": cps.map(lambda values: pd.DataFrame({"cp": values})),
        "control": calls("rpart::rpart.control", st.integers(2, 9), maxdepth=st.integers(1, 9)),
    }
    if isinstance(y, pd.Categorical):
        optional["parms"] = st.just({"split": "information"})
    return st.fixed_dictionaries({}, optional=optional)


def _forest_options(x: pd.DataFrame, y: Any) -> Options:
    mtrys = st.lists(st.integers(1, 5), min_size=1, max_size=3)
    optional: dict[str, st.SearchStrategy[Any]] = {
        "tuneGrid": mtrys.map(lambda values: pd.DataFrame({"mtry": values})),
        "sampsize": st.integers(6, 12),
        "nodesize": st.integers(1, 6),
        "maxnodes": st.integers(2, 9),
        "replace": st.booleans(),
        "importance": st.booleans(),
    }
    if isinstance(y, pd.Categorical):
        size = len(y.categories)
        for name, values in {"classwt": [1, 0.3, 5], "cutoff": [0.1, 0.25]}.items():
            optional[name] = st.lists(st.sampled_from(values), min_size=size, max_size=size)
    return st.fixed_dictionaries({"ntree": st.integers(1, 8)}, optional=optional)


TUNABLES = {
    "rpart": Tunable(_tree_options, missing=True),
    "rf": Tunable(_forest_options),
    "glm": Tunable(_glm_options, classes=2),
    "glmnet": Tunable(_glmnet_options, by_name=False),
    "svmLinear2": Tunable(_svm_options, by_name=False),
}
