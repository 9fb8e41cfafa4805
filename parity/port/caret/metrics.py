"""The scores of predictions, as caret's summary functions compute them."""

import math

import numpy as np

from parity.port.base.extended import NA_REAL, extended_mean, extended_sum, extended_sums

AGREEMENT = ("Accuracy", "Kappa")
TWO_CLASS = ("ROC", "Sens", "Spec")
REGRESSION = ("RMSE", "Rsquared", "MAE")


def agreement(correct: np.ndarray, predicted: np.ndarray, actual: np.ndarray) -> np.ndarray:
    """Accuracy and Kappa, in the last axis, from the totals of each class in the last axis."""
    with np.errstate(divide="ignore", invalid="ignore"):
        size = actual.sum()
        accuracy = correct / size
        chance = extended_sums((predicted / size) * (actual / size), axis=-1)
        return np.stack([accuracy, (accuracy - chance) / (1 - chance)], axis=-1)


def class_scores(predicted: np.ndarray, truth: np.ndarray, classes: int) -> np.ndarray:
    """`AGREEMENT` of class codes. A pair with -1 in it is left out."""
    predicted, truth = _complete(predicted, truth)
    totals = (np.bincount(codes, minlength=classes) for codes in (predicted, truth))
    return _nan_as_na(agreement(np.array(np.count_nonzero(predicted == truth)), *totals))


def two_class_scores(predicted: np.ndarray, truth: np.ndarray, first: np.ndarray) -> np.ndarray:
    """`TWO_CLASS`, given each row's probability of being in the `first` class."""
    area = _area_under_roc(*(first[(truth == code) & ~np.isnan(first)] for code in (0, 1)))
    predicted, truth = _complete(predicted, truth)
    hits = (predicted[truth == code] == code for code in (0, 1))
    return np.array(
        [area, *(found.sum() / len(found) if len(found) else NA_REAL for found in hits)]
    )


def regression_scores(predicted: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """`REGRESSION`. A row without a prediction is left out."""
    predicted, truth = predicted[~np.isnan(predicted)], truth[~np.isnan(predicted)]
    errors, known = predicted - truth, ~np.isnan(truth)
    rmse, mae = math.sqrt(extended_mean(errors * errors)), extended_mean(np.abs(errors))
    correlation = _correlation(predicted[known], truth[known])
    return _nan_as_na(np.array([rmse, correlation * correlation, mae]))


def _complete(predicted: np.ndarray, truth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    both = (predicted >= 0) & (truth >= 0)
    return (predicted, truth) if both.all() else (predicted[both], truth[both])


def _nan_as_na(scores: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(scores), NA_REAL, scores)


def _area_under_roc(first: np.ndarray, second: np.ndarray) -> float:
    """By trapezoids, as pROC adds them; counting pairs would differ in the last bit."""
    if not (len(first) and len(second)):
        return NA_REAL
    first, second = np.sort(first), np.sort(second)
    cuts = np.append(-np.inf, np.union1d(first, second))
    below = (np.searchsorted(second, cuts, "right") / len(second))[::-1]
    above = ((len(first) - np.searchsorted(first, cuts, "right")) / len(first))[::-1]
    return extended_sum((below[:-1] + below[1:]) / 2 * np.diff(above))


def _correlation(x: np.ndarray, y: np.ndarray) -> float:
    """R's ``cor(use = "pairwise.complete.obs")``, which stays in long doubles to the end."""
    if len(x) < 2 or x.min() == x.max() or y.min() == y.max():
        return NA_REAL
    values = np.array([x, y], np.longdouble)
    dx, dy = values - values.cumsum(1)[:, -1:] / len(x)
    xy, xx, yy = np.cumsum([dx * dy, dx * dx, dy * dy], 1)[:, -1] / (len(x) - 1)
    return float(np.clip(xy / (np.sqrt(xx) * np.sqrt(yy)), -1, 1))
