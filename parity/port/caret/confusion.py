"""R's ``confusionMatrix``."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from parity.port.base.extended import NA_REAL, extended_sum
from parity.port.base.factor import as_factor, as_vector
from parity.port.base.formatting import as_text
from parity.port.caret.confusion_text import MODES, confusion_text
from parity.port.caret.metrics import agreement
from parity.port.errors import InputError, UnsupportedError, require_choice

_TAIL = (1 - 0.95) / 2
_FAR_TAIL = 1e-200
_LOG_UNDERFLOW = 750


@dataclass(frozen=True, eq=False, repr=False)
class ConfusionMatrix:
    """R's ``confusionMatrix`` object. It prints as R's does.

    `table` has the predictions in its rows and the truth in its columns. `by_class` is a Series
    for the `positive` one of two classes, and otherwise a table with a row for each class.
    """

    positive: str | None
    table: pd.DataFrame
    overall: pd.Series
    by_class: pd.Series | pd.DataFrame
    mode: str

    def __repr__(self) -> str:
        return confusion_text(self.table, self.overall, self.by_class, self.positive, self.mode)


def confusion_matrix(
    data: Any,
    reference: Any = None,
    positive: str | None = None,
    dnn: Sequence[str] | None = None,
    prevalence: Any = None,
    mode: str = "sens_spec",
) -> ConfusionMatrix:
    """R's ``confusionMatrix`` of the predictions `data` against the truth `reference`.

    Both are factors; or `data` is a table of counts, with the predictions in its rows, such as
    ``pd.crosstab`` gives. Of two classes, `positive` is by default the first level. `dnn` names
    the table's two sides. `prevalence` replaces the positive class's share in the predictive
    values; for more classes it is a dict. `mode` chooses what is printed: "sens_spec",
    "prec_recall" or "everything".
    """
    require_choice("mode", mode, MODES)
    if getattr(data, "ndim", 1) != 2:
        table = _cross_table(data, reference, ("Prediction", "Reference") if dnn is None else dnn)
    elif dnn is not None or not (reference is None or positive is None):
        raise InputError("A table of counts takes no reference and no dnn.")
    else:  # as in R, a table is followed by the positive class
        table, positive = _given_table(data), positive if reference is None else reference
    counts, levels = table.to_numpy(), list(table.index)
    if "" in levels:
        raise InputError("A class is named '', which R's confusionMatrix cannot find; rename it.")
    if positive is not None and not isinstance(positive, str):
        raise InputError(f"positive must be the name of a level, not {positive!r}.")
    statistics = _class_statistics(counts, _shares(prevalence, levels))
    by_class = pd.DataFrame(statistics, [f"Class: {level}" for level in levels])
    if len(levels) == 2:
        positive = levels[0] if positive is None else positive
        if positive not in levels:
            raise InputError(f"positive must be one of {levels}, not {positive!r}.")
        by_class = by_class.iloc[levels.index(positive)].rename(None)
    return ConfusionMatrix(positive, table, _overall(counts), by_class, mode)


def _given_table(data: Any) -> pd.DataFrame:
    counts = np.asarray(data)
    if isinstance(data, pd.DataFrame):
        axes = [pd.Index(list(map(as_text, axis)), name=axis.name) for axis in data.axes]
    elif max(counts.shape, default=0) <= len(ascii_uppercase):
        axes = [pd.Index(list(ascii_uppercase[:size])) for size in counts.shape]
    else:
        raise UnsupportedError("Name the classes of so large a table, in a DataFrame.")
    if counts.ndim != 2 or len(counts) < 2 or not axes[0].equals(axes[1]):
        raise InputError(
            "The table must have the same two or more classes, in the same order, in its rows and "
            "its columns. pd.crosstab keeps a factor's unused levels with dropna=False."
        )
    is_count = counts.dtype.kind in "iuf" and np.all((counts >= 0) & (counts < 2**53))
    if not (is_count and counts.any() and axes[0].is_unique) or np.any(counts % 1):
        raise UnsupportedError("The table must hold whole counts of distinct classes, not all 0.")
    return pd.DataFrame(counts.astype(np.int64), *axes)


def _shares(prevalence: Any, levels: list[str]) -> np.ndarray | None:
    """The prevalence that is given for each class."""
    if prevalence is None:
        return None
    if len(levels) == 2 and isinstance(prevalence, Real):
        return np.full(2, float(prevalence))
    given = dict(prevalence) if isinstance(prevalence, Mapping | pd.Series) else {}
    if len(levels) == 2 or set(given) != set(levels):
        raise InputError("prevalence is one number for two classes, and a dict by class for more.")
    return np.array([given[level] for level in levels], float)


def _cross_table(data: Any, reference: Any, dnn: Any) -> pd.DataFrame:
    """The table of the pairs that have both values, by the levels of `reference`."""
    if len(names := as_vector(dnn, "dnn")) != 2:
        raise InputError("dnn must be two names.")
    if not all(isinstance(as_vector(values), pd.Categorical) for values in (data, reference)):
        raise InputError("data and reference must be factors with the same levels; use factor().")
    data, reference = as_factor(data), as_factor(reference)
    levels = list(reference.categories)
    if len(data) != len(reference):
        raise InputError(f"data has {len(data)} values, but reference has {len(reference)}.")
    if len(levels) < 2:
        raise InputError("reference must have at least two levels.")
    rows = np.append(reference.categories.get_indexer(data.categories), -1)[data.codes]
    if len(data.categories) > len(levels) or np.any((rows < 0) & (data.codes >= 0)):
        raise InputError("data has levels that reference lacks; give both the same levels.")
    complete = (rows >= 0) & (reference.codes >= 0)
    if not complete.any():
        raise UnsupportedError("There is no pair of a prediction and a true class to count.")
    cells = (rows * len(levels) + reference.codes)[complete]
    counts = np.bincount(cells, minlength=len(levels) ** 2).reshape(len(levels), -1)
    return pd.DataFrame(counts, *(pd.Index(levels, name=name) for name in names))


def _overall(counts: np.ndarray) -> pd.Series:
    correct, size = np.trace(counts), counts.sum()
    wrong = size - correct
    accuracy, kappa = agreement(correct, counts.sum(1), counts.sum(0))
    commonest = counts.sum(0).max() / size
    return pd.Series(
        {
            "Accuracy": accuracy,
            "Kappa": kappa,
            "AccuracyLower": special.betaincinv(correct, wrong + 1, _TAIL) if correct else 0.0,
            "AccuracyUpper": special.betaincinv(correct + 1, wrong, 1 - _TAIL) if wrong else 1.0,
            "AccuracyNull": commonest,
            "AccuracyPValue": _binomial_tail(correct, size, commonest),
            "McnemarPValue": _mcnemar(counts),
        }
    )


def _binomial_tail(least: int, size: int, rate: float) -> float:
    """The chance of at least `least` successes in `size` trials."""
    tail = special.betainc(least, size - least + 1, rate) if least else 1.0
    if tail > _FAR_TAIL:
        return tail
    divergence = special.rel_entr([least / size, 1 - least / size], [rate, 1 - rate]).sum()
    if size * divergence > _LOG_UNDERFLOW:  # Chernoff's bound is below the least double
        return 0.0
    # SciPy can underflow out here long before the result does, so add up the terms.
    counts, p = np.arange(1, size + 1, dtype=np.longdouble), np.longdouble(rate)
    steps = np.log((size - counts + 1) / counts * p / (1 - p))
    first = size * np.log1p(-p) + steps[:least].sum()
    return float(np.exp(first) + np.exp(first + steps[least:].cumsum()).sum())


def _mcnemar(counts: np.ndarray) -> float:
    pairs = np.triu_indices(len(counts), 1)
    gaps, totals = np.abs(counts - counts.T)[pairs], (counts + counts.T)[pairs]
    if not totals.all():
        return np.nan
    if len(counts) == 2:
        gaps = np.maximum(gaps - 1, 0)  # the continuity correction
    return special.chdtrc(len(gaps), extended_sum(gaps.astype(float) ** 2 / totals))


def _class_statistics(counts: np.ndarray, shares: np.ndarray | None) -> dict[str, np.ndarray]:
    """Each class against all the others."""
    hits, predicted, actual, size = counts.diagonal(), counts.sum(1), counts.sum(0), counts.sum()
    with np.errstate(divide="ignore", invalid="ignore"):
        recall, precision = _ratio(hits, actual), _ratio(hits, predicted)
        specificity = _ratio(size - actual - predicted + hits, size - actual)
        prevalence = actual / size if shares is None else shares
        # caret reaches the predictive values through the prevalence, which changes their last bits.
        found, cleared = recall * prevalence, specificity * (1 - prevalence)
        return {
            "Sensitivity": recall,
            "Specificity": specificity,
            "Pos Pred Value": found / (found + (1 - specificity) * (1 - prevalence)),
            "Neg Pred Value": cleared / ((1 - recall) * prevalence + cleared),
            "Precision": precision,
            "Recall": recall,
            "F1": 2 * precision * recall / (precision + recall),
            "Prevalence": prevalence,
            "Detection Rate": hits / size,
            "Detection Prevalence": predicted / size,
            "Balanced Accuracy": (recall + specificity) / 2,
        }


def _ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return np.where(whole > 0, part / whole, NA_REAL)
