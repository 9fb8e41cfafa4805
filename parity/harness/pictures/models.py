"""Pictures of fitted things: tuning curves, singular values, trees and importance."""

from collections import Counter
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.compare.foreign.trees import Outline, rpart_outline, tree_outlines
from parity.harness.compare.grid import as_grid
from parity.harness.compare.views import view_of
from parity.harness.pictures.model import Bars, Branch, Curve, Line, Series, Tree
from parity.harness.pictures.sides import Pictures, clipped, readable, side_by_side

_FEWEST_SINGULAR_VALUES = 5
_MOST_POINTS = 300
_MOST_LINES = 6
_MOST_NODES = 21
_MOST_VARIABLES = 12


def train_pictures(r: RObject, python: Any) -> Pictures:
    ours = readable(r, python)
    if not isinstance(ours, dict):
        fields = {"results": "results", "bestTune": "best_tune", "finalModel": "final_model"}
        ours = {name: getattr(ours, field, None) for name, field in fields.items()}
    theirs = {name: from_r.table(r[name]) for name in ("results", "bestTune")}
    if len(theirs["results"]) > 1:
        draw = partial(_tuning, list(theirs["bestTune"]), r["metric"].scalar)
        yield from side_by_side("tuning", draw, theirs, ours)
    if "rpart" in r["finalModel"].classes:
        yield from tree_pictures(r["finalModel"], ours.get("finalModel"))


def _tuning(parameters: list[str], metric: str, fit: dict[str, Any]) -> Curve | None:
    """The metric against the parameter with most values, and a line for each mix of the others."""
    results = pd.DataFrame(fit["results"])
    numeric = results[parameters].select_dtypes("number")
    if numeric.empty:
        return None
    x = str(numeric.nunique().idxmax())
    others = [name for name in parameters if name != x and results[name].nunique() > 1]
    names = [", ".join(f"{n} = {row[n]}" for n in others) for _, row in results.iterrows()]
    groups = results.assign(line=names).sort_values(x).groupby("line")
    lines = [_line(clipped(name), rows[x], rows[metric]) for name, rows in groups]
    best = fit.get("bestTune")
    chosen = float(best[x].iloc[0]) if isinstance(best, pd.DataFrame) else None
    return Curve(x, metric, tuple(lines[:_MOST_LINES]), chosen)


def _line(name: str, x: Any, y: Any) -> Line:
    kept = np.unique(np.linspace(0, len(x) - 1, _MOST_POINTS).round().astype(int))
    return Line(name, *(tuple(np.asarray(axis, float)[kept].tolist()) for axis in (x, y)))


def svd_pictures(r: RObject, python: Any) -> Pictures:
    def draw(d: np.ndarray) -> Curve:
        return Curve("rank", "singular value", (_line("", np.arange(len(d)) + 1, d),))

    if len(r["d"]) >= _FEWEST_SINGULAR_VALUES:
        ours = getattr(readable(r, python), "d", None)
        yield from side_by_side("singular_values", draw, r["d"].array, ours)


def tree_pictures(r: RObject, python: Any) -> Pictures:
    view = view_of(r)
    if view and view.r_fields:
        outlines = tree_outlines(view, r, python) or (rpart_outline(view.r_fields(r)), None)
        yield from side_by_side("tree", _tree, *outlines)


def _tree(outline: Outline) -> Tree:
    """As many whole levels as fit."""
    per_depth = Counter(len(way) for way in outline)
    fitting = np.cumsum([per_depth[depth] for depth in sorted(per_depth)]) <= _MOST_NODES
    longest = len("root") + int(fitting.sum()) - 1
    hidden = Counter(way[:longest] for way in outline if len(way) > longest)
    branches = (
        Branch(
            len(way) - len("root"),
            _condition(outline, way),
            int(node.size),
            node.label and clipped(node.label),
            hidden[way],
        )
        for way, node in sorted(outline.items())
        if len(way) <= longest
    )
    return Tree(tuple(branches))


def _condition(outline: Outline, way: str) -> str:
    parent = outline.get(way[:-1])
    if parent is None:
        return "all rows"
    if parent.levels:
        return f"{clipped(parent.variable)} = {clipped(parent.levels[way[-1] == '>'])}"
    return f"{clipped(parent.variable)} {'<' if way[-1] == '<' else '≥'} {parent.cut:.4g}"


def importance_pictures(r: RObject, python: Any) -> Pictures:
    theirs, ours = r["importance"], readable(r, python)
    table = from_r.table(theirs) if theirs.type == "list" else theirs
    yield from side_by_side("importance", _importance, table, getattr(ours, "importance", ours))


def _importance(table: Any) -> Bars:
    """Where there is a column for each class or measure, a variable counts by its largest."""
    grid = as_grid(table)
    values = grid.dense().reshape(grid.shape[0], -1).max(axis=1)
    names = grid.names[0] or range(1, len(values) + 1)
    top = np.argsort(-values, kind="stable")[:_MOST_VARIABLES].tolist()
    series = Series("importance", tuple(values[top].tolist()))
    return Bars(tuple(clipped(names[i]) for i in top), (series,), len(values) - len(top))
