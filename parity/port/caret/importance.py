"""R's ``varImp``."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from parity.port.base.formatting import format_column, table_lines
from parity.port.caret.fit import TrainFit
from parity.port.caret.methods import METHODS
from parity.port.errors import InputError

_SHOWN = 20


@dataclass(frozen=True, eq=False, repr=False)
class VarImp:
    """R's ``varImp.train`` object: a row for each variable. It prints as R's does."""

    importance: pd.DataFrame
    model: str

    def __repr__(self) -> str:
        table, lines = self.importance, [f"{self.model} variable importance", ""]
        if table.shape[1] == 2:  # the two classes have the same figures
            table = table.iloc[:, :1].set_axis(["Importance"], axis=1)
        if table.shape[1] > 1:
            lines.append("  variables are sorted by maximum importance across the classes")
        if len(table) > _SHOWN:
            lines += [f"  only {_SHOWN} most important variables shown (out of {len(table)})", ""]
        top = table.iloc[np.argsort(-table.to_numpy().max(axis=1), kind="stable")[:_SHOWN]]
        columns = [[str(name), *format_column(values, 4)] for name, values in top.items()]
        return "\n".join([*lines, *table_lines(["", *top.index], columns)])


def var_imp(object: Any, *, scale: bool = True) -> Any:
    """R's ``varImp``. For a result of `train`, a `VarImp` that runs from 0 to 100 if `scale`.

    For a bare tree or forest, the table of unscaled importances.
    """
    if isinstance(object, TrainFit):
        table = METHODS[object.method].importance(object.final_model)
        if scale:
            table = table - table.min(axis=None)
            table = table / table.max(axis=None) * 100
        return VarImp(table, object.method)
    for method in METHODS.values():
        if isinstance(object, method.model_type):
            return method.importance(object)
    raise InputError("var_imp takes a result of train(), rpart() or random_forest().")
