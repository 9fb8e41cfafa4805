"""Calls to lsa."""

import pandas as pd
from hypothesis import strategies as st

from parity.harness.bridge.to_r import Call
from parity.testing.strategies import matrices


@st.composite
def cosine_calls(draw: st.DrawFn) -> Call:
    values = draw(matrices())
    names = [f"c{j}" for j in range(values.shape[1])]
    named = Call("base::as.matrix", pd.DataFrame(values, columns=names))
    matrix = draw(st.sampled_from([values, named]))
    vector = draw(matrices(len(values), 1))[:, 0]
    given = draw(st.sampled_from([(matrix,), (vector, values[:, 0]), (vector, matrix), (vector,)]))
    return Call("lsa::cosine", *given)
