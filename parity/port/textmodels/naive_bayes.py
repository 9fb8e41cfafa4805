"""Multinomial and Bernoulli naive Bayes."""

import math
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from parity.port.base import as_factor, libm
from parity.port.base.extended import extended_sums
from parity.port.base.matrix import NamedMatrix, as_matrix
from parity.port.errors import InputError, UnsupportedError, require_choice
from parity.port.flags import checks_flags

_CELLS_AT_ONCE = 2**16
_MOST_CLASSES_PAIRED = 12


@dataclass(frozen=True, eq=False, repr=False)
class TextmodelNb:
    """A naive Bayes classifier. Only `param`, `priors` and `distribution` are needed to predict.

    Attributes
    ----------
    param : the likelihood of each feature (a column) in each class (a row).
    priors : the probability of each class.
    x, y : the documents and labels as they were given, those without a label too.
    """

    param: pd.DataFrame
    priors: pd.Series
    distribution: str = "multinomial"
    smooth: float = 1.0
    x: NamedMatrix | None = None
    y: pd.Categorical | None = None

    def coef(self) -> pd.DataFrame:
        """R's ``coef``: the likelihoods, with a row for each feature."""
        return self.param.T

    @checks_flags
    def predict(self, newdata: Any = None, type: str = "class", force: bool = False) -> Any:
        """Each document's "class", or its "probability" or "logposterior" for every class.

        `newdata` must have the model's features, in order, unless `force` is set: that matches
        them by name. Of classes that tie, the first is chosen.
        """
        require_choice("type", type, ("class", "probability", "logposterior"))
        if newdata is None and self.x is None:
            raise InputError("This model does not hold its training documents; give newdata.")
        matrix = as_matrix(self.x if newdata is None else newdata, "newdata")
        scores = self._log_posterior(self._conformed(matrix, force))
        if type == "class":
            return pd.Categorical.from_codes(scores.argmax(axis=1), self.priors.index)
        cells = scores if type == "logposterior" else probabilities(scores)
        return pd.DataFrame(cells, matrix.rows, self.priors.index, copy=False)

    def _conformed(self, matrix: NamedMatrix, force: bool) -> sparse.csc_array:
        counts, features = _counts(matrix, "newdata"), self.param.columns
        if matrix.columns is None or isinstance(features, pd.RangeIndex):
            if counts.shape[1] != len(features):
                raise InputError(f"newdata must have the model's {len(features)} columns.")
            return counts
        if list(matrix.columns) == self._features:
            return counts
        if not force:
            raise InputError(
                "newdata does not have the model's features in order; "
                "use dfm_match(), or pass force=True."
            )
        from parity.port.quanteda import Dfm, dfm_match

        documents = [f"text{i + 1}" for i in range(counts.shape[0])]
        return dfm_match(Dfm(counts, documents, list(matrix.columns)), self._features).matrix

    def _log_posterior(self, counts: sparse.csc_array) -> np.ndarray:
        if self.distribution == "multinomial":
            scores = counts @ self._log_present
        else:
            present = _presence(counts)
            scores = present @ self._log_present
            scores += self._log_all_absent - present @ self._log_absent
        scores += libm.log(self.priors.to_numpy())
        return scores

    @cached_property
    def _features(self) -> list[str]:
        return self.param.columns.tolist()

    @cached_property
    def _log_present(self) -> np.ndarray:
        return _finite_logs(self.param.to_numpy().T)

    @cached_property
    def _log_absent(self) -> np.ndarray:
        return _finite_logs(1 - self.param.to_numpy().T)

    @cached_property
    def _log_all_absent(self) -> np.ndarray:
        return extended_sums(self._log_absent, axis=0)

    def __repr__(self) -> str:
        classes, features = self.param.shape
        return f"<{self.distribution} naive Bayes: {classes} classes, {features:,} features>"


