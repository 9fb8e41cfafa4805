"""The twin of lsa's cosine."""

from typing import Any

from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.compare.view import Within
from parity.harness.twins.twin import Twin
from parity.port import lsa


def _numbers(value: RObject) -> Any:
    """A vector of one number must stay a vector."""
    return (
        from_r.from_r(value) if value.is_null or from_r.is_matrix(value) else from_r.vector(value)
    )


TWINS = (
    Twin(
        "lsa::cosine",
        lsa.cosine,
        ("x", "y"),
        "lsa.cosine_calls",
        convert={"x": _numbers, "y": _numbers},
        result=lambda result, _: Within("product", result),
        equivalent="the cosines",
        examples=30,
    ),
)
