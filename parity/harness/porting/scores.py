"""Figures that claim no parity: scores of the all-Python pipeline, and of unlike models."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from parity.harness.bridge.robject import RObject
from parity.harness.compare import kind_of
from parity.harness.compare.elements import Pair, conform, unequal
from parity.harness.compare.grid import as_grid
from parity.harness.compare.walk import Place, walk
from parity.harness.predictions import predictions_of
from parity.harness.result import Information, Table


def changed_values(name: str, r: RObject, python: Any, reason: str) -> Information:
    """How many elements differ between the results of two different algorithms."""
    parts = list(walk(r, python, Place()))
    values = (p for p in parts if isinstance(p, Pair) and not p.path.endswith("names)"))
    grids = [conform(pair.r, pair.python) for pair in values]
    whole = all(isinstance(part, Pair) or part.verdict.passes for part in parts)
    if not (grids and whole and all((a.shape, a.kind) == (b.shape, b.kind) for a, b in grids)):
        return Information(
            "unlike",
            f"{name}: the two are not of one size and type. No parity is claimed. {reason}",
        )
    count = sum(len(unequal(*pair)[0]) for pair in grids)
    size = sum(int(np.prod(theirs.shape)) for theirs, _ in grids)
    return Information(
        "unlike", f"{name}: {count:,} of {size:,} values change. No parity is claimed. {reason}"
    )


def all_python_scores(pairs: Iterable[tuple[str, RObject, Any]]) -> Information | None:
    """R's scores beside those of the port run without checkpoints, for each confusion matrix."""
    rows: list[tuple[str, ...]] = []
    for name, r, python in pairs:
        if kind_of(r) != "confusion":
            continue
        r_table, table = as_grid(r["table"]), as_grid(getattr(python, "table", python))
        levels = list(r_table.names[0] or ())
        positive = levels.index(r["positive"].scalar) if len(levels) == 2 else None
        if table.shape == r_table.shape and table.kind == "number":
            ours, theirs = (_scores(grid.dense(), positive) for grid in (table, r_table))
            rows += [(name, score, f"{theirs[score]:.4f}", f"{ours[score]:.4f}") for score in ours]
    if not rows:
        return None
    text = "Scores of the all-Python pipeline (checkpoints off), beside R's."
    return Information("scores", text, table=Table(("Result", "Score", "R", "Python"), tuple(rows)))


def all_python_predictions(values: Iterable[tuple[str, str, RObject, Any]]) -> Information | None:
    """What becomes of R's predictions without checkpoints. Each has R's name and statement."""
    vectors = (value for value in values if kind_of(value[2]) in ("vector", "factor"))
    found = (predictions_of(*value, agrees=False) for value in vectors)
    counts = [(p.changed or 0, p.total) for p in found if p and p.total]
    if not counts:
        return None
    changed, total = map(sum, zip(*counts, strict=True))
    text = f"With checkpoints off, {changed:,} of {total:,} predicted labels differ from R's."
    return Information("predictions", text)


def _scores(table: np.ndarray, positive: int | None) -> dict[str, float]:
    with np.errstate(invalid="ignore"):
        f1 = 2 * np.diag(table) / (table.sum(0) + table.sum(1))
        accuracy = np.trace(table) / table.sum()
    if positive is None:
        return {"accuracy": accuracy, "mean F1": float(np.nanmean(f1))}
    return {"accuracy": accuracy, "F1": f1[positive]}
