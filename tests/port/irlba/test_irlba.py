"""irlba against R, where the twin's property does not reach, and its arguments."""

from dataclasses import FrozenInstanceError

import numpy as np
import pandas as pd
import pytest
from scipy import linalg, sparse
from threadpoolctl import threadpool_limits

from parity.errors import InputError, UnsupportedError
from parity.harness.bridge.to_r import Call
from parity.harness.compare import compare
from parity.harness.compare.views import rebuild
from parity.port.base import RandomStream
from parity.port.irlba import irlba
from parity.port.quanteda import dfm, tokens
from parity.testing.twins import assert_twins_agree


def normal(rows, columns):
    return np.random.default_rng(rows).normal(size=(rows, columns))


def scattered(rows, columns, density):
    return sparse.random_array((rows, columns), density=density, random_state=0, format="csc")


def with_tie(copies, position):
    rest = scattered(1500, 600, 0.005)
    value = 1.003 * linalg.svdvals(rest.toarray())[position]
    return sparse.block_diag([rest, value * sparse.eye_array(copies)], format="csc")


def assert_same_bits(one, other):
    for name in "duv":
        assert getattr(one, name).tobytes() == getattr(other, name).tobytes()


@pytest.mark.parametrize(
    ("matrix", "arguments"),
    [
        pytest.param(normal(5, 9), {"nv": 2, "nu": 0}, id="tiny, and 1:0 holds a column"),
        pytest.param(normal(9, 5), {"nv": 0, "nu": 3}, id="tiny, no right vectors"),
        pytest.param(np.zeros((4, 20)), {"nv": 2}, id="tiny zeros"),
        pytest.param(normal(6, 9), {"nv": 2}, id="the smallest that draws"),
        pytest.param(normal(30, 20), {"nv": 0, "nu": 2}, id="no right vectors"),
        pytest.param(normal(30, 20), {"nv": 3, "work": 6}, id="little room"),
        pytest.param(normal(70, 3) @ normal(3, 30), {"nv": 2}, id="rank 3"),
        pytest.param(normal(30, 3) @ normal(3, 70), {"nv": 5}, id="more values than the rank"),
        pytest.param(np.eye(30), {"nv": 3}, id="identity"),
        pytest.param(np.diag([1.0, 2, 3] * 10), {"nv": 5}, id="three distinct values"),
        pytest.param(normal(30, 20) * 1e-13, {"nv": 3}, id="so small that R draws again"),
        pytest.param(normal(30, 20) * 1e100, {"nv": 3}, id="huge"),
        pytest.param(scattered(3000, 900, 0.004), {"nv": 30}, id="tall"),
        pytest.param(scattered(900, 3000, 0.004), {"nv": 30}, id="wide"),
        pytest.param(normal(500, 300) + 3, {"nv": 10}, id="dense, with one large value"),
        pytest.param(
            sparse.hstack([scattered(900, 32, 0.01)] * 20, format="csc"),
            {"nv": 30},
            id="large, of a rank just above nv",
        ),
    ],
)
def test_result_and_stream_equal_rs(r, matrix, arguments):
    assert assert_twins_agree(r, Call("irlba::irlba", matrix, **arguments))


@pytest.mark.parametrize(
    ("matrix", "arguments"),
    [
        (normal(9, 6), {"nv": 6}),
        (normal(9, 6), {"nv": 0}),
        (normal(9, 6), {"nv": 2, "work": 1}),
        (normal(9, 6), {"nv": 2, "maxit": 0}),
        (normal(9, 6), {"nv": 2, "tol": -1}),
        (normal(9, 6), {"nv": 2, "v": np.zeros(6)}),
        (np.zeros((30, 20)), {"nv": 2}),
    ],
)
def test_refuses_what_r_refuses(r, matrix, arguments):
    assert not assert_twins_agree(r, Call("irlba::irlba", matrix, **arguments))


def test_misses_the_copies_of_a_tie_that_r_misses_and_says_so(r):
    with pytest.warns(RuntimeWarning, match="missed some"):
        assert assert_twins_agree(r, Call("irlba::irlba", with_tie(20, 15), nv=20))


