"""Choose a node's primary split, its competitors and its surrogates."""

import numpy as np

from parity.port.jit import inner_kernel
from parity.port.rpart.classification import best_class_cut
from parity.port.rpart.layout import (
    Cases,
    Classes,
    Columns,
    Factors,
    Limits,
    Orders,
    Screen,
    Search,
)
from parity.port.rpart.ordering import gather
from parity.port.rpart.regression import best_mean_cut
from parity.port.rpart.subsets import best_subset, best_surrogate_subset
from parity.port.rpart.surrogates import best_surrogate

_NEGLIGIBLE = 1e-10
_SCORED = -1.0  # takes the place of a column's bound


@inner_kernel
def _enlist(ranked: np.ndarray, count: int, split: np.record) -> int:
    """Rank a split behind its equals, in a list with room for so many. Returns the new count."""
    place = count
    while place > 0 and split.improve > ranked[place - 1].improve:
        place -= 1
    if place == len(ranked):
        return count
    if place == 0 and count == len(ranked) == 2:
        count = 0  # rpart: a new leader empties a full list that has room for exactly two
    count = min(count + 1, len(ranked))
    for i in range(count - 1, place, -1):
        ranked[i] = ranked[i - 1]
    ranked[place] = split
    return count


@inner_kernel
def _highest(bounds: np.ndarray) -> float:
    highest = _SCORED
    for bound in bounds:
        if bound > highest:  # never NaN, which a regression's node of no risk can give
            highest = bound
    return highest


@inner_kernel
def _cannot_enter(ranked: np.ndarray, count: int, bound: float) -> bool:
    """Whether a column can be skipped. With room for two, even one that drops out has effects."""
    return count == len(ranked) and count != 2 and bound < ranked[count - 1].improve


@inner_kernel
def rank_primaries(
    x: Columns,
    cases: Cases,
    classes: Classes | None,
    responses: np.ndarray | None,
    factors: Factors | None,
    limits: Limits,
    orders: Orders,
    screen: Screen,
    search: Search,
    node: np.record,
    candidates: int,
    ranked: np.ndarray,
) -> int:
    """Fill `ranked` with the best splits of the screen's candidates. Returns how many."""
    bounds, largest, count = search.bounds[:candidates], search.largest[0], np.int64(0)
    minbucket, pending = limits.minbucket, orders.pending
    while True:
        bound = _highest(bounds)
        if bound <= _NEGLIGIBLE * largest or (
            _cannot_enter(ranked, count, bound)
            and ranked[count - 1].improve > _NEGLIGIBLE * max(largest, ranked[0].improve)
        ):
            break
        for i in range(candidates):
            if bounds[i] == bound:
                split, bounds[i] = search.found[i], _SCORED
                if factors is not None and factors.slots[split.column] >= 0:
                    best_subset(cases, classes, responses, factors, pending, search, node, split)
                else:
                    gather(x, cases, orders, screen, split.column, node, orders.any_order)
                    if responses is not None:
                        best_mean_cut(cases, responses, orders, node, minbucket, split)
                    if classes is not None:
                        best_class_cut(cases, classes, orders, search, node.n, minbucket, split)
                count = _enlist(ranked, count, split)
    count = np.int64(0)
    for i in range(candidates):  # again, in rpart's order
        if bounds[i] == _SCORED:
            largest = max(largest, search.found[i].improve)
            if search.found[i].improve > _NEGLIGIBLE * largest:
                count = _enlist(ranked, count, search.found[i])
    search.largest[0] = largest
    return int(count)


@inner_kernel
def rank_surrogates(
    x: Columns,
    cases: Cases,
    factors: Factors | None,
    limits: Limits,
    orders: Orders,
    screen: Screen,
    search: Search,
    node: np.record,
    candidates: int,
    ranked: np.ndarray,
) -> int:
    """Fill `ranked` with the best surrogates of the screen's candidates. Returns how many."""
    bounds, count, style = search.bounds[:candidates], np.int64(0), limits.surrogatestyle
    while True:
        bound = _highest(bounds)
        if bound == _SCORED or _cannot_enter(ranked, count, bound):
            break
        for i in range(candidates):
            if bounds[i] == bound:
                split, bounds[i] = search.found[i], _SCORED
                if factors is not None and factors.slots[split.column] >= 0:
                    best_surrogate_subset(cases, factors, node, search.sides, style, split)
                else:
                    gather(x, cases, orders, screen, split.column, node, screen.whole_weights)
                    best_surrogate(cases, orders, node, search.sides, style, split)
                if split.adj > _NEGLIGIBLE:
                    count = _enlist(ranked, count, split)
    count = np.int64(0)
    for i in range(candidates):  # again, in rpart's order
        if bounds[i] == _SCORED and search.found[i].adj > _NEGLIGIBLE:
            count = _enlist(ranked, count, search.found[i])
    return int(count)
