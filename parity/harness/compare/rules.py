"""Every rule under which values that are not identical count as equivalent, with its reason."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rule:
    """Each element must be within ``absolute + relative * |R's value|``."""

    name: str
    reason: str
    absolute: float = 0.0
    relative: float = 0.0


RULES = {
    rule.name: rule
    for rule in (
        Rule("signed-zero", "0 and -0 are the same number, and a sparse matrix stores neither."),
        Rule(
            "product",
            "R's BLAS sums a matrix product in its own order, which varies with the processor.",
            absolute=1e-12,
        ),
        Rule(
            "distribution",
            "SciPy and R compute beta, binomial and chi-square tails by different methods.",
            absolute=1e-300,
            relative=1e-10,
        ),
        Rule(
            "svd",
            "irlba stops at a tolerance, and its signs and its rotation of tied vectors vary with "
            "the processor. Singular values are compared, then the subspaces of u and v.",
            relative=1e-6,
        ),
    )
}
