"""Calls to glm, and the tables that it shares with svm."""

from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from parity.harness.bridge.to_r import Call
from parity.testing.calls import calls
from parity.testing.strategies import labels, matrices

FORMULA = Call("stats::as.formula", "y ~ .")
_NAMES = ("a", "B", "two words", "é", "if", "x_2", "2nd", "日本", "A.1", "n")
_generators = st.integers(0, 2**32).map(np.random.default_rng)
_CONTROLS: dict[str, st.SearchStrategy[Any]] = {
    "epsilon": st.sampled_from([1e-8, 1e-2, 1e-12]),
    "maxit": st.sampled_from([25, 1, 3, 2.5, 60]),
}


@st.composite
def model_tables(
    draw: st.DrawFn, classes: int = 2, factors: bool = True, missing: bool = True, least: int = 4
) -> pd.DataFrame:
    """Predictors, some of them aliased, and a class `y` that they may or may not separate."""
    generator, rows = draw(_generators), draw(st.integers(30, 120) | st.integers(least, 30))
    values = draw(matrices(rows, draw(st.integers(1, len(_NAMES)))))
    for j in np.flatnonzero(generator.random(values.shape[1]) < 0.1):
        values[:, j] = values[:, 0] * generator.choice([1, -2]) + values[:, j // 2]
    signal = values @ generator.normal(size=values.shape[1])
    signal += generator.normal(0, draw(st.sampled_from([2, 0.3, 0])), rows)
    y = draw(labels(rows, max_classes=classes)).sort_values()[signal.argsort().argsort()]
    table = pd.DataFrame(values, columns=_NAMES[: values.shape[1]])
    for name in table.columns[generator.random(table.shape[1]) < (0.2 if factors else 0)]:
        table[name] = draw(labels(rows, max_classes=3)).add_categories(["unused"][: rows % 2])
    if draw(st.booleans()):
        flags = generator.random(rows) < draw(st.sampled_from([0.5, 0.1, 1]))
        table.insert(draw(st.integers(0, 1)), "is so", pd.array(flags))
    if factors and draw(st.booleans()):
        table["word"] = generator.choice(["b", "B", "a", "rare"], rows, p=[0.4, 0.3, 0.28, 0.02])
    table["y"] = y
    share = draw(st.sampled_from([0, 0, 0.02])) if missing else 0
    return table.mask(generator.random(table.shape) < share)


@st.composite
def new_tables(draw: st.DrawFn, table: pd.DataFrame) -> pd.DataFrame:
    """The predictors of `table`, each resampled by itself."""
    generator, rows = draw(_generators), draw(st.integers(1, 70))
    columns = table.drop(columns="y").items()
    return pd.DataFrame(
        {name: c.array[generator.integers(len(c), size=rows)] for name, c in columns}
    )


def families() -> st.SearchStrategy[Any]:
    """Each way to ask for logistic regression."""
    function = Call("base::getExportedValue", "stats", "binomial")
    made = Call("stats::binomial"), Call("stats::binomial", link="logit")
    return st.sampled_from(["binomial", function, *made])


def control_calls() -> st.SearchStrategy[Call]:
    return calls("stats::glm.control", **_CONTROLS, trace=st.just(False))


def _control_arguments() -> st.SearchStrategy[dict[str, Any]]:
    """The controls, loose or as `control`."""
    loose = st.fixed_dictionaries({}, optional=_CONTROLS)
    return loose | st.fixed_dictionaries({"control": control_calls() | loose.filter(bool)})


def caret_options(x: pd.DataFrame, y: Any) -> st.SearchStrategy[dict[str, Any]]:
    """What ``train(method="glm")`` passes on."""
    family = st.fixed_dictionaries({}, optional={"family": families()})
    return st.builds(dict.__or__, family, _control_arguments())


@st.composite
def glm_calls(draw: st.DrawFn, table: pd.DataFrame | None = None) -> Call:
    table = draw(model_tables(classes=3)) if table is None else table
    generator, y = draw(_generators), table["y"]
    is_first = y.cat.codes == 0
    y = draw(
        st.sampled_from([y, y, is_first, is_first * 1.0, generator.integers(5, size=len(y)) / 4])
    )
    weights = st.sampled_from(
        [generator.integers(0, 5, len(y)), generator.lognormal(0, 1, len(y)), np.full(len(y), 4)]
    )
    named = draw(st.fixed_dictionaries({}, optional={"weights": weights})) | draw(
        _control_arguments()
    )
    return Call("stats::glm", FORMULA, draw(families()), table.assign(y=y), **named)


@st.composite
def predict_calls(draw: st.DrawFn) -> Call:
    table = draw(model_tables())
    newdata = new_tables(table).map(lambda new: new.iloc[:, ::-1]) | st.just(table)
    types = st.sampled_from(["link", "response"])
    return draw(calls("stats::predict", glm_calls(table), newdata=newdata, type=types))


def coef_calls() -> st.SearchStrategy[Call]:
    return calls("stats::coef", glm_calls())


def summary_calls() -> st.SearchStrategy[Call]:
    return calls("base::summary", glm_calls())
