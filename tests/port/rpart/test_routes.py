"""A tree's arrays may come from a file that was altered."""

from contextlib import suppress
from dataclasses import fields, replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from parity.port.base import factor
from parity.port.base.matrix import as_predictors
from parity.port.errors import InputError
from parity.port.rpart import rpart


@pytest.fixture(scope="module")
def grown():
    generator = np.random.default_rng(0)
    x = pd.DataFrame(
        {"n": generator.normal(size=200), "f": factor(generator.integers(5, size=200))}
    )
    y = factor(x["n"] + x["f"].cat.codes % 2 + generator.normal(size=200) > 0.5)
    return rpart(x, y, cp=0, minsplit=8, xval=0), as_predictors(x).values


@pytest.mark.parametrize("form", [np.ascontiguousarray, np.asfortranarray, sparse.csc_array])
def test_rows_stop_where_they_were_fitted(grown, form):
    fit, values = grown
    np.testing.assert_array_equal(fit.routes().stops(form(values)), fit.where)


@pytest.mark.parametrize("code", [0, -3, 6, 1e300, np.inf])
def test_a_code_that_is_no_level_counts_as_missing(grown, code):
    fit, values = grown
    odd, missing = values.copy(), values.copy()
    odd[:, 1], missing[:, 1] = code, np.nan
    np.testing.assert_array_equal(fit.routes().stops(odd), fit.routes().stops(missing))


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("numbers", lambda numbers: numbers - 1),  # 0 would be its own child
        ("numbers", lambda numbers: np.append(numbers[:-1], 1)),
        ("numbers", lambda numbers: numbers.astype(float)),
        ("is_leaf", np.zeros_like),
        ("is_leaf", np.ones_like),
        ("n", lambda n: n[1:]),
        ("ncompete", np.negative),
        ("nsurrogate", lambda counts: counts + 1),
        ("columns", lambda columns: columns - 1),
        ("columns", lambda columns: columns + 1),
        ("ncat", lambda ncat: ncat * 2),
        ("index", lambda index: index + 1),
        ("index", lambda index: index * np.nan),
        ("csplit", lambda csplit: csplit[:-1]),
        ("csplit", lambda csplit: csplit[:, :-1]),
        ("csplit", np.ravel),
        ("csplit", np.negative),
        ("usesurrogate", lambda _: None),
    ],
)
def test_arrays_that_are_no_tree_are_refused(grown, name, change):
    fit, values = grown
    routes = fit.routes()
    with pytest.raises(InputError, match=r"damaged|lacks"):
        replace(routes, **{name: change(getattr(routes, name))}).stops(values)


def test_whatever_passes_the_checks_stops_at_a_node(grown):
    fit, values = grown
    generator, routes, passed = np.random.default_rng(0), fit.routes(), 0
    names = [field.name for field in fields(routes) if field.init and field.name != "usesurrogate"]
    for name in generator.choice(names, 400):
        altered = getattr(routes, name).copy()
        number = generator.choice([-1, 0, 1, 2, 3, 7, 2**31, -(2**62)])
        altered.flat[generator.integers(altered.size)] = number.astype(altered.dtype)
        with suppress(InputError):
            stops = replace(routes, **{name: altered}).stops(values)
            assert set(stops) <= set(range(len(fit.frame)))
            passed += 1
    assert 50 < passed < 350
