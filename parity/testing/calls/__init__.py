"""Strategies of R calls, one for each twin, in a module for each R package."""

from typing import Any

from hypothesis import strategies as st

from parity.harness.bridge.to_r import Call


def calls(
    name: str, *args: st.SearchStrategy[Any], **optional: st.SearchStrategy[Any]
) -> st.SearchStrategy[Call]:
    """Calls with each of `args` and some of `optional`."""
    given = st.fixed_dictionaries({}, optional=optional)
    return st.builds(lambda values, named: Call(name, *values, **named), st.tuples(*args), given)
