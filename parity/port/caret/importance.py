"""R's ``varImp``."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from parity.port.base.formatting import format_column, table_lines
from parity.port.base.random import RandomState, get_stream
from parity.port.caret.fit import TrainFit
from parity.port.caret.methods import METHODS
from parity.port.caret.methods.method import Tuned
from parity.port.errors import InputError
from parity.port.flags import checks_flags

_SHOWN = 20


@dataclass(frozen=True, eq=False, repr=False)
class VarImp:
    """R's ``varImp.train`` object: a row for each variable.

    In R, printing it takes random numbers to order ties. So does ``print`` here, from the shared
    stream, which keeps a migrated script in step with R. ``repr`` leaves the stream alone.
    """

    importance: pd.DataFrame
    model: str

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return self.to_text(random_state=0)

    def to_text(self, *, random_state: RandomState = None) -> str:
        """What R prints: the leading variables, with ties in a random order."""
        table, lines = self.importance, [f"{self.model} variable importance", ""]
        if table.shape[1] == 2:  # the two classes have the same figures
            table = table.iloc[:, :1].set_axis(["Importance"], axis=1)
        if table.shape[1] > 1:
            lines.append("  variables are sorted by maximum importance across the classes")
        if len(table) > _SHOWN:
            lines += [f"  only {_SHOWN} most important variables shown (out of {len(table)})", ""]
        top = table.iloc[_descending(self.importance.to_numpy(), random_state)[:_SHOWN]]
        columns = [[str(name), *format_column(values, 4)] for name, values in top.items()]
        return "\n".join([*lines, *table_lines(["", *top.index], columns)])


def _descending(values: np.ndarray, random_state: RandomState) -> np.ndarray:
    """The rows by their largest value. Each row that ties with another takes one draw."""
    largest = np.fmax.reduce(values, axis=1, initial=-np.inf)
    order = np.argsort(-largest, kind="stable")
    tied, draws = pd.Index(largest[order]).duplicated(keep=False), np.zeros(len(order))
    if tied.any():
        draws[tied] = get_stream(random_state).uniforms(int(tied.sum()))
    return order[np.lexsort([draws, -largest[order]])]


@checks_flags
def var_imp(object: Any, *, scale: bool = True) -> Any:
    """R's ``varImp``. For a result of `train`, a `VarImp` that runs from 0 to 100 if `scale`.

    For a bare tree or forest, the table of unscaled importances.
    """
    if isinstance(object, TrainFit):
        table = object.kind.importance(object.tuned)
        if scale:
            table = table - table.min(axis=None)
            table = table / table.max(axis=None) * 100
        return VarImp(table, object.method)
    for method in METHODS.values():
        if isinstance(object, method.model_type):
            return method.importance(Tuned(object, {}, ()))
    raise InputError("var_imp takes a result of train(), rpart() or random_forest().")
