"""The arrays that the kernels share.

A *row* belongs to the matrix. A *case* is one of the rows that a tree is grown on: a resample
has its own order of rows and may repeat them. A node's *number* is R's: the root is 1, and the
children of ``i`` are ``2 * i`` and ``2 * i + 1``. Its *position* is its place in depth-first order.

Kernels are given either `classes` or each case's `responses`, and None for the other; `factors` is
None where no column is an unordered factor. numba never compiles what lies under a test that such
an argument ``is not None``. It does compile the ``else`` of one.
"""

from typing import NamedTuple

import numpy as np

LOW_GOES_LEFT, HIGH_GOES_LEFT = -1, 1  # R's `ncat`; for a factor it is the number of levels
LEFT, UNDECIDED, RIGHT = 1, 2, 3  # the side of a level, as in R's `csplit`
NOWHERE = -1

NODE = np.dtype(
    [
        ("number", np.int64),
        ("parent", np.int64),  # positions, or NOWHERE
        ("left", np.int64),
        ("right", np.int64),
        ("start", np.int64),  # of its cases in `Cases.members`
        ("n", np.int64),
        ("n_left", np.int64),
        ("n_right", np.int64),
        ("weight", np.float64),
        ("prior_weight", np.float64),  # the weight, were classes as common as their priors say
        ("risk", np.float64),
        ("prediction", np.int64),
        ("average", np.float64),  # what a regression predicts
        ("complexity", np.float64),
        ("first_split", np.int64),  # the primary; competitors and surrogates follow it
        ("ncompete", np.int64),
        ("nsurrogate", np.int64),
        ("heavier_left", np.float64),  # by how much weight the primary favours the left
        ("ceiling", np.float64),  # the most that this node's complexity can come to
        ("branch_risk", np.float64),  # of the subtree, as its parent sees it
        ("branch_splits", np.int64),
        ("divided", np.int64),  # whether its runs have been handed on to its children
    ]
)

SPLIT = np.dtype(
    [
        ("column", np.int64),
        ("count", np.int64),
        ("direction", np.int64),
        ("improve", np.float64),  # for a surrogate, the agreement
        ("cut", np.float64),  # for a factor, the row of `Tree.sides`
        ("adj", np.float64),
    ]
)

# The node's non-zero values of one sign in one column: a stretch of `Screen.entries`.
RUN = np.dtype([("column", np.int32), ("start", np.int32), ("stop", np.int32)])


class Columns(NamedTuple):
    """A matrix as compressed columns, which hold whatever is not zero."""

    starts: np.ndarray
    rows: np.ndarray
    values: np.ndarray


class Cases(NamedTuple):
    """What a tree is grown on."""

    rows: np.ndarray
    labels: np.ndarray  # empty in a regression
    weights: np.ndarray
    masses: np.ndarray  # the weight times the class's split factor
    where: np.ndarray  # the number of the node that each has reached; 0 if it is held out
    members: np.ndarray  # each node's cases lie together, in the first column's order


class Classes(NamedTuple):
    """How classes are weighed."""

    split_factors: np.ndarray
    risk_factors: np.ndarray
    loss: np.ndarray
    information: bool


class Limits(NamedTuple):
    """The control, as the kernels need it."""

    minsplit: int
    minbucket: int
    maxdepth: int
    primaries: int  # the primary split and its competitors
    surrogates: int
    usesurrogate: int
    surrogatestyle: int
    lean: bool  # whether to look for surrogates only where a row may need one


class Factors(NamedTuple):
    """The unordered factors, and room for dividing their levels. Ordered ones are numbers."""

    slots: np.ndarray  # which factor each column is, or NOWHERE
    sizes: np.ndarray  # how many levels each factor has
    occurring: np.ndarray  # and how many of them are in the matrix
    incomplete: np.ndarray
    codes: np.ndarray  # by factor and case: the level, from 1; 0 if it is missing
    members: np.ndarray  # like `Cases.members`, but in the order of the cases
    tallies: np.ndarray  # a row for each code
    sums: np.ndarray  # over a node: one row for the complete factors, and one for any other
    summed: np.ndarray  # one number: the node that the first of those rows belongs to
    levels: np.ndarray  # those that are in the node, in the order that they are tried
    keys: np.ndarray  # what they are sorted by
    sides: np.ndarray  # by factor and level: the best division that was last found
    screened: bool  # whether a division may be passed over on an estimate of Gini's index
    minbucket: int  # unlike a cut, a division is tried with nothing on one side if this is 0


class Orders(NamedTuple):
    """Columns in the order that R sorts them into, made when asked for and kept in a few slots."""

    slots: np.ndarray  # the slot that each column was last in
    held: np.ndarray  # the column in each slot
    filled: np.ndarray  # one number: how many columns have been sorted
    cases: np.ndarray
    places: np.ndarray  # the inverse of `cases`
    by_row: np.ndarray  # all zero between uses
    marks: np.ndarray  # for each case; all false between uses
    keys: np.ndarray  # what is being sorted
    pending: np.ndarray  # the stretches that the sort has yet to do
    node_cases: np.ndarray  # what `gather` found
    node_values: np.ndarray
    kinds: np.ndarray  # cases of one kind can change places without changing a running sum
    any_order: bool  # whether all are of one kind
    small_node: int  # below this size, sorting a node's cases beats picking them out of a slot


class Screen(NamedTuple):
    """What bounds each column's score from its non-zero values alone."""

    entries: np.ndarray  # the rank of a value in the high half, its case in the low half
    values: np.ndarray  # by rank
    spill: np.ndarray
    runs: np.ndarray  # one list for each depth and side
    run_counts: np.ndarray
    unscreened: np.ndarray  # the columns that are always scored exactly
    incomplete: np.ndarray  # those that have missing values
    pulls: np.ndarray  # one number for each case
    shortest: np.ndarray  # by column: a run with fewer entries is of no more use
    even_mass: float  # that of every case, or 0 if they differ
    whole_weights: bool


class Search(NamedTuple):
    """Room for choosing a node's splits."""

    found: np.ndarray  # a split for each column in the running
    bounds: np.ndarray
    leaders: np.ndarray  # the highest bounds so far
    left: np.ndarray  # a weight for each class
    right: np.ndarray
    sides: np.ndarray  # the weight that the primary split sent left and right
    largest: np.ndarray  # one number: the largest improvement of the whole fit so far


class Tree(NamedTuple):
    """Nodes in depth-first order, the weight of each class in each, and their splits."""

    nodes: np.ndarray
    class_weights: np.ndarray
    splits: np.ndarray
    sides: np.ndarray  # a row for each split; only those of factors are filled in
