"""R's trees and forests against scikit-learn's, by their splits, cuts and leaves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from parity.errors import UnsupportedError
from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.compare.foreign.reading import Reading
from parity.harness.compare.grid import Grid
from parity.harness.compare.view import View
from parity.port.base.formatting import as_text
from parity.port.rpart.printing import level_lists

_ON_THE_CUT = "the side taken by a value that is missing or on a cut"


@dataclass(frozen=True)
class Node:
    """A leaf has a `label`; any other node has a `variable` and a `cut`."""

    variable: str | None = None
    cut: float = np.nan
    label: str | None = None
    size: float = np.nan
    impurity: float = np.nan  # Gini's, times the size; or a regression's sum of squares
    levels: tuple[str, str] | None = None  # of a factor, on the sides "<" and ">"


# Nodes by their way from the root, such as "root<>": below the first cut, above the second.
Outline = dict[str, Node]


def read_tree(view: View, r: RObject, python: Any) -> Reading | None:
    if not _is_tree(python):
        return None
    assert view.r_fields
    fields = view.r_fields(r)
    if fields["method"] != "class" or fields["xlevels"]:
        raise UnsupportedError("only a tree of classes, on numbers, can be compared")
    names = fields["variables"]
    ours = sklearn_outline(python, _variables(python, names), python.classes_)
    return Reading(
        _fields(rpart_outline(fields), fields["ylevels"], len(names)),
        _fields(ours, _classes(python.classes_), python.n_features_in_),
        ("class probabilities", "the cp table", "surrogates", "importance", _ON_THE_CUT),
    )


def read_forest(_: View, r: RObject, python: Any) -> Reading | None:
    trees = getattr(python, "estimators_", None)
    # Boosted trees have weights of their own, and bagged ones their own columns.
    if not isinstance(trees, list) or not hasattr(python, "criterion"):
        return None
    if not all(map(_is_tree, trees)):
        return None
    forest = r["forest"]
    if r["type"].scalar != "classification" or forest.is_null or forest["ncat"].array.max() > 1:
        raise UnsupportedError("only a kept forest of classes, on numbers, can be compared")
    names, classes = from_r.axis_names(r["importance"])[0] or [], list(r["classes"].data)
    variables = _variables(python, names)
    ours = (sklearn_outline(tree, variables, python.classes_) for tree in trees)
    return Reading(
        _fields(_joined(_forest_outlines(forest, names, classes)), classes, len(names)),
        _fields(_joined(ours), _classes(python.classes_), python.n_features_in_),
        ("votes", "out-of-bag results", "importance", _ON_THE_CUT),
    )


def tree_outlines(view: View, r: RObject, python: Any) -> tuple[Outline, Outline] | None:
    """R's tree and Python's, which may be the port's or scikit-learn's."""
    assert view.r_fields
    assert view.python_fields
    fields = view.r_fields(r)
    if isinstance(python, view.python_type):
        return rpart_outline(fields), rpart_outline(view.python_fields(python))
    if not _is_tree(python):
        return None
    variables = _variables(python, fields["variables"])
    return rpart_outline(fields), sklearn_outline(python, variables, python.classes_)


def _is_tree(python: Any) -> bool:
    return hasattr(python, "tree_") and hasattr(python, "classes_") and python.n_outputs_ == 1


def _classes(classes: Sequence[Any]) -> list[str]:
    return [as_text(label) for label in np.asarray(classes).tolist()]


def _variables(python: Any, theirs: Sequence[str]) -> Sequence[str]:
    """Columns without names are taken to be R's, in R's order."""
    if hasattr(python, "feature_names_in_"):
        return list(python.feature_names_in_)
    count = python.n_features_in_
    return theirs if count == len(theirs) else [f"column {i + 1}" for i in range(count)]


def _gini(counts: np.ndarray) -> float:
    return float(counts.sum() - (counts**2).sum() / counts.sum())


def rpart_outline(fields: Any) -> Outline:
    """From the fields of the "tree" view."""
    frame, splits, levels = fields["frame"], fields["splits"], fields["ylevels"]
    ways, outline, split = {1: "root"}, {}, 0
    for row, number in enumerate(map(int, fields["nodes"])):
        size, variable, value = float(frame["n"][row]), frame["var"][row], frame["yval"][row]
        impurity = _gini(fields["yval2"][row, 1 : len(levels) + 1]) if levels else frame["dev"][row]
        if variable == "<leaf>":
            label = levels[value] if levels else f"{value:.4g}"
            outline[ways[number]] = Node(None, np.nan, label, size, impurity)
            continue
        cut, direction, sides = splits["index"].iloc[split], splits["ncat"].iloc[split], None
        if direction > 1:
            cut, sides = (
                np.nan,
                level_lists(fields["xlevels"][variable], fields["csplit"][int(cut)]),
            )
        outline[ways[number]] = Node(variable, cut, None, size, impurity, sides)
        left, right = "><" if direction == 1 else "<>"
        ways[2 * number], ways[2 * number + 1] = ways[number] + left, ways[number] + right
        split += 1 + frame["ncompete"][row] + frame["nsurrogate"][row]
    return outline


def _ways(left: np.ndarray, right: np.ndarray) -> Iterator[tuple[int, str]]:
    """Each node and the way to it. A leaf's children are negative."""
    pending = [(0, "root")]
    while pending:
        node, way = pending.pop()
        yield node, way
        if left[node] >= 0:
            pending += [(left[node], way + "<"), (right[node], way + ">")]


def sklearn_outline(python: Any, variables: Sequence[str], classes: Sequence[Any]) -> Outline:
    tree, labels = python.tree_, _classes(classes)
    left, features, cuts = tree.children_left, tree.feature, tree.threshold
    sizes, shares = tree.n_node_samples.astype(float), tree.value[:, 0]
    impurities = sizes * (1 - (shares**2).sum(1))
    winners = shares.argmax(1)
    return {
        way: Node(None, np.nan, labels[winners[i]], sizes[i], impurities[i])
        if left[i] < 0
        else Node(variables[features[i]], cuts[i], None, sizes[i], impurities[i])
        for i, way in _ways(left, tree.children_right)
    }


def _forest_outlines(
    forest: RObject, names: Sequence[str], classes: Sequence[str]
) -> Iterator[Outline]:
    variables, cuts, winners, children = (
        from_r.shaped(forest[name]).T for name in ("bestvar", "xbestsplit", "nodepred", "treemap")
    )
    for tree, (left, right) in enumerate(children.astype(int) - 1):
        yield {
            way: Node(label=classes[int(winners[tree, i]) - 1])
            if left[i] < 0
            else Node(names[int(variables[tree, i]) - 1], cuts[tree, i])
            for i, way in _ways(left, right)
        }


def _joined(outlines: Iterator[Outline]) -> Outline:
    """A forest's trees as one outline, without the sizes that R does not keep."""
    return {
        f"tree {number} {way}": Node(node.variable, node.cut, node.label)
        for number, outline in enumerate(outlines, 1)
        for way, node in outline.items()
    }


def _fields(outline: Outline, classes: Sequence[str], predictors: int) -> dict[str, Any]:
    ways = sorted(outline)

    def column(kind: str, name: str) -> Grid:
        values = [getattr(outline[way], name) for way in ways]
        return Grid(kind, np.array(values, object if kind == "text" else np.float64), (ways,))

    return {
        "splits": column("text", "variable"),
        "cuts": column("number", "cut"),
        "leaves": column("text", "label"),
        "sizes": column("number", "size"),
        "classes": np.array(sorted(classes), object),
        "predictors": predictors,
    }
