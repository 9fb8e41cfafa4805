"""How `cv_glmnet` scores held-out rows."""

import numpy as np

from parity.port.base import libm
from parity.port.base.extended import extended_sums
from parity.port.glmnet.coefficients import response

NAMES = {
    "deviance": "{} Deviance",
    "class": "Misclassification Error",
    "auc": "AUC",
    "mse": "Mean-Squared Error",
    "mae": "Mean Absolute Error",
}
_LEAST_PROBABILITY = 1e-5


def row_scores(measure: str, link: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Each row's loss at each lambda. For "auc", the probability by which the rows are ranked."""
    shares = response(link)
    # Where a multinomial's exponential overflows, R leaves the row out.
    return np.where(np.isnan(shares).any(axis=1), np.nan, _scores(measure, shares, codes))


def _scores(measure: str, shares: np.ndarray, codes: np.ndarray) -> np.ndarray:
    if measure == "auc":
        return shares[:, 0]
    is_binomial = shares.shape[1] == 1
    if measure == "class":
        predicted = shares[:, 0] > 0.5 if is_binomial else shares.argmax(axis=1)
        return (predicted != codes[:, None]).astype(float)
    if measure == "deviance":
        own = shares[np.arange(len(codes)), 0 if is_binomial else codes]
        own = own.clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)
        return -2 * libm.log(np.where(codes[:, None], own, 1 - own) if is_binomial else own)
    if is_binomial:
        shares = np.concatenate([1 - shares, shares], axis=1)
    errors = (codes[:, None] == np.arange(shares.shape[1]))[:, :, None] - shares
    losses = errors * errors if measure == "mse" else np.abs(errors)
    return losses[:, 0] + losses[:, 1] if is_binomial else extended_sums(losses, axis=1)


def areas_under_curve(shares: np.ndarray, codes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each column, the weighted concordance of `shares` with the classes."""
    areas = np.empty(shares.shape[1])
    for step, column in enumerate(shares.T):
        ranks = np.unique(column, return_inverse=True)[1]
        first, second = (np.bincount(ranks, weights * (codes == code)) for code in (0, 1))
        right = (second[1:] * first.cumsum()[:-1]).sum()
        wrong = (first[1:] * second.cumsum()[:-1]).sum()
        with np.errstate(invalid="ignore"):
            areas[step] = ((right - wrong) / (right + wrong + (first * second).sum()) + 1) / 2
    return areas


def weighted_means(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """R's ``weighted.mean(na.rm = TRUE)`` of each column."""
    present = ~np.isnan(values)
    terms = np.where(present, values * weights[:, None], 0)
    with np.errstate(invalid="ignore"):
        return extended_sums(terms, axis=0) / extended_sums(present * weights[:, None], axis=0)
