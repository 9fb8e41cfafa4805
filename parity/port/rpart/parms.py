"""The `parms` of a classification tree, and what they make each class count for."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from parity.port.base.extended import extended_sum
from parity.port.errors import InputError


@dataclass(frozen=True, eq=False)
class RpartParms:
    """The priors, the losses as ``loss[true, predicted]``, and "gini" or "information"."""

    prior: np.ndarray
    loss: np.ndarray
    split: str


def class_totals(labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The weight of each class up to the last that occurs, as R's ``sum`` adds it."""
    if are_whole(weights):
        return np.bincount(labels, weights)
    return np.array([extended_sum(weights[labels == k]) for k in range(labels.max() + 1)])


def running_sum(values: np.ndarray) -> float:
    """One double after another, as rpart's compiled code adds; NumPy's own sum goes pairwise."""
    return float(np.cumsum(values)[-1])


def are_whole(values: np.ndarray) -> bool:
    """Whether these numbers, none negative, add up to the same bits in any order."""
    return bool(np.all(values == np.floor(values)) and values.sum() < 2**53)


def resolve_parms(parms: Mapping[str, Any] | None, totals: np.ndarray) -> RpartParms:
    """Check `parms` and fill in R's defaults, for classes of these total weights."""
    parms = {} if parms is None else parms
    if not isinstance(parms, Mapping):
        raise InputError("parms must be a dict with any of prior, loss and split.")
    given = {_complete(name, ("prior", "loss", "split")): value for name, value in parms.items()}
    prior, loss, split = given.get("prior"), given.get("loss"), given.get("split")
    return RpartParms(
        totals / extended_sum(totals) if prior is None else _prior(prior, len(totals)),
        1 - np.eye(len(totals)) if loss is None else _loss(loss, len(totals)),
        "gini" if split is None else _complete(split, ("gini", "information")),
    )


def class_factors(
    parms: RpartParms, labels: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """What a unit of each class's weight counts for in a split's score, and in a node's risk."""
    shares = np.bincount(labels, weights) / running_sum(weights)
    present = shares > 0
    losses = parms.loss * parms.prior[:, None]
    in_splits, in_risks = np.cumsum(losses, axis=1)[:, -1].copy(), parms.prior.copy()
    in_splits[present] /= running_sum(losses.ravel()) * shares[present]
    in_risks[present] /= shares[present]
    return in_splits, in_risks


def _complete(text: Any, choices: tuple[str, ...]) -> str:
    """R's ``pmatch``: scripts often write ``split = "info"``."""
    for choice in choices:
        if isinstance(text, str) and text and choice.startswith(text):
            return choice
    raise InputError(f"In parms, {text!r} must be one of {', '.join(choices)}.")


def _prior(values: Any, classes: int) -> np.ndarray:
    prior = np.array(values, dtype=np.float64).ravel()
    if len(prior) != classes:
        raise InputError(f"parms needs a prior for each of the {classes} classes.")
    if extended_sum(prior) != 1 or np.any(prior < 0):
        raise InputError("The priors in parms must not be negative, and must sum to exactly 1.")
    return prior


def _loss(values: Any, classes: int) -> np.ndarray:
    loss = np.array(values, dtype=np.float64)
    if loss.size != classes**2:
        raise InputError(f"The loss in parms must be a {classes} by {classes} matrix.")
    loss = np.ascontiguousarray(loss.reshape((classes, classes), order="F"))
    if not np.all(np.isfinite(loss) & (loss >= 0)):
        raise InputError("The losses in parms must be finite and not negative.")
    if np.any(np.diag(loss) != 0) or not np.all(loss.any(axis=1)):
        raise InputError("The loss in parms needs zeros on its diagonal, and no row of zeros.")
    return loss
