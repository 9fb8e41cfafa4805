"""Class probabilities from decision values, by the two methods that libsvm publishes.

Lin, Lin and Weng (2007), "A note on Platt's probabilistic outputs for support vector machines".
Wu, Lin and Weng (2004), "Probability estimates for multi-class classification by pairwise
coupling".
"""

from itertools import pairwise
from typing import Any

import numpy as np

from parity.port.base import libm
from parity.port.e1071.solver import Problem

_FOLDS = 5
_MOST_STEPS = 100
_RIDGE, _FLAT, _SHORTEST_STEP, _SUFFICIENT = 1e-12, 1e-5, 1e-10, 1e-4
_LEAST_PROBABILITY = 1e-7


def sigmoid_of(pair: Problem, uniforms: np.ndarray) -> tuple[float, float]:
    """R's probA and probB, from a cross-validation that takes a uniform draw for each row."""
    order, values = _shuffled(uniforms), np.empty(len(uniforms))
    for start, stop in pairwise(fold * len(order) // _FOLDS for fold in range(_FOLDS + 1)):
        held, kept = order[start:stop], np.delete(order, slice(start, stop))
        firsts, seconds = np.bincount(pair.classes[kept], minlength=2)
        if firsts and seconds:
            values[held] = pair.decisions(pair.solve(kept), held)
        else:
            values[held] = np.sign(firsts - seconds)
    with np.errstate(all="ignore"):
        return _fit_sigmoid(values, *np.bincount(pair.classes))


def _shuffled(uniforms: np.ndarray) -> np.ndarray:
    order = list(range(len(uniforms)))
    for i, uniform in enumerate(uniforms.tolist()):
        j = i + int(uniform * (len(order) - i))
        order[i], order[j] = order[j], order[i]
    return np.array(order)


def _sum(terms: np.ndarray, start: float = 0.0) -> float:
    """In order, in doubles."""
    return np.append(start, terms).cumsum()[-1]


def _shares(logits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """``1 / (1 + exp(logits))`` and its complement, without overflow."""
    power = libm.exp(-np.abs(logits))
    small, large = power / (1 + power), 1 / (1 + power)
    return np.where(logits >= 0, small, large), np.where(logits >= 0, large, small)


def _fit_sigmoid(values: np.ndarray, firsts: int, seconds: int) -> tuple[float, float]:
    """Newton's method, halving each step until the loss falls by enough."""
    targets = np.repeat([(firsts + 1) / (firsts + 2), 1 / (seconds + 2)], [firsts, seconds])

    def loss(a: float, b: float) -> float:
        logits = values * a + b
        linear = np.where(logits >= 0, targets, targets - 1) * logits
        return _sum(linear + libm.log(1 + libm.exp(-np.abs(logits))))

    a, b = 0.0, float(libm.log((seconds + 1) / (firsts + 1)))
    for _ in range(_MOST_STEPS):
        p, q = _shares(values * a + b)
        by_a, by_b = _sum(values * (targets - p)), _sum(targets - p)
        if abs(by_a) < _FLAT and abs(by_b) < _FLAT:
            break
        spread = p * q
        aa, bb = _sum(values * values * spread, _RIDGE), _sum(spread, _RIDGE)
        ab = _sum(values * spread)
        determinant = aa * bb - ab * ab
        move_a, move_b = (
            -(bb * by_a - ab * by_b) / determinant,
            -(aa * by_b - ab * by_a) / determinant,
        )
        slope, before, step = by_a * move_a + by_b * move_b, loss(a, b), 1.0
        while not loss(a + step * move_a, b + step * move_b) < before + _SUFFICIENT * step * slope:
            step /= 2
            if step < _SHORTEST_STEP:
                return a, b
        a, b = a + step * move_a, b + step * move_b
    return a, b


def probabilities(decisions: np.ndarray, a: np.ndarray, b: np.ndarray, classes: int) -> np.ndarray:
    """A row for each row of decision values, and a column for each class."""
    wins = _shares(decisions * a + b)[0].clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)
    if classes == 2:
        return np.hstack([wins, 1 - wins])
    first, second = np.triu_indices(classes, 1)
    against = np.zeros((classes, classes, len(wins)))
    against[first, second], against[second, first] = wins.T, 1 - wins.T
    return _coupled(against).T


def _coupled(against: np.ndarray) -> np.ndarray:
    """Minimise p'Qp over the simplex, one class at a time. The last axis runs over the rows."""
    classes = len(against)
    q, diagonal = -against * against.swapaxes(0, 1), np.arange(classes)
    q[diagonal, diagonal] = sum(row * row for row in against)
    result = np.full(against.shape[1:], 1 / classes)
    rows = np.arange(against.shape[-1])
    for _ in range(max(_MOST_STEPS, classes)):
        p = result[:, rows]
        qp: Any = sum(q[j] * p[j] for j in range(classes))
        pqp: Any = sum(p * qp)
        goes_on = np.abs(qp - pqp).max(axis=0) >= 0.005 / classes
        if not goes_on.any():
            break
        rows, p, q, qp, pqp = (part[..., goes_on] for part in (rows, p, q, qp, pqp))
        for t in range(classes):
            move = (pqp - qp[t]) / q[t, t]
            p[t] += move
            pqp = (pqp + move * (move * q[t, t] + 2 * qp[t])) / (1 + move) / (1 + move)
            qp, p = (qp + move * q[t]) / (1 + move), p / (1 + move)
        result[:, rows] = p
    return result
