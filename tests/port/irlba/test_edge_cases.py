"""Where rounding decides R's answer, the port says so."""

import platform
import warnings

import numpy as np
import pytest
from scipy import linalg, sparse

from parity.harness.bridge.session import RSession
from parity.port.irlba import irlba

SEEDS = range(40)


def with_an_empty_column(seed):
    return np.random.default_rng(seed).normal(size=(200, 9)) * (np.arange(9) > 0)


def tied_at_the_end(rows, columns):
    rest = sparse.random_array((rows, columns), density=8 / rows, random_state=0)
    value = 1.003 * linalg.svdvals(rest.toarray())[3]
    return sparse.block_diag([rest, value * sparse.eye_array(2)], format="csc")


@pytest.mark.skipif(platform.machine() != "x86_64", reason="names OpenBLAS's kernels for x86-64")
def test_rs_draws_on_a_low_rank_depend_on_the_processor(monkeypatch):
    code = "set.seed(1); irlba::irlba(A, 3); runif(1)"
    after = []
    for kernels in ("Nehalem", "Sandybridge"):
        monkeypatch.setenv("OPENBLAS_CORETYPE", kernels)
        with RSession() as r:
            after.append([r.eval(code, A=with_an_empty_column(seed)).scalar for seed in SEEDS])
    assert after[0] != after[1]


def test_a_low_rank_gets_a_warning_whether_or_not_the_port_draws():
    for seed in SEEDS:
        with pytest.warns(RuntimeWarning, match="ran out of directions"):
            irlba(with_an_empty_column(seed), 3, random_state=1)


def test_a_search_that_restarts_from_noise_gets_a_warning():
    with pytest.warns(RuntimeWarning, match="ran out of directions"):
        irlba(np.random.default_rng(0).normal(size=(17, 8)), 4, random_state=1)


@pytest.mark.filterwarnings("ignore:irlba missed")
@pytest.mark.parametrize("shape", [(30, 16), (300, 150)], ids=["few values", "many values"])
@pytest.mark.parametrize("options", [{}, {"tol": 0.01}], ids=["converging", "loose"])
def test_a_tie_whose_copies_may_be_missed_gets_a_warning(shape, options):
    with pytest.warns(RuntimeWarning, match="copies of a tied"):
        irlba(tied_at_the_end(*shape), 6, random_state=1, **options)


def test_distinct_values_get_no_warning():
    with warnings.catch_warnings(action="error"):
        irlba(np.random.default_rng(0).normal(size=(60, 40)), 5, random_state=1)
