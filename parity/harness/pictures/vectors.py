"""Pictures of vectors: histograms and class counts."""

from collections import Counter
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from parity.errors import UnsupportedError
from parity.harness.bridge.robject import RObject
from parity.harness.compare.elements import conform
from parity.harness.compare.grid import Grid, as_grid
from parity.harness.pictures.model import Bars, Histogram, Series
from parity.harness.pictures.sides import Pictures, clipped, side_by_side

MOST_BARS = 20
_FEWEST_NUMBERS = 50
_FEWEST_LABELS = 20
_BINS = 40


def vector_pictures(r: RObject, python: Any) -> Pictures:
    if len(r) < (2 if r.attrs else _FEWEST_LABELS):
        return
    theirs, ours = as_grid(r), None
    with suppress(UnsupportedError):
        ours = conform(theirs, as_grid(python))[1]
    if len(theirs.shape) != 1:
        return
    if theirs.kind in ("text", "logical") and len(r) >= _FEWEST_LABELS:
        yield from side_by_side("classes", partial(_class_counts, theirs), theirs, ours)
    elif theirs.kind == "number" and theirs.names[0] and len(r) <= MOST_BARS:
        yield from side_by_side("scores", _named_numbers, theirs, ours)
    elif theirs.kind == "number" and len(r) >= _FEWEST_NUMBERS:
        numeric = [grid for grid in (theirs, ours) if grid and grid.kind == "number"]
        edges = _edges(np.concatenate([_finite(grid) for grid in numeric]))
        yield from side_by_side("histogram", partial(_histogram, edges), theirs, ours)


def _class_counts(r: Grid, grid: Grid) -> Bars | None:
    values = grid.values
    if grid.kind == "logical":
        values = np.where(np.isnan(values), "NA", np.where(values == 1, "TRUE", "FALSE"))
    counts = Counter(values.tolist())
    if grid is r and r.levels is None and len(counts) > min(MOST_BARS, len(values) // 2):
        return None  # texts, not classes
    labels = list(dict.fromkeys([*(r.levels or ()), *sorted(counts, key=str)]))
    shown = labels
    if len(labels) > MOST_BARS:
        shown = sorted(labels, key=lambda label: -counts[label])[:MOST_BARS]
    series = Series("count", tuple(float(counts[label]) for label in shown))
    return Bars(tuple(map(clipped, shown)), (series,), len(labels) - len(shown))


def _named_numbers(grid: Grid) -> Bars | None:
    if grid.kind != "number" or grid.shape[0] > MOST_BARS:
        return None
    labels = grid.names[0] or range(1, grid.shape[0] + 1)
    return Bars(tuple(map(clipped, labels)), (Series("", tuple(map(float, grid.values))),))


def _finite(grid: Grid) -> np.ndarray:
    values = grid.values.data if grid.is_sparse else grid.values.ravel()
    return values[np.isfinite(values)]


def _edges(values: np.ndarray) -> np.ndarray:
    """Bins for both sides. Those of whole numbers are of a whole width, or some would hold more."""
    low, high = values.min(), values.max()
    if np.array_equal(values, np.rint(values)):
        width = np.ceil((high - low + 1) / _BINS)
        return low - 0.5 + width * np.arange((high - low) // width + 2)
    return np.histogram_bin_edges(values, _BINS)


def _histogram(edges: np.ndarray, grid: Grid) -> Histogram | None:
    if grid.kind != "number" or len(grid.shape) != 1:
        return None
    values = _finite(grid)
    counts = np.histogram(values, edges)[0]
    return Histogram(tuple(edges.tolist()), tuple(counts.tolist()), grid.shape[0] - len(values))