def textmodel_nb(
    x: Any, y: Any, smooth: float = 1, prior: str = "uniform", distribution: str = "multinomial"
) -> TextmodelNb:
    """Fit naive Bayes to the documents of `x` whose label in `y` is not missing.

    `smooth` is added to each class's count of each feature. `prior` is "uniform", or a class's
    share of the documents ("docfreq") or of the counts ("termfreq"). `distribution` is
    "multinomial", or "Bernoulli" to note only whether a document has a feature.
    """
    require_choice("prior", prior, ("uniform", "docfreq", "termfreq"))
    require_choice("distribution", distribution, ("multinomial", "Bernoulli"))
    if not isinstance(smooth, Real) or not 0 <= float(smooth) < math.inf:
        raise InputError(f"smooth must be one number, 0 or more, not {smooth!r}.")
    matrix, labels = as_matrix(x), as_factor(y)
    counts = _counts(matrix, "x")
    sizes = _class_sizes(labels, counts)
    if distribution == "multinomial":
        # textmodel_nb() takes the "termfreq" prior after smoothing here, but not for Bernoulli.
        tallies = _by_class(counts, labels) + smooth
        totals = tallies.cumsum(axis=1)[:, -1]
        likelihoods = tallies, totals
    else:
        tallies = _by_class(_presence(counts), labels)
        totals = tallies.sum(axis=1)
        likelihoods = tallies + smooth, sizes + 2 * smooth
    shares = {"uniform": np.ones(len(sizes)), "docfreq": sizes, "termfreq": totals}[prior]
    with np.errstate(invalid="ignore"):
        param = likelihoods[0] / likelihoods[1][:, None]
    return TextmodelNb(
        pd.DataFrame(param, labels.categories, matrix.columns, copy=False),
        pd.Series(shares / extended_sums(shares, axis=0), labels.categories),
        distribution,
        float(smooth),
        matrix,
        labels,
    )


def _counts(matrix: NamedMatrix, name: str) -> sparse.csc_array:
    counts = sparse.csc_array(matrix.values)
    if counts.nnz and not 0 <= counts.data.min() <= counts.data.max() < math.inf:
        raise UnsupportedError(f"{name} must hold no negative, infinite or missing value.")
    return counts


def _class_sizes(labels: pd.Categorical, counts: sparse.csc_array) -> np.ndarray:
    if len(labels) != counts.shape[0]:
        raise InputError(f"x has {counts.shape[0]} documents, but y has {len(labels)} labels.")
    if not counts.data.any():
        raise InputError("x is empty: no document has any feature.")
    sizes = np.bincount(labels.codes[labels.codes >= 0], minlength=len(labels.categories))
    if np.count_nonzero(sizes) < 2:
        raise InputError("y must hold at least two classes.")
    if not sizes.all():
        raise UnsupportedError(
            f"y has a level without a document, {labels.categories[sizes.argmin()]!r}; "
            "drop it with factor(y)."
        )
    return sizes


def _presence(counts: sparse.csc_array) -> sparse.csc_array:
    parts = ((counts.data > 0).astype(np.float64), counts.indices, counts.indptr)
    return sparse.csc_array(parts, counts.shape)


def _by_class(counts: sparse.csc_array, labels: pd.Categorical) -> np.ndarray:
    """The sum of each class's rows. Unlabelled documents go to a spare row, which is dropped."""
    classes = len(labels.categories)
    rows = np.where(labels.codes < 0, classes, labels.codes.astype(counts.indices.dtype))
    parts = (counts.data, rows[counts.indices], counts.indptr)
    return sparse.csc_array(parts, (classes + 1, counts.shape[1])).toarray()[:classes]


def _finite_logs(likelihoods: np.ndarray) -> np.ndarray:
    logs = np.ascontiguousarray(libm.log(likelihoods))
    if not np.isfinite(logs).all():
        raise UnsupportedError("A likelihood of 0 or 1 cannot predict; fit with smooth above 0.")
    return logs


def probabilities(scores: np.ndarray) -> np.ndarray:
    """Probabilities from log posteriors: as in R, 1 over 1 plus the odds of every other class.

    That takes the square of the number of classes, so with many the odds are taken once, against
    the best class. The two ways differ by rounding.
    """
    classes = scores.shape[1]
    if classes > _MOST_CLASSES_PAIRED:
        odds = libm.exp(scores - scores.max(axis=1, keepdims=True))
        return odds / odds.cumsum(axis=1)[:, -1:]
    others = np.nonzero(~np.eye(classes, dtype=bool))[1].reshape(classes, classes - 1)
    result, step = np.empty_like(scores), _CELLS_AT_ONCE // classes**2 + 1
    for start in range(0, len(scores), step):
        block = scores[start : start + step]
        with np.errstate(over="ignore"):
            odds = extended_sums(libm.exp(block[:, others] - block[:, :, None]), axis=2)
        result[start : start + step] = 1 / (1 + odds)
    return result
