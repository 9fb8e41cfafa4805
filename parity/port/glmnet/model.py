"""A fitted path of models."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from parity.port.base.formatting import format_column
from parity.port.base.matrix import NamedMatrix, as_matrix
from parity.port.errors import InputError, UnsupportedError
from parity.port.glmnet.coefficients import Coefficients, likeliest, response
from parity.port.glmnet.options import numbers

_TYPES = ("link", "response", "coefficients", "class", "nonzero")


@dataclass(frozen=True, eq=False, repr=False)
class GlmnetFit:
    """What `glmnet` returns: a model for each of `lambda_`, which R names s0, s1 and so on.

    `coefficients` holds them all. `a0`, `beta`, `df` and `dfmat` present them as R does.
    """

    coefficients: Coefficients
    features: Sequence[str]
    classnames: Sequence[str]
    dev_ratio: np.ndarray
    nulldev: float
    npasses: int
    jerr: int
    nobs: int
    lambda_opt: float | None = None  # the lambda that caret's train() chose

    @property
    def family(self) -> str:
        return "binomial" if self.coefficients.predictors == 1 else "multinomial"

    @property
    def lambda_(self) -> np.ndarray:
        return self.coefficients.lambdas

    @property
    def dim(self) -> tuple[int, int]:
        return len(self.features), len(self.lambda_)

    @property
    def steps(self) -> list[str]:
        """R's names for the models."""
        return [f"s{step}" for step in range(len(self.lambda_))]

    @cached_property
    def a0(self) -> Any:
        """The intercepts: a Series, or if multinomial a table with a row for each class."""
        values = self.coefficients.table[[0]].toarray().reshape(-1, len(self.lambda_))
        if self.family == "binomial":
            return pd.Series(values[0], self.steps)
        return pd.DataFrame(values, list(self.classnames), self.steps)

    @cached_property
    def beta(self) -> Any:
        """The sparse matrix of slopes, or if multinomial a dict with one for each class."""
        tables = self._tables(self.coefficients)
        return self._by_class([NamedMatrix(t[1:], self.features, self.steps) for t in tables])

    @cached_property
    def df(self) -> np.ndarray:
        """How many variables have a slope, in any class."""
        used: Any = sum(abs(table[1:]) for table in self._tables(self.coefficients))
        return np.diff(used.indptr).astype(np.int64)

    @cached_property
    def dfmat(self) -> pd.DataFrame | None:
        """If multinomial, how many variables have a slope in each class."""
        if self.family == "binomial":
            return None
        counts = np.diff(self.coefficients.table[1:].indptr).astype(np.int64)
        return pd.DataFrame(counts.reshape(-1, self.dim[1]), list(self.classnames), self.steps)

    def predict(self, newx: Any = None, s: Any = None, type: str = "link") -> Any:
        """R's ``predict``, at the lambdas `s`, or else at each that was fitted.

        "link", "response" and "class" give a table with a column for each lambda, but a
        multinomial model's links and probabilities are an array by row, class and lambda.
        "coefficients" is `coef`. "nonzero" gives a dict of the positions of the variables in use
        at each lambda, with None for none; a multinomial model has one for each class.
        The columns of `newx` are taken by position, as in R.
        """
        kind = match_type(type)
        self.coefficients.require_models()
        chosen, names = (self.coefficients, self.steps) if s is None else self._at(s)
        if kind == "coefficients":
            terms = pd.Index(["(Intercept)", *self.features])
            tables = (_frame(table, terms, names, s is None) for table in self._tables(chosen))
            return self._by_class(list(tables))
        if kind == "nonzero":
            return self._by_class([_nonzero(table[1:], names) for table in self._tables(chosen)])
        x, rows = self.new_rows(newx)
        link = chosen.link(x)
        if kind == "class":
            labels = np.array(self.classnames, object)[likeliest(link)]
            return pd.DataFrame(labels, rows if self.family == "binomial" else None, names)
        values = link if kind == "link" else response(link)
        return pd.DataFrame(values[:, 0], rows, names) if self.family == "binomial" else values

    def coef(self, s: Any = None) -> Any:
        """A table of the intercept and slopes, with a column for each lambda.

        A multinomial model gives a dict of one for each class. Without `s`, columns are sparse.
        """
        return self.predict(s=s, type="coefficients")

    def new_rows(self, newx: Any) -> tuple[sparse.csr_array, Any]:
        """The values of rows to predict, checked, and their names."""
        if newx is None:
            raise InputError("newx is needed for this type of prediction.")
        x = as_matrix(newx, "newx")
        if x.shape[1] != len(self.features):
            raise InputError(f"newx must have {len(self.features)} columns, not {x.shape[1]}.")
        given, own = [] if x.columns is None else list(x.columns), list(self.features)
        if given != own and set(given) == set(own):
            warnings.warn(
                "As in R, the columns of newx are taken by position, though their names are the "
                "model's in another order; reorder them, as dfm_match does.",
                stacklevel=3,
            )
        values = sparse.csr_array(x.values)
        if not np.isfinite(values.data).all():
            raise UnsupportedError("newx has missing or infinite values, which are not supported.")
        return values, x.rows

    def _at(self, s: Any) -> tuple[Coefficients, list[str]]:
        s = pd.Series(s) if isinstance(s, Mapping) else s
        lambdas = numbers("s", s)
        if not len(lambdas):
            raise InputError("s must hold at least one lambda.")
        if isinstance(s, pd.Series) and s.index.inferred_type == "string":
            return self.coefficients.at(lambdas), list(s.index)
        return self.coefficients.at(lambdas), [f"s={text}" for text in format_column(lambdas)]

    def _tables(self, coefficients: Coefficients) -> list[sparse.csc_array]:
        return [coefficients.of_class(k) for k in range(coefficients.predictors)]

    def _by_class(self, parts: list[Any]) -> Any:
        if self.family == "binomial":
            return parts[0]
        return dict(zip(self.classnames, parts, strict=True))

    def __repr__(self) -> str:
        table = {"Df": self.df, "%Dev": (100 * self.dev_ratio).round(2), "Lambda": self.lambda_}
        return pd.DataFrame(table).to_string(formatters={"Lambda": "{:.4g}".format})


def match_type(type: str) -> str:
    """As in R, the start of a name will do."""
    matches = [name for name in _TYPES if isinstance(type, str) and name.startswith(type)]
    if len(matches) != 1:
        raise InputError(f"type must be one of {', '.join(_TYPES)}, not {type!r}.")
    return matches[0]


def _frame(table: sparse.csc_array, terms: pd.Index, names: list[str], thin: bool) -> pd.DataFrame:
    if not thin:
        values, cells = np.zeros(table.shape), table.tocoo()
        values[cells.coords] = cells.data  # toarray() would lose the sign of a zero
        return pd.DataFrame(values, terms, names)
    columns = (table[:, [step]].toarray()[:, 0] for step in range(len(names)))
    arrays = (pd.arrays.SparseArray(column, fill_value=0.0) for column in columns)
    return pd.DataFrame(dict(zip(names, arrays, strict=True)), terms)


def _nonzero(slopes: sparse.csc_array, names: list[str]) -> dict[str, np.ndarray | None]:
    slopes = sparse.csc_array(slopes != 0)
    positions = np.split(slopes.indices.astype(np.int64), slopes.indptr[1:-1])
    return {
        name: np.sort(used) if len(used) else None
        for name, used in zip(names, positions, strict=True)
    }
