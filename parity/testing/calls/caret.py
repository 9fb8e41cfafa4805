"""Calls to caret."""

from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from parity.harness.bridge.to_r import Call
from parity.port.base import make_names
from parity.testing.calls import calls
from parity.testing.calls.caret_methods import TUNABLES
from parity.testing.calls.rpart import predictor_tables
from parity.testing.strategies import labels, matrices

_generators = st.integers(0, 2**32).map(np.random.default_rng)
_methods = st.sampled_from(list(TUNABLES))
_FORMULA = Call("stats::as.formula", "y ~ .")


@st.composite
def outcomes(draw: st.DrawFn) -> Any:
    """Factors (with shuffled, empty or missing levels), text, logicals or numbers."""
    y, generator = draw(labels()), draw(_generators)
    y[generator.random(len(y)) < draw(st.sampled_from([0, 0, 0.1]))] = None
    levels = generator.permutation(
        [*y.categories, "unused"][: len(y.categories) + draw(st.booleans())]
    )
    scale, shift = draw(st.sampled_from([(1, 0), (1e-6, 0), (1e5, 0), (1, 1e4), (1e-13, 5)]))
    return draw(
        st.sampled_from(
            [
                y,
                y.set_categories(levels.tolist()),
                [None if pd.isna(label) else label for label in y],
                y.codes == 0,
                y.codes.astype(int),
                draw(matrices(len(y), 1)).ravel() * scale + shift,
                generator.normal(shift, scale, len(y)),
            ]
        )
    )


_times = st.integers(1, 11)


def create_data_partition_calls() -> st.SearchStrategy[Call]:
    options = {"p": st.floats(0, 1) | st.just(0.7), "groups": st.integers(1, 8)}
    name = "caret::createDataPartition"
    return calls(name, outcomes(), times=_times, list=st.booleans(), **options)


def create_folds_calls() -> st.SearchStrategy[Call]:
    flags = {"list": st.booleans(), "returnTrain": st.booleans()}
    return calls("caret::createFolds", outcomes(), k=st.integers(1, 12), **flags)


def create_multi_folds_calls() -> st.SearchStrategy[Call]:
    return calls("caret::createMultiFolds", outcomes(), k=st.integers(1, 12), times=_times)


def create_resample_calls() -> st.SearchStrategy[Call]:
    return calls("caret::createResample", outcomes(), times=_times, list=st.booleans())


@st.composite
def train_control_calls(draw: st.DrawFn, rows: int = 20) -> Call:
    """Few resamples: drawn by train, or given in any order, with repeats, named or not."""
    generator, number = draw(_generators), draw(st.integers(2, 3))
    given: dict[str, Any] = {"number": number}
    given["method"] = method = draw(st.sampled_from(["cv", "boot", "repeatedcv"]))
    if method == "repeatedcv":
        given["repeats"] = draw(st.integers(1, 2))

    def resamples(size: int) -> Any:
        picks = [generator.choice(rows, size, draw(st.booleans())) + 1 for _ in range(number)]
        return draw(st.sampled_from([picks, dict(zip("zéA", picks, strict=False))]))

    if draw(st.booleans()):
        given["index"] = resamples(rows * 3 // 4)
        if draw(st.booleans()):
            given["indexOut"] = resamples(rows // 2)
    if draw(st.integers(0, 3)) == 3:
        given["seeds"] = [*generator.integers(-99, 10**6, (6, 4)), generator.integers(99, size=1)]
    return Call("caret::trainControl", **given)


@st.composite
def _tables(
    draw: st.DrawFn, complete: bool, classes: int = 4
) -> tuple[pd.DataFrame, pd.Categorical]:
    """Predictors, and classes that have something to do with them."""
    generator, rows = draw(_generators), draw(st.integers(40, 150) | st.integers(12, 40))
    x = draw(predictor_tables(rows, draw(st.integers(2, 12))))
    finite = x.where(np.isfinite(x), 0.0)
    signal = finite.to_numpy() @ generator.normal(size=x.shape[1]) + generator.normal(0, 0.5, rows)
    y = draw(labels(rows, max_classes=draw(st.sampled_from([2, classes])))).sort_values()
    return finite if complete else x, y[signal.argsort().argsort()]


@st.composite
def _fits(draw: st.DrawFn, formula: bool) -> tuple[Call, pd.DataFrame]:
    """A call to train, and its predictors."""
    method = draw(_methods)
    tunable = TUNABLES[method]
    x, y = draw(tunable.tables or _tables(formula or not tunable.missing, tunable.classes))
    shared = {
        "metric": st.sampled_from(["Accuracy", "Kappa"]),
        "maximize": st.booleans(),
        "tuneLength": st.integers(1, 4),
    }
    named = draw(st.fixed_dictionaries({}, optional=shared)) | draw(tunable.options(x, y))
    named |= {"method": method, "trControl": draw(train_control_calls(len(y)))}
    if formula:
        x.columns = pd.Index(make_names(x.columns))
        return Call("caret::train", _FORMULA, x.assign(y=y), **named), x
    return Call("caret::train", x, draw(st.sampled_from([y, list(y)])), **named), x


def train_calls() -> st.SearchStrategy[Call]:
    return _fits(formula=False).map(lambda fit: fit[0])


def train_formula_calls() -> st.SearchStrategy[Call]:
    return _fits(formula=True).map(lambda fit: fit[0])


@st.composite
def predict_calls(draw: st.DrawFn) -> Call:
    fit, x = draw(st.booleans().flatmap(_fits))
    newdata = x.apply(draw(_generators).permutation).iloc[:, ::-1]
    kind = st.sampled_from(["raw", "prob"])
    return draw(calls("stats::predict", st.just(fit), st.just(newdata), type=kind))


@st.composite
def confusion_matrix_calls(draw: st.DrawFn) -> Call:
    """From perfect to useless predictions, with absent classes and missing values."""
    generator, size = draw(_generators), draw(st.integers(4, 30) | st.integers(30, 3000))
    truth = draw(labels(size, max_classes=draw(st.sampled_from([2, 7]))))
    levels = list(truth.categories)
    predicted = truth.copy()
    wrong = generator.random(size) < draw(st.sampled_from([0, 0.05, 0.4, 1]))
    predicted[wrong] = generator.choice(levels[: draw(st.integers(1, 7))], wrong.sum()).tolist()
    predicted[1:][generator.random(size - 1) < draw(st.sampled_from([0, 0.1]))] = None
    if draw(st.integers(0, 4)) == 4:
        truth[truth == levels[-1]] = levels[0]
    forms = [
        predicted,
        predicted.reorder_categories(levels[::-1]),
        predicted.remove_unused_categories(),
    ]
    modes = st.sampled_from(["sens_spec", "prec_recall", "everything"])
    data = st.sampled_from(forms), st.just(truth)
    return draw(
        calls("caret::confusionMatrix", *data, positive=st.sampled_from(levels), mode=modes)
    )


def var_imp_calls() -> st.SearchStrategy[Call]:
    return calls("caret::varImp", train_calls(), scale=st.booleans())


@st.composite
def tree_importance_calls(draw: st.DrawFn) -> Call:
    x, y = draw(_tables(complete=False))
    tree = calls("rpart::rpart", st.just(_FORMULA), st.just(x.assign(y=y)), minsplit=st.just(4))
    return Call("caret::varImp", draw(tree))


@st.composite
def forest_importance_calls(draw: st.DrawFn) -> Call:
    x, y = draw(_tables(complete=True))
    options = {"ntree": draw(st.integers(1, 8)), "importance": draw(st.booleans())}
    return Call("caret::varImp", Call("randomForest::randomForest", x, y, **options))
