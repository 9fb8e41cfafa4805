"""Calls to quanteda."""

from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from parity.harness.bridge.to_r import Call
from parity.testing.calls import calls
from parity.testing.calls.quanteda_tokens import WORDS, Calls, some_tokens, tokens_ngrams_calls

_flag = st.booleans()
_base = st.sampled_from([10, 2, 3, np.e, 0.5])
_term_schemes = st.sampled_from(
    ["count", "prop", "propmax", "logcount", "boolean", "augmented", "logave"]
)
_document_schemes = st.sampled_from(["count", "inverse", "inversemax", "inverseprob", "unary"])
_adjustments = dict.fromkeys(("smoothing", "k", "threshold"), st.sampled_from([0, 0.5, 1, 2]))


def _counts() -> Calls:
    """Some have features that no document holds."""
    counts = calls("quanteda::dfm", some_tokens(), tolower=_flag)
    return counts | calls("quanteda::dfm_match", counts, _features())


def _dfms() -> Calls:
    weighted = calls("quanteda::dfm_weight", _counts(), _term_schemes)
    return st.one_of(_counts(), _counts(), weighted, calls("quanteda::dfm_tfidf", _counts()))


def _features() -> st.SearchStrategy[list[str]]:
    return st.lists(st.sampled_from([*WORDS, "", "absent"]), max_size=12)


def dfm_calls() -> Calls:
    tokens = some_tokens() | tokens_ngrams_calls()
    return calls("quanteda::dfm", tokens, tolower=_flag, remove_padding=_flag)


@st.composite
def dfm_trim_calls(draw: st.DrawFn) -> Call:
    shares = st.sampled_from([0, 0.1, 0.25, 1 / 3, 0.5, 0.9, 1]) | st.floats(0, 1)
    bounds = {
        "count": st.integers(0, 4) | st.floats(0, 4),
        "prop": shares,
        "rank": st.integers(1, 12) | st.floats(1, 5),
        "quantile": shares,
    }
    optional: dict[str, st.SearchStrategy[Any]] = {}
    kinds: dict[str, str] = {}
    for name in ("termfreq", "docfreq"):
        kind = draw(st.sampled_from(list(bounds)))
        optional |= {f"min_{name}": bounds[kind], f"max_{name}": bounds[kind]}
        kinds |= {f"{name}_type": kind} if kind != "count" else {}
    call = draw(calls("quanteda::dfm_trim", _dfms(), **optional))
    sparsity = {"sparsity": draw(shares)} if draw(st.integers(0, 4)) == 4 else {}
    return Call(call.name, *call.args, **call.kwargs, **kinds, **sparsity)


def dfm_weight_calls() -> Calls:
    weights = st.dictionaries(st.sampled_from(WORDS), st.floats(-9, 9), min_size=1).map(pd.Series)
    by_name = st.builds(
        Call, st.just("quanteda::dfm_weight"), _dfms(), weights=weights, force=_flag
    )
    k = st.floats(0, 1)
    by_scheme = calls("quanteda::dfm_weight", _dfms(), _term_schemes, base=_base, k=k, force=_flag)
    return by_scheme | by_name


def docfreq_calls() -> Calls:
    return calls("quanteda::docfreq", _dfms(), scheme=_document_schemes, base=_base, **_adjustments)


def dfm_tfidf_calls() -> Calls:
    return calls(
        "quanteda::dfm_tfidf",
        _dfms(),
        scheme_tf=_term_schemes,
        scheme_df=_document_schemes,
        base=_base,
        force=_flag,
        **_adjustments,
    )


def dfm_match_calls() -> Calls:
    return calls("quanteda::dfm_match", _dfms(), _features())


def featnames_calls() -> Calls:
    return calls("quanteda::featnames", _dfms())


def nfeat_calls() -> Calls:
    return calls("quanteda::nfeat", _dfms())


def ndoc_calls() -> Calls:
    return calls("quanteda::ndoc", _dfms() | some_tokens())
