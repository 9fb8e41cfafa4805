"""An rpart tree, as a model file keeps it."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np

from parity.models.parts import Matrix, Outcome, Part, require, require_array, require_positions

if TYPE_CHECKING:
    from parity.port.rpart import RpartFit
    from parity.port.rpart.routes import Routes


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Tree(Part):
    """R's tables, without what only describes the fit.

    By node: its `number` in R, its training rows `n`, how many `splits` it has (none in a leaf,
    or else the primary and then its surrogates), its class `choice` and its `cells`.
    By split: its `column`, and R's `ncat` and `index`, which for a factor is a row of `csplit`,
    counted from 0.
    """

    kind: Literal["tree"] = "tree"
    number: np.ndarray
    n: np.ndarray
    splits: np.ndarray
    choice: np.ndarray
    cells: np.ndarray
    column: np.ndarray
    ncat: np.ndarray
    index: np.ndarray
    csplit: np.ndarray
    usesurrogate: Literal[0, 1, 2]

    @classmethod
    def of(cls, fit: "RpartFit") -> "Tree":
        from parity.port.rpart.frames import class_probabilities

        routes, frame = fit.routes(), fit.frame
        runs = np.column_stack([~routes.is_leaf, routes.ncompete, routes.nsurrogate])
        kept = np.tile([True, False, True], len(runs)).repeat(runs.ravel())
        choice, cells = np.zeros(len(frame), np.int64), frame[["yval"]].to_numpy(np.float64)
        if fit.method == "class":
            choice, cells = frame["yval"].to_numpy(np.int64), class_probabilities(frame)
        return cls(
            number=routes.numbers.astype(np.int64),
            n=routes.n.astype(np.int64),
            splits=(runs[:, 0] + runs[:, 2]).astype(np.int64),
            choice=choice,
            cells=cells,
            column=routes.columns[kept].astype(np.int64),
            ncat=routes.ncat[kept].astype(np.int64),
            index=routes.index[kept],
            csplit=routes.csplit.astype(np.int8),
            usesurrogate=routes.usesurrogate,  # type: ignore[arg-type]
        )

    def check(self, width: int, classes: int) -> None:
        require_array(self.cells, "cells", np.float64, self.number.size, max(classes, 1))
        require_positions(self.choice, "choice", max(classes, 1))
        require_positions(self.splits, "splits", self.column.size + 1)
        require_positions(self.column, "column", width)
        require(len(self.choice) == len(self._routes.numbers), "choice")

    def predict(self, x: Matrix) -> Outcome:
        stops = self._routes.stops(x)
        return Outcome(self.choice[stops], self.cells[stops])

    @cached_property
    def _routes(self) -> "Routes":
        from parity.port.rpart.routes import Routes

        return Routes(
            numbers=self.number,
            is_leaf=self.splits == 0,
            n=self.n,
            ncompete=np.zeros_like(self.splits),
            nsurrogate=np.maximum(self.splits - 1, 0),
            columns=self.column,
            ncat=self.ncat,
            index=self.index,
            csplit=self.csplit,
            usesurrogate=self.usesurrogate,
        )
