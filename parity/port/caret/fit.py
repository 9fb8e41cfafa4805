"""What `train` returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from parity.port.base.formatting import format_column, format_number, table_lines
from parity.port.base.matrix import NamedMatrix
from parity.port.base.random import RandomState
from parity.port.caret.control import TrainControl, rows_of
from parity.port.caret.methods import METHODS
from parity.port.caret.methods.method import Tuned
from parity.port.caret.metrics import METRICS
from parity.port.errors import UnsupportedError, require_choice

_SIZES_SHOWN = 6


@dataclass(frozen=True, eq=False, repr=False)
class TrainFit:
    """R's ``train`` object. It prints as R's does.

    `results` has each candidate's mean scores and their SDs, and `best_tune` the winner's
    parameters. `resample` has the winner's scores in the order of ``control.index``; R's rows
    are the same but shuffled. `shape` is that of `training_data`, which is not a copy.
    """

    method: str
    results: pd.DataFrame
    best_tune: pd.DataFrame
    metric: str
    maximize: bool
    control: TrainControl
    final_model: Any
    resample: pd.DataFrame
    levels: Sequence[str]
    shape: tuple[int, int]
    training_data: NamedMatrix | None

    @property
    def tuned(self) -> Tuned:
        """The final model, with the parameters and levels that its method needs to use it."""
        return Tuned(self.final_model, self.best_tune.to_dict("records")[0], self.levels)

    def predict(
        self, newdata: Any = None, type: str = "raw", *, random_state: RandomState = None
    ) -> Any:
        """R's ``predict.train``: classes as a Categorical, or with "prob" a table of probabilities.

        Without `newdata`, the training rows are predicted. A forest draws to break ties.
        """
        require_choice("type", type, ("raw", "prob"))
        x = self.training_data if newdata is None else newdata
        if x is None:
            raise UnsupportedError("This fit does not hold its training data; pass newdata.")
        return METHODS[self.method].predict(self.tuned, x, type == "prob", random_state)

    def __repr__(self) -> str:
        heading = f"{METHODS[self.method].label} "
        parts = [heading, "", *self._data(), "", "No pre-processing", *self._resampling()]
        return "\n".join([*parts, *self._scores()])

    def _data(self) -> list[str]:
        counts = [str(count) for count in (*self.shape, len(self.levels))]
        rows, columns, classes = (count.rjust(max(map(len, counts))) for count in counts)
        # print.train compares the padded text with "1", so "  4" counts as one predictor.
        plural = "s" if columns > "1" else ""
        levels = ", ".join(f"'{level}'" for level in self.levels)
        return [f"{rows} samples", f"{columns} predictor{plural}", f"{classes} classes: {levels} "]

    def _resampling(self) -> list[str]:
        number, repeats = self.control.number, self.control.repeats
        sizes = [str(len(rows)) for rows in rows_of(self.control.index)]
        scheme = {
            "boot": f"Bootstrapped ({len(sizes)} reps)",
            "cv": f"Cross-Validated ({number} fold)",
            "repeatedcv": f"Cross-Validated ({number} fold, repeated {repeats} times)",
        }[self.control.method]
        shown = sizes if len(sizes) < _SIZES_SHOWN else [*sizes[:_SIZES_SHOWN], "..."]
        return [f"Resampling: {scheme} ", f"Summary of sample sizes: {', '.join(shown)} "]

    def _scores(self) -> list[str]:
        (parameter,) = self.best_tune.columns
        value = format_number(self.best_tune.iloc[0, 0])
        if len(self.results) == 1:
            held = f"Tuning parameter '{parameter}' was held constant at a value of {value}"
            return ["Resampling results:", "", *self._table(METRICS), "", held]
        extreme = "largest" if self.maximize else "smallest"
        return [
            "Resampling results across tuning parameters:",
            "",
            *self._table([parameter, *METRICS]),
            "",
            f"{self.metric} was used to select the optimal model using the {extreme} value.",
            f"The final value used for the model was {parameter} = {value}.",
        ]

    def _table(self, names: Sequence[str]) -> list[str]:
        columns = [[name, *format_column(self.results[name])] for name in names]
        return table_lines([""] * (len(self.results) + 1), columns, right=False, gap=2)
