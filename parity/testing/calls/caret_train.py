"""Calls to caret's ``train``, and to what takes its result."""

from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from parity.harness.bridge.to_r import Call
from parity.port.base import make_names
from parity.port.caret.methods import METHODS, Method
from parity.testing.calls import calls
from parity.testing.calls.caret import generators, steps
from parity.testing.calls.caret_methods import TUNABLES
from parity.testing.calls.rpart import predictor_tables
from parity.testing.strategies import labels

_FORMULA = Call("stats::as.formula", "y ~ .")
_RESAMPLINGS = ("cv", "boot", "repeatedcv", "LGOCV")
_ALL_SCHEMES = (*_RESAMPLINGS, "none", "oob", "LOOCV")
_MOST_LEFT_OUT = 25  # rows: R is slow to fit a model for each


def _function(name: str) -> Call:
    return Call("base::getExportedValue", "caret", name)


def with_caret_attached(control: Call) -> Call:
    """Without resampling, ``train`` finds upSample and downSample only after ``library(caret)``."""
    if control.kwargs["method"] != "none" or "sampling" not in control.kwargs:
        return control
    return Call("base::{", Call("base::library", "caret", **{"character.only": True}), control)


def _some(**optional: st.SearchStrategy[Any]) -> st.SearchStrategy[dict[str, Any]]:
    return st.fixed_dictionaries({}, optional=optional)


