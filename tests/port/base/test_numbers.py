from itertools import permutations

import numpy as np
import pytest

from parity.harness.bridge.to_r import Call
from parity.port.base import quantile, summary, x87
from parity.port.base.extended import (
    NA_REAL,
    column_mean,
    extended_mean,
    extended_sd,
    extended_sum,
    extended_sums,
)
from parity.port.base.formatting import as_text, format_column, round_decimals, table_lines
from parity.port.base.summary import evenly_spaced
from parity.port.errors import InputError, UnsupportedError
from parity.testing.twins import assert_twins_agree


@pytest.mark.parametrize(
    ("name", "port"),
    [
        ("sum", extended_sum),
        ("mean", extended_mean),
        ("sd", extended_sd),
        ("function(x) colMeans(cbind(x))", column_mean),
    ],
)
def test_long_double_statistics_have_rs_bits(r, name, port):
    generator = np.random.default_rng(1)
    samples = [generator.normal(0.9, 10.0 ** (n % 7 - 3), n % 150) for n in range(600)]
    samples += [np.array([np.inf, 1]), np.array([np.inf, -np.inf]), np.array([1, np.nan])]
    expected = r.eval(f"sapply(samples, {name})", samples=samples).array
    np.testing.assert_array_equal([port(x) for x in samples], expected)


def test_row_and_column_sums_have_rs_bits(r):
    x = np.random.default_rng(2).normal(size=(200, 150))
    np.testing.assert_array_equal(extended_sums(x, 0), r.eval("colSums(x)", x=x).array)
    np.testing.assert_array_equal(extended_sums(x, 1), r.eval("rowSums(x)", x=x).array)


def test_evenly_spaced_is_seq(r):
    expected = r.eval("lapply(1:60, function(n) seq(0.013, 7.7, length.out = n))").data
    for length, values in enumerate(expected, 1):
        np.testing.assert_array_equal(evenly_spaced(0.013, 7.7, length), values.array)


def numbers(generator, size):
    mantissas = generator.normal(size=size) * 10.0 ** generator.integers(0, 17, size)
    return mantissas.round() * 10.0 ** generator.integers(-22, 6, size)


@pytest.mark.parametrize("digits", [1, 4, 7])
def test_columns_are_formatted_as_by_r(r, digits):
    generator = np.random.default_rng(digits)
    columns = [numbers(generator, n % 3 + 1) for n in range(2000)]
    columns += [np.array([x]) for x in (99999.5, 1e5, 1e-100, 0.99999999, -0.0, 123456.0, 9.6)]
    columns += [np.array([1.5, NA_REAL, np.nan, -np.inf]), np.array([1e-100, 1e5])]
    expected = r.eval("lapply(x, format, digits = digits)", x=columns, digits=digits).data
    assert [format_column(x, digits) for x in columns] == [texts.data for texts in expected]


def test_halves_are_rounded_as_by_r(r):
    x = (np.arange(-20_000, 20_000) / 20_000).tolist()
    expected = r.eval("round(x, 4)", x=np.array(x)).array.tolist()
    assert [round_decimals(value, 4) for value in x] == expected != [round(v, 4) for v in x]


def test_doubles_are_written_as_by_as_character(r):
    x = numbers(np.random.default_rng(3), 5000)
    assert list(map(as_text, x)) == r.eval("as.character(x)", x=x).data


@pytest.mark.parametrize("stub_width", range(1, 10))
def test_wide_tables_wrap_where_rs_do(r, stub_width):
    stub, names = "日" + "x" * stub_width, [f"e\u0301col{j:03}" for j in range(25)]
    code = "capture.output(print(matrix(1, 1, 25, dimnames = list(stub, names))))"
    expected = r.eval(code, stub=stub, names=names).data
    assert table_lines(["", stub], [[name, "1"] for name in names]) == expected


def test_quantile_and_summary_refuse_what_they_cannot_do():
    with pytest.raises(UnsupportedError, match="type=6"):
        quantile([1, 2], type=6)
    with pytest.raises(InputError, match="probs"):
        quantile([1, 2], 1.5)
    with pytest.raises(UnsupportedError, match="must hold numbers"):
        summary(["a"])


def test_a_mean_whose_sum_overflows(r):
    largest, generator = np.finfo(float).max, np.random.default_rng(0)
    samples = [np.full(n, largest) for n in range(2, 40)]
    samples += [largest * generator.uniform(-0.2, 1, 9) for _ in range(200)]
    expected = list(r.eval("sapply(x, mean)", x=samples).array)
    assert list(map(extended_mean, samples)) == list(map(x87.mean, samples)) == expected


def test_r_takes_the_sign_of_a_zero_quantile_from_its_partial_sort(r):
    """Either zero is a median of these, and R's choice changes with their order."""
    orders = [np.array(order) for order in permutations([0.0, -0.0, -1.0])]
    medians = r.eval("sapply(x, quantile, 0.5)", x=orders).array
    assert set(np.signbit(medians)) == {True, False}
    assert all(assert_twins_agree(r, Call("stats::quantile", order, 0.5)) for order in orders)
