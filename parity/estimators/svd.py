"""irlba as a transformer, for latent semantic analysis."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags

from parity.estimators.validation import checked_matrix
from parity.port.base.random import RandomState
from parity.port.errors import InputError
from parity.port.irlba import Svd, irlba
from parity.port.irlba.restarted import TOL


class IrlbaSVD(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Documents to the rows of `v` in R's ``irlba(t(X), nv)``. The parameters are `irlba`'s.

    Unlike scikit-learn's TruncatedSVD, the columns are not multiplied by the singular values.

    Attributes
    ----------
    singular_values_ : R's `d`.
    components_ : R's `u`, transposed: a row for each component and a column for each feature.
    """

    def __init__(
        self,
        nv: int = 5,
        *,
        maxit: int = 1000,
        work: int | None = None,
        tol: float = TOL,
        random_state: RandomState = None,
    ) -> None:
        self.nv = nv
        self.maxit = maxit
        self.work = work
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Decompose `X`."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> np.ndarray:
        """Decompose `X`, and give R's `v`."""
        x = checked_matrix(self, X, reset=True, least=2)
        if x.shape[1] < 2:
            raise InputError("X has 1 feature(s), but a decomposition needs at least 2.")
        svd = irlba(x.values.T, **self.get_params())
        self.singular_values_, self.components_ = svd.d, svd.u.T
        self._n_features_out = len(svd.d)
        return svd.v

    def transform(self, X: Any) -> np.ndarray:
        """Place new rows beside those of `v`, as `Svd.project` does."""
        x = checked_matrix(self, X, reset=False)
        no_rows = np.empty((0, self._n_features_out))
        return Svd(self.singular_values_, self.components_.T, no_rows).project(x)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