@st.composite
def _splits(draw: st.DrawFn, rows: int, number: int) -> dict[str, Any]:
    """Resamples that are given in any order, with repeats, named or not; and seeds."""
    generator, given = draw(generators), {}

    def resamples(size: int) -> Any:
        picks = [generator.choice(rows, size, draw(st.booleans())) + 1 for _ in range(number)]
        return draw(st.sampled_from([picks, dict(zip("zéA", picks, strict=False))]))

    if draw(st.booleans()):
        given["index"] = resamples(rows * 3 // 4)
        if draw(st.booleans()):
            given["indexOut"] = resamples(rows // 2)
    if draw(st.integers(0, 3)) == 3:
        given["seeds"] = [*generator.integers(-99, 10**6, (6, 16)), generator.integers(99, size=1)]
    return given


@st.composite
def train_control_calls(
    draw: st.DrawFn, rows: int = 20, classes: int = 2, schemes: tuple[str, ...] = _ALL_SCHEMES
) -> Call:
    """Few resamples, for an outcome of so many `classes`: none for a regression."""
    method, number = draw(st.sampled_from(schemes)), draw(st.integers(2, 3))
    given = {"method": method, "number": number} | draw(_splits(rows, number))
    if method == "LOOCV":
        given.pop("indexOut", None)  # which is refused, as is holding out several rows
        if "index" in given:
            given["index"] = [draw(generators).permutation(rows)[1:] + 1 for _ in range(number)]
    if method == "repeatedcv":
        given["repeats"] = draw(st.integers(1, 2))
    kept = st.sampled_from(["all", "final", "none"])
    rules = st.sampled_from(["best", "tolerance", *["oneSE"] * (method in _RESAMPLINGS)])
    given |= draw(
        _some(
            p=st.floats(0.5, 0.9),
            search=st.sampled_from(["random", "grid"]),
            verboseIter=st.booleans(),
            returnData=st.booleans(),
            returnResamp=kept,
            savePredictions=kept | st.booleans(),
            classProbs=st.booleans(),
            selectionFunction=rules | st.sampled_from(["best", "tolerance"]).map(_function),
            allowParallel=st.booleans(),
        )
    )
    if classes:
        given |= draw(_some(sampling=st.sampled_from(["up", "down"])))
    if classes == 2 and draw(st.booleans()):
        given |= {"summaryFunction": _function("twoClassSummary"), "classProbs": True}
    elif draw(st.integers(0, 5)) == 5:
        given["summaryFunction"] = _function("defaultSummary")
    return Call("caret::trainControl", **given)


@st.composite
def _tables(
    draw: st.DrawFn, complete: bool, classes: int = 4
) -> tuple[pd.DataFrame, pd.Categorical]:
    """Predictors, and classes that have something to do with them."""
    generator, rows = draw(generators), draw(st.integers(40, 150) | st.integers(12, 40))
    x = draw(predictor_tables(rows, draw(st.integers(2, 12))))
    finite = x.where(np.isfinite(x), 0.0)
    signal = finite.to_numpy() @ generator.normal(size=x.shape[1]) + generator.normal(0, 0.5, rows)
    y = draw(labels(rows, max_classes=draw(st.sampled_from([2, classes])))).sort_values()
    return finite if complete else x, y[signal.argsort().argsort()]


@st.composite
def _data(draw: st.DrawFn, method: str, formula: bool) -> tuple[pd.DataFrame, Any]:
    """With factors among the predictors, and numbers as the outcome, where those are taken."""
    tunable, generator = TUNABLES[method], draw(generators)
    x, y = draw(tunable.tables or _tables(formula or not tunable.missing, tunable.classes))
    if formula and (method == "rpart" or draw(st.booleans())):
        x = x.set_axis(make_names(x.columns, unique=True), axis=1)
    if (formula or METHODS[method].takes_factors) and draw(st.booleans()):
        codes = np.where(
            generator.random(len(y)) < 0.3, y.codes % 3, generator.integers(3, size=len(y))
        )
        x = x.assign(kind=pd.Categorical.from_codes(codes, ["z", "a-b", "c"]))
    if draw(st.booleans()):
        x = x.assign(flag=generator.random(len(y)) < np.where(y.codes == 0, 0.6, 0.1))
    if formula and draw(st.booleans()):
        x = x.assign(word=generator.choice(["b", "B", "a"], len(y)))
    if METHODS[method].regresses and draw(st.integers(0, 3)) == 3:
        return x, y.codes + generator.normal(size=len(y)).round(draw(st.sampled_from([0, 9])))
    return x, y.as_ordered() if generator.random() < 0.15 else y


def _splittable(x: pd.DataFrame, y: pd.Categorical, fewest: int) -> pd.DataFrame:
    """`x` without a set of `fewest` or more equal rows that has every class.

    randomForest never returns if it is given only such rows, as it may be in a resample.
    """
    alike = pd.Series(y.codes).groupby(x.groupby(list(x), observed=True).ngroup())
    is_stuck = alike.transform("nunique").eq(len(y.categories)) & alike.transform("size").ge(fewest)
    first = x.iloc[:, 0]
    return x.assign(**{x.columns[0]: first.mask(is_stuck & (y.codes == 0), first + 0.7)})


def _metrics(control: Call, classes: int) -> st.SearchStrategy[str]:
    """Mostly those that are scored."""
    if not classes:
        return st.sampled_from(["RMSE", "Rsquared", "MAE"])
    function = control.kwargs.get("summaryFunction")
    if function and "twoClassSummary" in function.args:
        return st.sampled_from(["ROC", "Sens", "Spec", "Accuracy"])
    return st.sampled_from(["Accuracy", "Kappa", "Sens"])


@st.composite
def _fits(
    draw: st.DrawFn, formula: bool, schemes: tuple[str, ...] = _ALL_SCHEMES
) -> tuple[Call, pd.DataFrame]:
    """A call to train, and its predictors."""
    method = draw(st.sampled_from(list(TUNABLES)))
    x, y = draw(_data(method, formula))
    classes = len(y.categories) if isinstance(y, pd.Categorical) else 0
    unfit = {"oob": method != "rf", "LOOCV": len(y) > _MOST_LEFT_OUT}
    control = draw(
        train_control_calls(len(y), classes, tuple(s for s in schemes if not unfit.get(s)))
    )
    if classes and method == "rf":
        x = _splittable(x, y, 2 if control.kwargs.get("sampling") == "down" else len(y) // 4)
    if classes and control.kwargs.get("classProbs") and draw(st.integers(0, 9)) < 9:
        y = y.rename_categories(make_names(y.categories, unique=True))
    shared = _some(
        preProcess=steps,
        metric=_metrics(control, classes),
        maximize=st.booleans(),
        tuneLength=st.integers(1, 4),
    )
    named = draw(shared) | draw(TUNABLES[method].options(x, y))
    if control.kwargs["method"] == "none" and draw(st.integers(0, 9)) < 9:
        named.pop("tuneLength", None)
        named |= {name: grid[:1] for name, grid in named.items() if name == "tuneGrid"}
    named |= {"method": method, "trControl": with_caret_attached(control)}
    if formula:
        return Call("caret::train", _FORMULA, x.assign(y=y), **named), x
    return Call("caret::train", x, draw(st.sampled_from([y, list(y)])), **named), x


def train_calls(schemes: tuple[str, ...] = _ALL_SCHEMES) -> st.SearchStrategy[Call]:
    return _fits(False, schemes).map(lambda fit: fit[0])


def train_formula_calls() -> st.SearchStrategy[Call]:
    return _fits(formula=True).map(lambda fit: fit[0])


@st.composite
def predict_calls(draw: st.DrawFn) -> Call:
    (fit, x), generator = draw(st.booleans().flatmap(_fits)), draw(generators)
    newdata = pd.DataFrame({name: x[name].array[generator.permutation(len(x))] for name in x})
    kind = st.sampled_from(["raw", "prob"])
    newdata = newdata.iloc[:, ::-1] if TUNABLES[fit.kwargs["method"]].by_name else newdata
    return draw(calls("stats::predict", st.just(fit), st.just(newdata), type=kind))


def get_train_perf_calls() -> st.SearchStrategy[Call]:
    return calls("caret::getTrainPerf", train_calls())


@st.composite
def resamples_calls(draw: st.DrawFn) -> Call:
    """Trees that are tuned alike on different columns, some keeping every candidate's scores."""
    x, y = draw(_tables(complete=True, classes=2))
    y = y.rename_categories(["no", "yes"])
    control = draw(train_control_calls(len(y), schemes=_RESAMPLINGS)).kwargs
    fits = []
    for first in range(draw(st.integers(2, 3))):
        kept = {"returnResamp": draw(st.sampled_from(["final", "all"]))}
        own = Call("caret::trainControl", **{**control, **kept})
        fits.append(Call("caret::train", x.iloc[:, first % 2 :], y, "rpart", trControl=own))
    named = dict(zip(["z", "a b", "A"], fits, strict=False))
    given = st.sampled_from([Call("base::list", *fits), Call("base::list", **named)])
    names = st.just(["one", "two", "3"][: len(fits)])
    return draw(calls("caret::resamples", given, modelNames=names))


@st.composite
def resamples_summary_calls(draw: st.DrawFn) -> Call:
    metrics = st.sampled_from(["Kappa", ["Kappa", "Accuracy"], "ROC"])
    return draw(calls("base::summary", resamples_calls(), metric=metrics))


def var_imp_calls() -> st.SearchStrategy[Call]:
    fits = train_calls().filter(
        lambda fit: METHODS[fit.kwargs["method"]].importance is not Method.importance
    )
    return calls("caret::varImp", fits, scale=st.booleans())


@st.composite
def tree_importance_calls(draw: st.DrawFn) -> Call:
    x, y = draw(_tables(complete=False))
    tree = calls("rpart::rpart", st.just(_FORMULA), st.just(x.assign(y=y)), minsplit=st.just(4))
    return Call("caret::varImp", draw(tree))


@st.composite
def forest_importance_calls(draw: st.DrawFn) -> Call:
    x, y = draw(_tables(complete=True))
    options = {"ntree": draw(st.integers(1, 8)), "importance": draw(st.booleans())}
    forest = Call("randomForest::randomForest", _splittable(x, y, len(y)), y, **options)
    return Call("caret::varImp", forest)
