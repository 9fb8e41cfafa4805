"""R's ``importance`` and ``getTree``."""

import numpy as np
import pandas as pd

from parity.port.base.factor import factor
from parity.port.errors import InputError
from parity.port.flags import checks_flags
from parity.port.random_forest.fit import RandomForestFit
from parity.port.random_forest.nodes import LEAF


@checks_flags
def importance(
    x: RandomForestFit, type: int | None = None, class_: str | None = None, scale: bool = True
) -> pd.DataFrame:
    """The mean decrease in accuracy (`type` 1), in impurity (2), or every measure that `x` has.

    With type 1, `class_` picks one class's measure; as in R, it has no effect without a type,
    and in a regression it picks the first measure that there is.
    `scale` divides the decreases in accuracy by their standard errors.
    """
    if type not in (None, 1, 2):
        raise InputError(f"type must be 1 (accuracy), 2 (impurity) or None, not {type!r}.")
    if type == 2 and class_ is not None:
        raise InputError("The decrease in impurity (type=2) has no measure for one class.")
    table = x.importance.copy()
    if scale and x.importance_sd is not None:
        errors = x.importance_sd.to_numpy().reshape(len(table), -1)
        table.iloc[:, :-1] /= np.where(errors < np.finfo(float).eps, 1, errors)
    if type is None:
        return table
    if type == 2:
        return table.iloc[:, -1:]
    if class_ is None:
        return table.iloc[:, -2:-1]
    if not x.classes:
        return table.iloc[:, :1]
    if class_ not in table.columns:
        raise InputError(f"There is no measure for class {class_!r}; it needs importance=True.")
    return table[[class_]]


@checks_flags
def get_tree(rfobj: RandomForestFit, k: int = 0, label_var: bool = False) -> pd.DataFrame:
    """Tree `k`, with a row for each node.

    Trees, nodes, variables and classes count from 0, and -1 stands for none. `status` is -1 for a
    leaf, and 1 for a split, or -3 in a regression. An unordered factor's `split point` has a bit
    set for each level that goes left. `label_var` gives variables and classes by name.
    """
    forest = rfobj.kept_forest()
    if k not in range(rfobj.ntree):
        raise InputError(f"k must be from 0 to {rfobj.ntree - 1}, not {k!r}.")
    nodes = slice(forest.starts[int(k)], forest.starts[int(k) + 1])
    variable, target = forest.variable[nodes].astype(int), forest.target[nodes].astype(int)
    is_leaf = variable == LEAF
    if is_leaf[0]:
        raise InputError(f"Tree {k} has no split, and R's getTree has no table for such a tree.")
    table = pd.DataFrame(
        {
            "left daughter": np.where(is_leaf, -1, target),
            "right daughter": np.where(is_leaf, -1, target + 1),
            "split var": variable,
            "split point": forest.cut[nodes],
            "status": np.where(is_leaf, -1, 1 if rfobj.classes else -3),
            "prediction": np.where(is_leaf, target, -1) if rfobj.classes else forest.value[nodes],
        }
    )
    if label_var:
        table["split var"] = factor(np.array([*rfobj.importance.index, None])[variable])
    if label_var and rfobj.classes:
        table["prediction"] = np.array([*rfobj.classes, None])[table["prediction"]]
    return table