def test_without_convergence_it_warns_and_has_rs_values(r):
    matrix, stream = normal(60, 40), RandomStream(1)
    code = """
    set.seed(1, sample.kind = "Rejection")
    list(suppressWarnings(irlba::irlba(A, 4, maxit = 1))$d, .Random.seed)
    """
    d, seed = r.eval(code, A=matrix).data
    with pytest.warns(RuntimeWarning, match="did not converge"):
        found = irlba(matrix, 4, maxit=1, random_state=stream)
    np.testing.assert_allclose(found.d, d.array, rtol=1e-10)
    assert not np.allclose(found.d, linalg.svdvals(matrix)[:4], rtol=1e-4)
    np.testing.assert_array_equal(stream.random_seed, seed.array)


@pytest.mark.parametrize(
    "argument",
    [
        {"center": np.zeros(20)},
        {"scale": np.ones(20)},
        {"shift": 0},
        {"mult": np.dot},
        {"smallest": True},
        {"right_only": True},
        {"fastpath": False},
        {"verbose": True},
        {"nv": 2.5},
        {"v": {"d": 1}},
    ],
    ids=lambda argument: next(iter(argument)),
)
def test_unsupported_arguments_are_refused_by_name(argument):
    with pytest.raises(UnsupportedError, match=f"^{next(iter(argument))}"):
        irlba(normal(30, 20), **argument)


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_values_must_be_finite(bad):
    matrix = normal(30, 20)
    with pytest.raises(InputError, match=r"^v has missing or infinite"):
        irlba(matrix, v=np.full(20, bad))
    matrix[3, 4] = bad
    for given in (matrix, sparse.csr_array(matrix)):
        with pytest.raises(InputError, match=r"^A has missing or infinite"):
            irlba(given)


@pytest.mark.parametrize("density", [0.02, 0.5])
def test_neither_storage_nor_threads_nor_seed_change_a_bit(density):
    matrix = scattered(900, 500, density)
    dense = matrix.toarray()
    with threadpool_limits(1):
        expected = irlba(matrix, 20, random_state=1)
    for given in (dense, np.asfortranarray(dense), pd.DataFrame(dense), sparse.coo_matrix(matrix)):
        with threadpool_limits(2):
            assert_same_bits(irlba(given, 20, random_state=2), expected)
    np.testing.assert_array_equal(matrix.toarray(), dense)


@pytest.mark.parametrize("shape", [(5, 9), (12, 10), (200, 300)])
def test_the_greatest_entry_of_each_right_vector_is_positive(shape):
    found, negated = irlba(normal(*shape), 3), irlba(-normal(*shape), 3)
    assert (found.v.max(axis=0) > -found.v.min(axis=0)).all()
    np.testing.assert_allclose(negated.v, found.v, atol=1e-3)
    np.testing.assert_allclose(negated.u, -found.u, atol=1e-3)


def test_projection_is_rs(r):
    matrix, documents = scattered(80, 50, 0.2), scattered(7, 80, 0.2)
    code = "s <- irlba::irlba(A, 4); list(s, t(1 / s$d * crossprod(s$u, t(x))))"
    svd, expected = r.eval(code, A=matrix, x=documents.toarray()).data
    for given in (documents, documents.toarray(), pd.DataFrame(documents.toarray())):
        np.testing.assert_allclose(rebuild(svd).project(given), rebuild(expected), atol=1e-13)
    assert compare(svd, irlba(matrix, 4)).verdict.passes


def test_projecting_the_training_documents_gives_v():
    counts = dfm(tokens(["a b b", "b c", "c d a", "d d e", "a e"]))
    found = irlba(counts.matrix.T, 2)
    np.testing.assert_allclose(found.project(counts), found.v, atol=1e-14)
    row = counts.matrix.toarray()[1]
    for given in (row, row.tolist(), sparse.coo_array(row)):
        np.testing.assert_allclose(found.project(given), found.v[1:2], atol=1e-14)


def test_projection_needs_the_same_terms_and_every_left_vector():
    with pytest.raises(InputError, match="20 columns, but the decomposition has 30 terms"):
        irlba(normal(30, 20), 2).project(normal(4, 20))
    with pytest.raises(InputError, match="nu=3"):
        irlba(normal(30, 20), 3, nu=1).project(normal(4, 30))


def test_the_result_is_frozen():
    with pytest.raises(FrozenInstanceError):
        irlba(normal(30, 20)).d = None
