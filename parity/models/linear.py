"""Naive Bayes and the linear models, as a model file keeps them."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd
from scipy import sparse

from parity.models.parts import Matrix, Outcome, Part, require, require_finite

if TYPE_CHECKING:
    from parity.port.textmodels import TextmodelNb


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class NaiveBayes(Part):
    """Multinomial naive Bayes. `likelihoods` has a row for each class, and a column a term."""

    kind: Literal["naive_bayes"] = "naive_bayes"
    likelihoods: np.ndarray
    priors: np.ndarray

    def check(self, width: int, classes: int) -> None:
        require_finite(self.likelihoods, "likelihoods", classes, width)
        require_finite(self.priors, "priors", classes)
        for shares in (self.likelihoods, self.priors):
            require(classes and np.all((shares > 0) & (shares <= 1)), "likelihoods and priors")

    def predict(self, x: Matrix) -> Outcome:
        from parity.port.textmodels.naive_bayes import probabilities

        scores = self._fit.predict(x, "logposterior").to_numpy()
        return Outcome(scores.argmax(axis=1), probabilities(scores))

    def evidence(self, counts: sparse.csr_array) -> np.ndarray:
        """What each stored count adds to the log odds of its row's class against the next best."""
        scores = self._fit.predict(counts, "logposterior").to_numpy()
        best, second = np.argsort(-scores, axis=1, kind="stable")[:, :2].T
        rows, terms = np.arange(len(scores)).repeat(np.diff(counts.indptr)), counts.indices
        odds = self.likelihoods[best[rows], terms] / self.likelihoods[second[rows], terms]
        return counts.data * np.log(odds)

    @cached_property
    def _fit(self) -> "TextmodelNb":
        from parity.port.textmodels import TextmodelNb

        return TextmodelNb(pd.DataFrame(self.likelihoods, copy=False), pd.Series(self.priors))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Linear(Part):
    """`coefficients` has the intercepts in its first row, and a column for each linear predictor.

    `link` is "identity", or whose logistic function applies: "glm" and "glmnet" round differently.
    """

    kind: Literal["linear"] = "linear"
    link: Literal["identity", "glm", "glmnet"]
    coefficients: np.ndarray

    def check(self, width: int, classes: int) -> None:
        require_finite(self.coefficients, "coefficients", width + 1, None)
        shapes = {"identity": [(0, 1)], "glm": [(2, 1)], "glmnet": [(2, 1), (classes, classes)]}
        predictors = self.coefficients.shape[1]
        require(predictors and (classes, predictors) in shapes[self.link], "coefficients")

    def predict(self, x: Matrix) -> Outcome:
        from parity.port.glmnet.coefficients import Coefficients, likeliest, response
        from parity.port.stats.family import probability

        link = Coefficients(self._table, np.zeros(1)).link(sparse.csr_array(x))
        if self.link == "identity":
            return Outcome(np.zeros(len(link), np.int64), link[:, :, 0])
        if self.link == "glm":
            cells = probability(link[:, :, 0])
            choice = (cells[:, 0] >= 0.5).astype(np.int64)  # as in caret, a tie goes to the second
        else:
            cells, choice = response(link)[:, :, 0], likeliest(link)[:, 0]
        return Outcome(choice, np.hstack([1 - cells, cells]) if cells.shape[1] == 1 else cells)

    @cached_property
    def _table(self) -> sparse.csc_array:
        return sparse.csc_array(self.coefficients)
