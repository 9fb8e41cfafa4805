"""Calls to R's random functions."""

from hypothesis import strategies as st

from parity.harness.bridge.to_r import Call
from parity.testing.calls import calls
from parity.testing.strategies import documents, labels, seeds

_counts = st.integers(0, 700)  # past one twist of the generator


def set_seed_calls() -> st.SearchStrategy[Call]:
    kinds = {
        "kind": st.sampled_from(["default", "Mersenne-Twister"]),
        "normal.kind": st.sampled_from(["default", "Inversion"]),
        "sample.kind": st.sampled_from(["default", "Rejection", "Rounding"]),
    }
    return calls("base::set.seed", seeds(), **kinds)


def runif_calls() -> st.SearchStrategy[Call]:
    return calls("stats::runif", _counts, min=st.floats(-1e6, 0), max=st.floats(0, 1e6))


def rnorm_calls() -> st.SearchStrategy[Call]:
    return calls("stats::rnorm", _counts, mean=st.floats(-1e6, 1e6), sd=st.floats(0, 1e6))


def sample_calls() -> st.SearchStrategy[Call]:
    items = st.one_of(
        st.integers(0, 50),
        st.lists(st.floats(-5, 5), min_size=2),
        st.lists(documents(), min_size=1, max_size=5),
        labels(),
    )
    return calls(
        "base::sample", items, size=st.integers(0, 5) | st.floats(0, 5), replace=st.booleans()
    )


def sample_int_calls() -> st.SearchStrategy[Call]:
    edges = st.sampled_from([2**15, 2**15 + 1, 2**16, 10**7 + 1, 2**31 - 1, 2**31, 2**40])
    large = calls("base::sample.int", edges | st.integers(1, 2**45), _counts, replace=st.booleans())
    return large | calls("base::sample.int", _counts, size=_counts, replace=st.booleans())
