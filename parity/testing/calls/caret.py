"""Calls to caret, apart from those that tune a model."""

from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from parity.harness.bridge.to_r import Call
from parity.testing.calls import calls
from parity.testing.calls.rpart import predictor_tables
from parity.testing.strategies import labels, matrices

generators = st.integers(0, 2**32).map(np.random.default_rng)


@st.composite
def outcomes(draw: st.DrawFn) -> Any:
    """Factors (with shuffled, empty or missing levels), text, logicals or numbers."""
    y, generator = draw(labels()), draw(generators)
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
def _predictions(draw: st.DrawFn, classes: int = 7) -> tuple[pd.Categorical, pd.Categorical]:
    """Perfect to useless predictions, with absent classes and missing values; and the truth."""
    generator, size = draw(generators), draw(st.integers(4, 30) | st.integers(30, 3000))
    truth = draw(labels(size, max_classes=draw(st.sampled_from([2, classes]))))
    levels = list(truth.categories)
    predicted = truth.copy()
    wrong = generator.random(size) < draw(st.sampled_from([0, 0.05, 0.4, 1]))
    predicted[wrong] = generator.choice(levels[: draw(st.integers(1, 7))], wrong.sum()).tolist()
    predicted[1:][generator.random(size - 1) < draw(st.sampled_from([0, 0.1]))] = None
    if draw(st.integers(0, 4)) == 4:
        truth[truth == levels[-1]] = levels[0]
    return predicted, truth


def _forms(predicted: pd.Categorical) -> st.SearchStrategy[pd.Categorical]:
    backwards = predicted.reorder_categories(predicted.categories[::-1])
    return st.sampled_from([predicted, backwards, predicted.remove_unused_categories()])


def _confusion_options(levels: list[str]) -> dict[str, st.SearchStrategy[Any]]:
    shares = st.floats(0, 1) | st.just(0.1)
    by_class = st.fixed_dictionaries(dict.fromkeys(levels[::-1], shares)).map(pd.Series)
    return {
        "positive": st.sampled_from(levels),
        "prevalence": shares if len(levels) == 2 else by_class,
        "mode": st.sampled_from(["sens_spec", "prec_recall", "everything"]),
    }


_sides = st.sampled_from([["", ""], ["a", "truth"], ["what was predicted", "é"]])


@st.composite
def confusion_matrix_calls(draw: st.DrawFn) -> Call:
    predicted, truth = draw(_predictions())
    options = _confusion_options(list(truth.categories)) | {"dnn": _sides}
    return draw(calls("caret::confusionMatrix", _forms(predicted), st.just(truth), **options))


@st.composite
def confusion_table_calls(draw: st.DrawFn) -> Call:
    predicted, truth = draw(_predictions())
    rows = draw(st.just(predicted) | _forms(predicted))
    table = st.builds(Call, st.just("base::table"), st.just(rows), st.just(truth), dnn=_sides)
    options = _confusion_options(list(truth.categories))
    return draw(calls("caret::confusionMatrix", table, **options))


@st.composite
def confusion_counts_calls(draw: st.DrawFn) -> Call:
    size, most = draw(st.integers(2, 4)), draw(st.sampled_from([2, 50, 10**5]))
    counts = draw(generators).integers(most, size=(size, size)) + np.eye(size)
    options = _confusion_options(list("ABCD"[:size]))
    return draw(calls("caret::confusionMatrix", st.just(counts), **options))


@st.composite
def _numeric_predictions(draw: st.DrawFn) -> tuple[np.ndarray, np.ndarray]:
    generator, both = draw(generators), draw(matrices(columns=2))
    both[generator.random(both.shape) < draw(st.sampled_from([0, 0, 0.1]))] = np.nan
    return both[:, 0] + both[:, 1] * draw(st.sampled_from([0, 1, 1e6])), both[:, 1]


@st.composite
def post_resample_calls(draw: st.DrawFn) -> Call:
    predicted, truth = draw(_predictions() | _numeric_predictions())
    if isinstance(predicted, pd.Categorical):
        predicted = draw(_forms(predicted))
    return Call("caret::postResample", predicted, truth)


@st.composite
def default_summary_calls(draw: st.DrawFn) -> Call:
    predicted, truth = draw(_predictions() | _numeric_predictions())
    data = pd.DataFrame({"obs": truth, "pred": predicted})
    if isinstance(truth, pd.Categorical) and draw(st.booleans()):
        return Call("caret::defaultSummary", data.astype({"obs": object}), list(truth.categories))
    return Call("caret::defaultSummary", data)


@st.composite
def two_class_summary_calls(draw: st.DrawFn) -> Call:
    """Probabilities that tie, nearly tie, are missing or point the wrong way."""
    generator, (predicted, truth) = draw(generators), draw(_predictions(classes=2))
    levels = list(truth.categories)
    first = generator.random(len(truth)) + truth.codes * draw(st.sampled_from([-0.3, 0.3, -2]))
    first = first.round(draw(st.sampled_from([1, 2, 16])))
    first = np.where(generator.random(len(truth)) < 0.3, np.nextafter(first, 9), first)
    first[generator.random(len(truth)) < draw(st.sampled_from([0, 0.1]))] = np.nan
    data = pd.DataFrame({"pred": predicted, "obs": truth, levels[0]: first})
    return Call("caret::twoClassSummary", data, levels)


@st.composite
def _mixed_tables(draw: st.DrawFn, rows: int | None = None) -> pd.DataFrame:
    """Doubles, with gaps and infinities, or integers; perhaps beside a factor and a logical."""
    generator, rows = draw(generators), draw(st.integers(2, 60)) if rows is None else rows
    x = draw(predictor_tables(rows, draw(st.integers(1, 6)))) + draw(st.sampled_from([0, 1e3]))
    if draw(st.integers(0, 3)) == 3:
        x = pd.DataFrame(generator.poisson(0.7, x.shape), columns=x.columns)
    if draw(st.booleans()):
        x.insert(0, "kind", draw(labels(rows)))
        x["flag"] = generator.random(rows) < 0.5
    return x


steps = st.sampled_from([["center", "scale"], ["scale", "center"], "center", "scale"])


def pre_process_calls() -> st.SearchStrategy[Call]:
    return calls("caret::preProcess", _mixed_tables(), method=steps)


@st.composite
def pre_process_predict_calls(draw: st.DrawFn) -> Call:
    learnt = draw(pre_process_calls())
    x = learnt.args[0]
    newdata = x.sample(5, replace=True, random_state=draw(generators), ignore_index=True)
    forms = [newdata, newdata.iloc[:, ::-1].assign(other=1.5), x]
    return Call("stats::predict", learnt, draw(st.sampled_from(forms)))


@st.composite
def _sampling_calls(draw: st.DrawFn, name: str) -> Call:
    y, generator = draw(labels()), draw(generators)
    levels = [*y.categories, "unused"][: len(y.categories) + (draw(st.integers(0, 5)) == 5)]
    y = y.set_categories(generator.permutation(levels).tolist())
    x = _mixed_tables(len(y)) | matrices(len(y)) | st.just(np.arange(len(y)))
    return draw(calls(name, x, st.just(y), list=st.booleans(), yname=st.just("a b")))


def up_sample_calls() -> st.SearchStrategy[Call]:
    return _sampling_calls("caret::upSample")


def down_sample_calls() -> st.SearchStrategy[Call]:
    return _sampling_calls("caret::downSample")
