"""Models and their scores: the positive class, priors, votes and the growth of trees."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from parity.harness.bridge import from_r
from parity.harness.compare import compare
from parity.harness.compare.causes.case import Case, Declared, Match, Whole, close, whole_numbers
from parity.harness.compare.foreign.trees import Outline, tree_outlines
from parity.harness.compare.views import rebuild, view_of
from parity.port.caret import ConfusionMatrix, confusion_matrix

_OTHER_CLASS = "The scores are R's for the other positive class."
_SWAPPED = "The scores are R's with the predictions and the truth exchanged."
_EXCHANGES = {
    _OTHER_CLASS: ({"sensitivity", "recall"}, {"specificity"}),
    _SWAPPED: ({"sensitivity", "recall"}, {"precision", "pos pred value"}),
}
_CASES_FOR_PROOF = 24
_FEW = 4


def _variants(found: ConfusionMatrix) -> Iterator[tuple[str, ConfusionMatrix]]:
    levels, counts = list(found.table.columns), found.table.to_numpy().astype(int)
    predicted, truth = (
        pd.Categorical.from_codes(np.repeat(codes.ravel(), counts.ravel()), levels)
        for codes in np.indices(counts.shape)
    )
    yield _SWAPPED, confusion_matrix(truth, predicted, found.positive, mode=found.mode)
    if len(levels) == 2:
        other = levels[found.positive == levels[0]]
        yield _OTHER_CLASS, confusion_matrix(predicted, truth, other, mode=found.mode)
        both = f"{_SWAPPED[:-1]}, for the other positive class."
        yield both, confusion_matrix(truth, predicted, other, mode=found.mode)


def _confusion(whole: Whole) -> Match | None:
    if whole.kind == "confusion" and isinstance(whole.python, ConfusionMatrix):
        for evidence, variant in _variants(whole.python):
            if compare(whole.r, variant).verdict.passes:
                return Match(evidence, proven=variant.table.to_numpy().sum() >= _CASES_FOR_PROOF)
    return None


def _scores(case: Case) -> Match | None:
    """Scores that R took from a confusion matrix, or that it named."""
    if not case.dense_numbers or not 0 < len(case.differing[0]) <= 200:
        return None
    places, a, b = case.differing
    for found in map(rebuild, case.past.having_kind("confusion")):
        theirs = np.isclose(a[:, None], found.by_class.to_numpy().ravel())
        for evidence, variant in _variants(found):
            ours = np.isclose(b[:, None], variant.by_class.to_numpy().ravel())
            if (theirs & ours).any(1).all():
                return Match(evidence, case.mended())
    names = case.r.names[0] or case.python.names[0]
    if len(case.r.shape) != 1 or names is None:
        return None
    changed = {names[i].lower(): pair for i, *pair in zip(places, a, b, strict=True)}
    for evidence, (first, second) in _EXCHANGES.items():
        for one in first & changed.keys():
            if any(close(changed[one], changed[other][::-1]) for other in second & changed.keys()):
                return Match(evidence)
    return None


def _are_probabilities(case: Case) -> bool:
    return case.dense_numbers and all(np.all((g.values >= 0) & (g.values <= 1)) for g in case.sides)


def _class_prior(case: Case) -> Match | None:
    if not _are_probabilities(case) or len(case.r.shape) > 2:
        return None
    single = len(case.r.shape) == 1
    a, b = (np.column_stack([g.values, 1 - g.values]) if single else g.values for g in case.sides)
    inside = np.flatnonzero((np.minimum(a, b) > 1e-4).all(1))
    if len(inside) < 3 or not close(a.sum(1), 1) or not close(b.sum(1), 1):
        return None
    odds = a[inside] / b[inside]
    odds /= odds[:, :1]
    if not close(odds, odds[0], 1e-7) or close(odds, 1, 1e-6):
        return None
    values = b * odds[0] / (b @ odds[0])[:, None]
    return Match(
        "The log-odds differ by the same constant in every row.",
        case.computed(values[:, 0] if single else values),
        f"The constant is {np.ptp(np.log(odds[0])):.4g}.",
        weak=len(np.unique(a[inside, 0])) < _FEW,
    )


def _votes(case: Case) -> Match | None:
    forests = list(case.past.having_kind("forest"))
    if _are_probabilities(case):
        theirs, ours = case.sample
        if forests and len(ours) == 1 and theirs[0] < ours[0] >= 0.98:
            return Match("Python's score is near 1, as on the training rows; R's is out of bag.")
        for trees in [forest["ntree"].scalar for forest in forests] or [500] * (len(ours) > _FEW):
            if whole_numbers(theirs * trees) and not whole_numbers(ours * trees):
                return Match("R's probabilities are shares of whole votes, and Python's are not.")
    for forest in forests if case.aligned and case.r.kind == "text" else ():
        predicted, truth = (
            np.asarray(from_r.vector(forest[n]), object) for n in ("predicted", "y")
        )
        if np.array_equal(predicted, case.r.values):
            theirs, ours = (np.mean(grid.values == truth) for grid in case.sides)
            if ours > theirs:
                return Match(
                    "R's predictions are out of bag; Python's fit the training rows better."
                )
    return None


def _same_split(r: Outline, python: Outline, way: str) -> bool:
    theirs, ours = r[way], python[way]
    same = theirs.levels == ours.levels if theirs.levels else close(theirs.cut, ours.cut, 1e-6)
    return theirs.variable == ours.variable and same


def _tree(whole: Whole) -> Match | None:
    view = view_of(whole.r) if whole.kind == "tree" else None
    outlines = view and tree_outlines(view, whole.r, whole.python)
    if not outlines:
        return None
    r, python = outlines
    shared = sorted(r.keys() & python.keys(), key=len)
    inner = (way for way in shared if r[way].variable and python[way].variable)
    first = next((way for way in inner if not _same_split(r, python, way)), None)
    if first is not None:
        theirs, ours = (o[first + "<"].impurity + o[first + ">"].impurity for o in outlines)
        tied = np.isclose(theirs, ours)
        return Match("At the first node that differs, both splits gain the same.") if tied else None
    if r.keys() == python.keys():
        return None
    return Match(
        f"The trees agree as far as both go; R's has {len(r):,} nodes and Python's {len(python):,}."
    )


def _tree_predictions(case: Case) -> Match | None:
    if not case.aligned or not (case.r.kind == "text" or _are_probabilities(case)):
        return None
    if not any(replace(case.past, sources=case.past.sources[:3]).having_kind("tree")):
        return None
    if 3 * len(case.differing[0]) > case.r.values.size and case.r.kind == "text":
        return None
    return Match("These come from a tree, which may stop, break ties or cut at other places.")


CAUSES = (
    Declared(
        "positive-class",
        "caret takes the first level as positive, and the predictions as its first argument.",
        "Name the positive class on both sides (positive=, pos_label=). caret takes "
        "(predictions, truth) and scikit-learn (truth, predictions).",
        (_scores,),
        _confusion,
    ),
    Declared(
        "class-prior",
        "quanteda's naive Bayes takes the classes as equally likely; scikit-learn counts them.",
        "Give both sides the same prior: fit_prior=False, or prior = 'docfreq' in R.",
        (_class_prior,),
    ),
    Declared(
        "votes",
        "R's forest counts votes, and predicts its training rows out of bag.",
        "Use parity.port.random_forest: .predicted is out of bag, and type='prob' counts "
        "votes. scikit-learn averages the shares in its leaves.",
        (_votes,),
        provable=False,
    ),
    Declared(
        "tree-defaults",
        "rpart stops early, prunes, and breaks ties and boundaries in its own way.",
        "Use parity.port.rpart.rpart. Its defaults are minsplit=20, minbucket=7 and cp=0.01; "
        "scikit-learn grows a tree until its leaves are pure.",
        (_tree_predictions,),
        _tree,
        provable=False,
    ),
)
