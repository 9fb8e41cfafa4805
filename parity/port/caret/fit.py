"""What `train` returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from parity.port.base.matrix import NamedMatrix
from parity.port.base.random import RandomState
from parity.port.caret.control import TrainControl
from parity.port.caret.fit_text import fit_text
from parity.port.caret.inputs import is_incomplete
from parity.port.caret.methods import METHODS
from parity.port.caret.methods.estimator import EstimatorMethod, in_order
from parity.port.caret.methods.method import Method, Tuned
from parity.port.caret.preprocess import PreProcess
from parity.port.errors import InputError, UnsupportedError, require_choice
from parity.port.stats.design import Design


@dataclass(frozen=True, eq=False, repr=False)
class TrainFit:
    """R's ``train`` object. It prints as R's does.

    Attributes
    ----------
    method : caret's name, or a scikit-learn classifier's class name.
    results : each candidate's mean scores and their SDs.
    best_tune : the winner's parameters.
    resample, pred : each resample's scores and held-out predictions, as far as the control keeps
        them. R has the same rows and columns in another order. "rowIndex" counts from 0.
    levels : the classes; none for a regression.
    ordered : whether they are an ordered factor's, as the predictions then are.
    shape : the rows and predictors that were given.
    training_data : what the method was given, before sampling and pre-processing; not a copy.
    columns : the names of its columns.
    design : how a formula's variables become those columns.
    """

    method: str
    results: pd.DataFrame
    best_tune: pd.DataFrame
    metric: str
    maximize: bool
    control: TrainControl
    final_model: Any
    resample: pd.DataFrame | None
    levels: Sequence[str]
    shape: tuple[int, int] | None
    training_data: NamedMatrix | None
    pred: pd.DataFrame | None = None
    pre_process: PreProcess | None = None
    columns: Sequence[str] = ()
    design: Design | None = None
    ordered: bool = False

    @property
    def kind(self) -> type[Method]:
        """The class of the method."""
        return METHODS.get(self.method, EstimatorMethod)

    @property
    def tuned(self) -> Tuned:
        """The final model, with the parameters and levels that its method needs to use it."""
        return Tuned(self.final_model, self.best_tune.to_dict("records")[0], self.levels)

    @property
    def perf_names(self) -> list[str]:
        """The metrics that were scored."""
        return [c for c in self.results if c not in self.best_tune and not c.endswith("SD")]

    def predict(
        self, newdata: Any = None, type: str = "raw", *, random_state: RandomState = None
    ) -> Any:
        """R's ``predict.train``: classes as a Categorical, or with "prob" a table of probabilities.

        A regression gives numbers. Without `newdata`, the training rows are predicted. A forest
        draws to break ties.
        """
        require_choice("type", type, ("raw", "prob"))
        if type == "prob" and not self.levels:
            raise InputError("A regression has no class probabilities.")
        x = self.training_data if newdata is None else self._predictors(newdata)
        if x is None:
            raise UnsupportedError("This fit does not hold its training data; pass newdata.")
        if self.pre_process:
            x = self.pre_process.predict(x)
        predicted = self.kind.predict(self.tuned, x, type == "prob", random_state)
        return predicted.as_ordered() if self.ordered and type == "raw" else predicted

    def _predictors(self, newdata: Any) -> Any:
        if self.design:
            x = self.design.matrix(newdata)
            if is_incomplete(x):
                raise UnsupportedError(
                    "newdata has missing values, whose rows R drops after a formula."
                )
            return x
        return in_order(newdata, self.columns) if self.kind is EstimatorMethod else newdata

    def __repr__(self) -> str:
        return fit_text(self, getattr(self.kind, "label", self.method))


def get_train_perf(x: TrainFit) -> pd.DataFrame:
    """R's ``getTrainPerf``: one row with the winner's scores, as "TrainAccuracy" and so on."""
    if not isinstance(x, TrainFit) or x.results.empty:
        raise InputError("get_train_perf takes a result of train() that was resampled.")
    winner = x.results.loc[x.best_tune.index, x.perf_names].reset_index(drop=True)
    return winner.add_prefix("Train").assign(method=x.method)
