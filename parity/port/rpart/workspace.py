"""Allocate the arrays that the kernels work in."""

import numpy as np

from parity.port.errors import UnsupportedError
from parity.port.rpart import layout
from parity.port.rpart.control import MAX_DEPTH, RpartControl
from parity.port.rpart.layout import Cases, Factors, Limits, Orders, Screen, Search
from parity.port.rpart.parms import are_whole
from parity.port.rpart.predictors import Predictors
from parity.port.rpart.screen import ROUNDING
from parity.port.rpart.sorting import PENDING_STRETCHES

SMALL_NODE_RATIO = 32
_SQUARABLE = 1e50  # so that the square of a product of two such numbers is far from overflow
_SORTED_CASES = 2**22  # kept in sorted order even when the matrix has fewer values
_SURROGATE_TALLIES = 4
_MOST_VALUES = np.iinfo(layout.RUN["stop"]).max


def can_screen(cases: Cases, responses: np.ndarray | None) -> bool:
    """Whether the screen's bounds hold: no case may be lost in the rounding of their sum."""
    rounding = 4 * ROUNDING * (len(cases.rows) + int(cases.labels.max(initial=0)))
    sizes = np.abs(0 if responses is None else responses)
    return not np.any((sizes > 0) & (sizes < 1 / _SQUARABLE)) and all(
        1 / _SQUARABLE < rounding * values.sum() < values.min() < _SQUARABLE
        for values in (cases.weights, cases.masses)
    )


def new_limits(control: RpartControl, width: int) -> Limits:
    never_full = width + 2
    return Limits(
        minsplit=int(control.minsplit),
        minbucket=max(1, int(control.minbucket)),
        maxdepth=int(control.maxdepth),
        primaries=min(int(control.maxcompete) + 1, never_full),
        surrogates=min(max(0, int(control.maxsurrogate)), never_full),
        usesurrogate=int(control.usesurrogate),
        surrogatestyle=int(control.surrogatestyle),
        lean=False,
    )


def new_factors(
    x: Predictors, cases: Cases, width: int, screened: bool, control: RpartControl
) -> Factors:
    masses = cases.masses[cases.weights > 0]
    if len(masses) > 1 and not np.all((masses > 1 / _SQUARABLE) & (masses < _SQUARABLE)):
        raise UnsupportedError(
            "With a factor in x, a prior of 0 is not supported, nor are weights beyond "
            f"{1 / _SQUARABLE:g} to {_SQUARABLE:g}."
        )
    sizes, slots = x.level_counts[x.factors], np.full(x.width, layout.NOWHERE)
    slots[x.factors], most = np.arange(len(sizes)), int(sizes.max())
    return Factors(
        slots=slots,
        sizes=sizes,
        occurring=x.occurring,
        incomplete=x.incomplete[x.factors],
        codes=x.codes.take(cases.rows, axis=1),
        members=np.empty(len(cases.rows), np.uint32),
        tallies=np.empty((most + 1, max(width + 2, _SURROGATE_TALLIES))),
        sums=np.empty((2, width + 1)),
        summed=np.zeros(1, np.int64),
        levels=np.empty(most, np.uint32),
        keys=np.empty(most),
        sides=np.empty((len(sizes), most), np.int8),
        screened=screened,
        minbucket=int(control.minbucket),
    )


def new_orders(x: Predictors, cases: Cases, responses: np.ndarray | None, size: int) -> Orders:
    count, kinds = len(cases.rows), _kinds(cases, responses)
    slots = min(x.width, 1 + max(2 * size, _SORTED_CASES) // count)
    return Orders(
        slots=np.zeros(x.width, np.int64),
        held=np.full(slots, layout.NOWHERE),
        filled=np.zeros(1, np.int64),
        cases=np.empty((slots, count), np.uint32),
        places=np.empty((slots, count), np.uint32),
        by_row=np.zeros(x.height),
        marks=np.zeros(count, bool),
        keys=np.empty(count),
        pending=np.empty((PENDING_STRETCHES, 2), np.int64),
        node_cases=np.empty(count, np.uint32),
        node_values=np.empty(count),
        kinds=kinds,
        any_order=_are_even(kinds),
        small_node=count // SMALL_NODE_RATIO,
    )


def _kinds(cases: Cases, responses: np.ndarray | None) -> np.ndarray:
    """What tells cases apart in those running sums that can round."""
    if are_whole(cases.weights):
        if responses is None:
            return np.zeros(len(cases.rows)) if are_whole(cases.masses) else cases.masses
        if _are_even(cases.weights):
            return responses
    return np.arange(len(cases.rows), dtype=np.float64)


def _are_even(values: np.ndarray) -> bool:
    return bool(np.all(values == values[0]))


def new_screen(x: Predictors, cases: Cases, screened: bool, fewest: int, size: int) -> Screen:
    """`fewest` is the least number of cases on one side of any split."""
    if max(size, len(x.entries), x.width) > _MOST_VALUES:
        raise UnsupportedError(f"x has more than {_MOST_VALUES:,} values that are not zero.")
    lists, count = 2 * (MAX_DEPTH + 1), len(cases.rows)
    unscreened = np.full(x.width, not screened)
    unscreened[x.factors] = True
    # While one of a column's runs is of use, so is the other: the two tell which values are zero.
    shortest = np.where(unscreened, 0, np.where(x.signed, 1, fewest))
    most_runs = min(2 * x.width, size // fewest + 2 * int(np.sum(shortest < fewest)))
    return Screen(
        entries=np.empty(size + 1, np.uint64),
        values=x.ranked,
        spill=np.empty(count + 1, np.uint64),
        runs=np.empty((lists, most_runs), layout.RUN),
        run_counts=np.zeros(lists, np.int64),
        unscreened=unscreened,
        incomplete=x.incomplete,
        pulls=np.empty(count),
        shortest=shortest,
        even_mass=float(cases.masses[0]) if _are_even(cases.masses) else 0.0,
        whole_weights=are_whole(cases.weights),
    )


def new_search(width: int, classes: int) -> Search:
    return Search(
        found=np.empty(width, layout.SPLIT),
        bounds=np.empty(width),
        leaders=np.empty(width),
        left=np.empty(classes),
        right=np.empty(classes),
        sides=np.empty(2),
        largest=np.zeros(1),
    )
