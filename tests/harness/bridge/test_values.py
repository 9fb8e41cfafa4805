import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from parity.errors import InputError, RError, UnsupportedError
from parity.harness.bridge import codec
from parity.harness.bridge.from_r import from_r
from parity.harness.bridge.robject import MostlyZero
from parity.harness.bridge.to_r import Call
from parity.testing.strategies import corpora


@given(st.lists(st.integers(0, 2**64 - 1), min_size=1))
def test_doubles_cross_bit_for_bit(r, words):
    bits = np.array(words, np.uint64)
    assert r.eval("x", x=bits.view(np.float64)).array.view(np.uint64).tolist() == words


@given(corpora())
def test_text_crosses_as_characters(r, texts):
    answer = r.eval("list(x, nchar(x))", x=texts).data
    assert answer[0].data == texts
    assert answer[1].array.tolist() == list(map(len, texts))


def test_text_is_never_code(r):
    text = '"); stop("run"); ("'
    assert r.call(Call("base::identity", text)).scalar == text


@pytest.mark.parametrize(
    ("value", "code"),
    [
        ([1, None], "c(1L, NA)"),
        ([1.5, None], "c(1.5, NA)"),
        ([True, None], "c(TRUE, NA)"),
        (["NA", None], 'c("NA", NA)'),
        (2**31, "2^31"),
        (pd.Series([1.0], ["a"]), "c(a = 1)"),
        (pd.Categorical(["b", None], ["b", "a"]), 'factor(c("b", NA), c("b", "a"))'),
        (np.arange(6).reshape(2, 3), "matrix(0:5, 2, byrow = TRUE)"),
        (pd.DataFrame({"a": [1], "b": ["x"]}), 'data.frame(a = 1L, b = "x")'),
        ({"a": [[1], "b"]}, 'list(a = list(1L, "b"))'),
        (sparse.csr_array([[0, 2]]), "Matrix::sparseMatrix(1, 2, x = 2)"),
    ],
)
def test_python_values_take_their_natural_form_in_r(r, value, code):
    assert r.eval(f"identical(x, {code}, single.NA = TRUE)", x=value).scalar


def test_missing_values_and_odd_strings_come_back(r):
    assert from_r(r.eval("c(1L, NA)")).tolist() == [1, pd.NA]
    assert from_r(r.eval('iconv("é", "UTF-8", "latin1")')) == "é"
    assert from_r(r.eval("rawToChar(as.raw(c(97, 255)))")) == "a\udcff"


def test_a_mostly_zero_matrix_stays_sparse_and_keeps_its_bits(r):
    value = r.eval("m <- matrix(0, 2000, 1000); m[3, 2] <- -0; m[2000, 1000] <- NA; m")
    stored = codec.write(value, for_r=False)
    assert len(stored) < 200
    again = codec.read(io.BytesIO(stored))
    assert isinstance(again.data, MostlyZero)
    assert again.data.positions.tolist() == [2002, 1999999]
    assert r.eval("1 / x[3, 2] < 0 && is.na(x[2e6]) && !is.nan(x[2e6])", x=again).scalar


def test_a_fit_crosses_without_its_training_data(r):
    fit = r.eval(
        'caret::train(Species ~ ., iris, "rpart", trControl = caret::trainControl("cv", 2))'
    )
    assert fit["trainingData"].array.tolist() == [150, 5]  # only its size
    assert fit["finalModel"]["terms"].is_null
    assert len(fit["results"]["Accuracy"]) == 3


def test_a_list_is_not_mistaken_for_numbers(r):
    value = r.eval("list(a = list(1), b = list(2))")
    with pytest.raises(UnsupportedError):
        value.array  # noqa: B018
    with pytest.raises(TypeError):
        list(value)


def test_nul_is_refused(r):
    with pytest.raises(InputError, match="NUL"):
        r.eval("x", x="a\0b")


@pytest.mark.parametrize("code", ['stop("no")', "f <- function() f(); f()", "numeric(2^50)"])
def test_r_outlives_an_error(r, code):
    with pytest.raises(RError):
        r.eval(code)
    assert r.eval("1 + 1").scalar == 2
