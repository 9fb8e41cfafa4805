import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from parity.harness.compare import compare
from parity.harness.compare.rules import Rule
from parity.testing.strategies import matrices

NAN = float("nan")
TABLE = 'data.frame(n = c(1.5, NA), word = c("a", NA))'
NAMED = 'matrix(c(1, 0, 0, 2), 2, dimnames = list(NULL, c("a", "b")))'

IDENTICAL = [
    ("3L", 3),
    ("3", np.int8(3)),
    ("NULL", None),
    ("NA", None),
    ("c(1, NA, NaN, Inf)", [1, None, NAN, np.inf]),
    ("c(TRUE, NA)", [True, None]),
    ('c("a", NA)', pd.Series(["a", None])),
    ("character()", []),
    ("c(a = 1, b = 2)", {"a": 1, "b": 2}),
    ("c(a = 1, b = 2)", pd.Series([1, 2], ["a", "b"])),
    ('table(c("b", "a", "b"))', {"a": 1, "b": 2}),
    ('factor(c("b", "a"))', pd.Categorical(["b", "a"])),
    ('factor(c("b", "a"))', ["b", "a"]),
    ("factor(c(1, 0))", np.array([1, 0])),
    ("factor(c(TRUE, FALSE))", np.array([True, False])),
    ("matrix(1:2)", np.array([1, 2])),
    ("array(1:8, c(2, 2, 2))", np.arange(1, 9).reshape(2, 2, 2, order="F")),
    (NAMED, pd.DataFrame({"a": [1, 0], "b": [0, 2]})),
    (NAMED, sparse.csr_matrix([[1, 0], [0, 2]])),
    (f"Matrix::Matrix({NAMED}, sparse = TRUE)", np.array([[1, 0], [0, 2]])),
    ("Matrix::Matrix(c(1, 2, 2, 1), 2)", np.array([[1, 2], [2, 1]])),
    (TABLE, pd.DataFrame({"n": [1.5, NAN], "word": ["a", None]}, index=[7, 9])),
    ("data.frame(a = 1:2, b = c(3, 4))", np.array([[1, 3], [2, 4]])),
    ('list(c("a", "b"), character())', [["a", "b"], []]),
    ('list("a", "b")', ["a", "b"]),
    ('list(n = 1, inner = list("x", 2))', {"n": 1, "inner": ("x", 2)}),
    ('as.Date("2020-02-29")', np.datetime64("2020-02-29")),
]

DIFFERENT = [
    ("1", 1 + 2**-52),
    ("0.1", np.float32(0.1)),
    ("2^53", 2**53 + 1),
    ("2^53", np.array([2**53 + 1])),
    ("1", "1"),
    ("TRUE", 1),
    ("NULL", []),
    ("0", None),
    ("NA_real_", 0),
    ("NA_integer_", -(2**31)),
    ("NA_character_", "NA"),
    ("Inf", -np.inf),
    ("c(1, 1)", 1),
    ("1:2", {1, 2}),
    ("1:2", np.ma.array([1, 2], mask=[0, 1])),
    ('"é"', "e\u0301"),
    ("c(a = 1, b = 1)", {"b": 1, "a": 1}),
    ("c(a = 1, b = 2)", pd.Series([1, 2], ["a", "c"])),
    ("table(c(5, 7, 7))", pd.Series([1, 2], [5, 8])),
    ('factor(c("b", "a"))', pd.Categorical(["b", "a"], ["b", "a"])),
    ('factor("a", c("a", "b"))', pd.Categorical(["a"])),
    ('factor(c("b", "a"))', [2, 1]),
    ("matrix(1:4, 2)", np.array([[1, 2], [3, 4]])),
    ("matrix(1:4, 2)", np.arange(1, 5)),
    ("matrix(1:2, 1)", np.array([[1], [2]])),
    (NAMED, pd.DataFrame({"b": [1, 0], "a": [0, 2]})),
    (NAMED, sparse.csr_matrix([[1, 1e-300], [0, 2]])),
    (TABLE, pd.DataFrame({"n": [1.5, NAN]})),
    (TABLE, pd.DataFrame({"n": [1.5, NAN], "word": ["a", None], "more": [1, 2]})),
    (TABLE, pd.DataFrame({"n": [1.5, NAN], "word": ["a", ""]})),
    ("data.frame(a = 1:2, b = 3:4)", pd.DataFrame({"a": [1, 2], "b": [3, 5]})),
    ('list(c("a", "b"), "c")', [["a"], ["b", "c"]]),
    ('list(c("a", "b"))', ["ab"]),
    ("list(a = 1)", {"a": 1, "b": 2}),
    ("list(1, 2)", [1]),
    ("list()", 0),
    ('quanteda::dfm(quanteda::tokens("a"))', None),
]


