"""R's ``glmnet``."""

from collections.abc import Mapping, Sequence
from typing import Any

from parity.port.base.matrix import as_matrix, column_names
from parity.port.flags import checks_flags
from parity.port.glmnet.model import GlmnetFit
from parity.port.glmnet.options import Arguments, Data, Options, checked_data, checked_options
from parity.port.glmnet.path import fit_path


@checks_flags
def glmnet(
    x: Any,
    y: Any,
    family: str = "gaussian",
    weights: Any = None,
    *,
    alpha: float = Arguments.alpha,
    nlambda: int = Arguments.nlambda,
    lambda_min_ratio: float | None = None,
    lambda_: Any = None,
    standardize: bool = Arguments.standardize,
    intercept: bool = Arguments.intercept,
    thresh: float | None = None,
    penalty_factor: Any = None,
    maxit: int | None = None,
    control: Mapping[str, float] | None = None,
) -> GlmnetFit:
    """Logistic regression with an elastic-net penalty, at each of a falling sequence of lambdas.

    `family` must be "binomial" or "multinomial". `control` may set thresh, maxit, fdev, devmax
    and mnlam. As in R, a dense and a sparse `x` give slightly different fits, so pass the kind
    that the R script does: a dfm is sparse.
    """
    options = checked_options(
        *(family, alpha, nlambda, lambda_min_ratio, lambda_, standardize, intercept),
        *(thresh, penalty_factor, maxit, control),
    )
    matrix = as_matrix(x)
    return fitted(checked_data(matrix, y, weights), options, column_names(matrix))


def fitted(data: Data, options: Options, features: Sequence[str]) -> GlmnetFit:
    path = fit_path(data, options)
    return GlmnetFit(
        path.coefficients,
        features,
        list(data.classes),
        path.dev_ratio,
        path.nulldev,
        path.npasses,
        path.jerr,
        len(data.codes),
    )
