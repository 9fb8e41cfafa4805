"""The twin of irlba."""

from parity.harness.twins.twin import Twin
from parity.port.irlba import irlba

TWINS = (
    Twin(
        "irlba::irlba",
        irlba,
        ("A", "nv", "nu", "maxit", "work", "reorth", "tol", "v", "svtol"),
        "irlba.irlba_calls",
        rename={"A": "A"},
        equivalent="values and subspaces",
        examples=150,
    ),
)