@pytest.mark.parametrize(("code", "value"), IDENTICAL)
def test_natural_forms_are_identical(r, code, value):
    outcome = compare(r.eval(code), value)
    assert outcome.verdict == "identical", outcome


@pytest.mark.parametrize(("code", "value"), DIFFERENT)
def test_a_planted_fault_is_different(r, code, value):
    assert compare(r.eval(code), value).verdict == "different"


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ("new.env()", {}),
        ("list(1, sum)", [1, sum]),
        ('methods::setClass("P", representation(x = "numeric"))(x = 1)', []),
    ],
)
def test_what_cannot_be_read_is_not_compared(r, code, value):
    assert compare(r.eval(code), value).verdict == "not_compared"


@given(matrices(), st.data(), st.sampled_from([np.asarray, sparse.csr_array]))
def test_one_wrong_bit_in_any_cell_is_found_and_placed(r, matrix, data, form):
    row, column = (data.draw(st.integers(0, size - 1)) for size in matrix.shape)
    faulty = matrix.copy()
    faulty[row, column] = np.nextafter(faulty[row, column], 9)
    for value in (r.eval("x", x=matrix), r.eval("x", x=sparse.csc_array(matrix))):
        assert compare(value, form(matrix)).verdict == "identical"
        (finding,) = compare(value, form(faulty)).findings
        assert [cell.where for cell in finding.cells] == [f"row {row + 1}, column {column + 1}"]


def test_a_rule_is_judged_on_the_worst_element(r):
    zeros, rule = r.eval("numeric(2000)"), Rule("mine", "why", absolute=1e-6)
    assert compare(zeros, np.full(2000, 1e-6), rule=rule).verdict == "equivalent"
    for bad in (2e-6, NAN, np.inf):
        assert compare(zeros, np.append(np.zeros(1999), bad), rule=rule).verdict == "different"
    assert (
        compare(r.eval("Inf"), 1.0, rule=Rule("mine", "why", relative=0.5)).verdict == "different"
    )


def test_the_sign_of_zero_is_not_identical(r):
    (finding,) = compare(r.eval("-0"), 0.0).findings
    assert (finding.verdict, finding.rule.name) == ("equivalent", "signed-zero")


def test_positions_compare_across_zero_and_one(r):
    folds = r.eval("list(a = 1:2, b = 3L)")
    assert compare(folds, {"a": [0, 1], "b": [2]}, positions=True).verdict == "identical"
    assert compare(folds, {"a": [1, 2], "b": [3]}, positions=True).verdict == "different"


def test_names_that_python_lacks_are_reported(r):
    (finding,) = compare(r.eval(NAMED), np.diag([1, 2])).findings
    assert finding.unchecked == "column names"


def test_huge_sparse_matrices_are_never_made_dense(r):
    value = r.eval("Matrix::sparseMatrix(c(1, 1e6), c(1, 1e5), x = c(1, 2))")
    other = sparse.coo_array(([1.0, 2.0], ([0, 5], [0, 5])), shape=(10**6, 10**5))
    tracemalloc.start()
    (finding,) = compare(value, other).findings
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert finding.problem == "2 of 100,000,000,000 values differ"
    assert peak < 50e6


def test_a_difference_in_size_lists_the_names_that_one_side_lacks():
    theirs, ours = (pd.Series(1.0, list(names)) for names in ("abcd", "ace"))
    (finding,) = compare(theirs, ours).findings
    assert finding.detail == "Only R has 2 elements: 'b', 'd'. Only Python has 1 element: 'e'."
