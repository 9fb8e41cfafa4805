"""Calls to quanteda.textmodels."""

from hypothesis import strategies as st

from parity.harness.bridge.to_r import Call
from parity.testing.calls import calls
from parity.testing.strategies import labels

_TEXTS = st.lists(st.sampled_from("abcdefgé"), min_size=1, max_size=12).map(" ".join)


def _dfms(size: int) -> st.SearchStrategy[Call]:
    texts = st.lists(_TEXTS, min_size=size, max_size=size)
    counts = calls("quanteda::dfm", calls("quanteda::tokens", texts))
    return counts | calls("quanteda::dfm_weight", counts, st.just("logcount"))


@st.composite
def naive_bayes_calls(draw: st.DrawFn) -> Call:
    y = [*draw(labels()), *[None] * draw(st.integers(0, 2))]
    return draw(
        calls(
            "quanteda.textmodels::textmodel_nb",
            _dfms(len(y)),
            st.sampled_from([y, Call("base::factor", y)]),
            smooth=st.sampled_from([1, 0.5, 0.1, 3]),
            prior=st.sampled_from(["uniform", "docfreq", "termfreq"]),
            distribution=st.sampled_from(["multinomial", "Bernoulli"]),
        )
    )


def predict_calls() -> st.SearchStrategy[Call]:
    return calls(
        "stats::predict",
        naive_bayes_calls(),
        newdata=_dfms(5),
        type=st.sampled_from(["class", "probability", "logposterior"]),
        force=st.booleans(),
    )


def coef_calls() -> st.SearchStrategy[Call]:
    return calls("stats::coef", naive_bayes_calls())
