"""Calls to irlba."""

import numpy as np
from hypothesis import strategies as st
from scipy import sparse

from parity.harness.bridge.to_r import Call
from parity.testing.calls import calls
from parity.testing.strategies import matrices

_generators = st.integers(0, 2**32).map(np.random.default_rng)


@st.composite
def _term_weights(draw: st.DrawFn, terms: int, documents: int) -> np.ndarray:
    """Weighted terms by documents: a few common terms, many rare ones, some empty documents."""
    generator = draw(_generators)
    chances = np.minimum(0.5, 3 / np.arange(1, terms + 1) + 0.01)[:, None]
    present = (generator.random((terms, documents)) < chances) & (generator.random(documents) > 0.1)
    return present * generator.uniform(0.2, 2, (terms, documents))


@st.composite
def _few_values(draw: st.DrawFn, rows: int, columns: int) -> np.ndarray:
    """Matrices of low rank or with few distinct singular values, on which R draws again."""
    generator = draw(_generators)
    values = draw(
        st.lists(st.sampled_from([1.0, 0.75, 0.5]), min_size=1, max_size=min(rows, columns))
    )
    left, right = (
        np.linalg.qr(generator.normal(size=(side, len(values))))[0] for side in (rows, columns)
    )
    return left * values @ right.T


@st.composite
def irlba_calls(draw: st.DrawFn) -> Call:
    """Calls on which R converges, or that it refuses.

    It needs three spare vectors for that. Otherwise it warns that its result is invalid, and
    indeed its vectors are not even orthonormal.
    """
    sides = st.integers(2, 12) | st.integers(13, 60) | st.integers(100, 250)
    shape = draw(sides), draw(sides)
    matrix = draw(matrices(*shape) | _term_weights(*shape) | _few_values(*shape))
    side = min(shape)
    nv = draw(st.integers(1, side if side < 6 else min(side - 3, 30)))
    tolerances = st.sampled_from([1e-2, 1e-5, 1e-9])
    optional = {
        "nu": st.integers(0, max(nv, min(nv + 4, side - 3))),
        "maxit": st.sampled_from([300, 600]),
        "work": st.integers(nv + 7, nv + 20),
        "reorth": st.booleans(),
        "tol": tolerances,
        "v": _generators.map(lambda generator: generator.normal(size=shape[1])),
        "svtol": tolerances | st.just(np.inf),
    }
    given = st.just(sparse.csc_array(matrix) if draw(st.booleans()) else matrix)
    return draw(
        calls("irlba::irlba", given, st.just(nv), **(optional if draw(st.booleans()) else {}))
    )
