"""R's binomial family with its logit link, rounded as R rounds it."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from parity.port.base import libm
from parity.port.base.extended import extended_sum
from parity.port.errors import require_choice

EPSILON = float(np.finfo(np.float64).eps)
_SATURATED = 30  # beyond this logit, binomial() holds a probability one epsilon from 0 or 1


@dataclass(frozen=True)
class Family:
    """What `binomial` returns."""

    family: str
    link: str


def binomial(link: str = "logit") -> Family:
    """R's ``binomial()``, to pass as `family`."""
    require_choice("link", link, ("logit",))
    return Family("binomial", link)


def probability(eta: np.ndarray) -> np.ndarray:
    odds = np.select([eta < -_SATURATED, eta > _SATURATED], [EPSILON, 1 / EPSILON], libm.exp(eta))
    return odds / (1 + odds)


def slope(eta: np.ndarray) -> np.ndarray:
    """The derivative of `probability`."""
    odds = libm.exp(eta.clip(-_SATURATED, _SATURATED))
    return np.where(np.abs(eta) > _SATURATED, EPSILON, odds / ((1 + odds) * (1 + odds)))


def deviance(y: np.ndarray, mu: np.ndarray | float, weights: np.ndarray) -> float:
    with np.errstate(invalid="ignore", divide="ignore"):
        yes, no = (np.where(a == 0, 0, a * libm.log(a / b)) for a, b in ((y, mu), (1 - y, 1 - mu)))
    return extended_sum(2 * weights * (yes + no))


def log_likelihood(y: np.ndarray, mu: np.ndarray, weights: np.ndarray) -> float:
    """As for R's AIC, a weight counts as a number of trials, and is rounded."""
    trials, successes = np.round(weights), np.round(weights * y)
    failures, rest = trials - successes, 1 - mu
    log_mu = np.where(mu > rest, special.xlog1py(1, -rest), libm.log(mu))
    log_rest = np.where(mu > rest, libm.log(rest), special.xlog1py(1, -mu))
    ways = (
        special.gammaln(trials + 1) - special.gammaln(successes + 1) - special.gammaln(failures + 1)
    )
    return extended_sum(ways + successes * log_mu + failures * log_rest)
