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
        Rule(
            "rounding",
            "One formula, with other logarithms and another order of adding. The bound allows a "
            "rounding error of 1e-16 for each of 100,000 terms.",
            absolute=1e-11,
        ),
        Rule(
            "log-density",
            "The rounding rule's 1e-11, for a sum of log densities whose terms come to about "
            "100,000 and may cancel.",
            absolute=1e-6,
            relative=1e-11,
        ),
        Rule(
            "libsvm",
            "Each side stops libsvm once its margins are within 1e-6 of the conditions for an "
            "optimum, so the two may be twice that apart.",
            absolute=2e-6,
        ),
        Rule(
            "least-squares",
            "R's QR takes its sums from BLAS, whose order varies with the build. Least squares "
            "can magnify a rounding error of 1e-16 by the square of the condition number, and the "
            "bound allows one of 10,000.",
            absolute=1e-8,
            relative=1e-8,
        ),
        Rule(
            "ridge",
            "An L2 penalty has one optimum, and a fit is no further from it than its gradient is "
            "long. Both solvers stop near 1e-12 a row and coefficient: 1e-6 in all, for 5,000 of "
            "each and C = 3.",
            absolute=1e-6,
        ),
    )
}
