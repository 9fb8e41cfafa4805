"""R's ``trainControl``."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from parity.port.caret.arguments import count
from parity.port.caret.sampling import SAMPLERS
from parity.port.caret.summaries import default_summary, two_class_summary
from parity.port.errors import InputError, UnsupportedError, require_choice
from parity.port.flags import checks_flags

Splits: TypeAlias = dict[str, np.ndarray] | list[np.ndarray]


@dataclass(frozen=True, eq=False)
class TrainControl:
    """What `train_control` returns. In a fit, `index`, `index_out` and `seeds` are filled in."""

    method: str
    number: int
    repeats: int | None
    index: Splits | None
    index_out: Splits | None
    seeds: list[np.ndarray] | None
    p: float = 0.75
    search: str = "grid"
    verbose_iter: bool = False
    return_data: bool = True
    return_resamp: str = "final"
    save_predictions: str = "none"
    class_probs: bool = False
    summary_function: Callable[..., pd.Series] = default_summary
    selection_function: str = "best"
    sampling: str | None = None
    allow_parallel: bool = True


@checks_flags
def train_control(
    method: str = "boot",
    number: int | None = None,
    repeats: int | None = None,
    p: float = 0.75,
    search: str = "grid",
    *,
    verbose_iter: bool = False,
    return_data: bool = True,
    return_resamp: str = "final",
    save_predictions: bool | str = False,
    class_probs: bool = False,
    summary_function: Callable[..., pd.Series] = default_summary,
    selection_function: str = "best",
    sampling: str | None = None,
    index: Mapping[str, Any] | Sequence[Any] | None = None,
    index_out: Mapping[str, Any] | Sequence[Any] | None = None,
    seeds: Sequence[Any] | None = None,
    allow_parallel: bool = True,
) -> TrainControl:
    """R's ``trainControl``.

    Parameters
    ----------
    method : "boot" (25 samples), "cv" (10 folds), "repeatedcv", "LGOCV" (25 splits that train on
        the share `p`), "LOOCV", "oob" (a forest's own estimate) or "none" (one model, no scores).
    search : "grid" or "random": how the candidates are found when there is no `tune_grid`.
    verbose_iter : whether joblib reports its progress.
    return_resamp, save_predictions : whether to keep each resample's scores, and its held-out
        predictions, for "all" the candidates, the "final" one or "none".
    summary_function : `default_summary`, or `two_class_summary` with `class_probs`.
    selection_function : "best", or the simplest within "oneSE" or a "tolerance" of 1.5% of it.
    sampling : "up" or "down", to balance the classes of the rows that each model is fitted to.
    index, index_out : each resample's training positions, and those it is scored on: by default,
        all the others.
    seeds : for each resample, a seed for each model fitted to it; lastly one for the final model.
    """
    require_choice("method", method, ("boot", "cv", "repeatedcv", "LGOCV", "LOOCV", "oob", "none"))
    require_choice("search", search, ("grid", "random"))
    require_choice("return_resamp", return_resamp, ("final", "all", "none"))
    require_choice("save_predictions", save_predictions, (False, True, "all", "final", "none"))
    require_choice("selection_function", selection_function, ("best", "oneSE", "tolerance"))
    require_choice("sampling", sampling, (None, *SAMPLERS))
    if summary_function not in (default_summary, two_class_summary):
        raise UnsupportedError(
            f"summary_function={summary_function!r} is not supported; "
            "use the function default_summary or two_class_summary."
        )
    if not isinstance(p, Real) or not 0 <= p <= 1:
        raise InputError(f"p must be a share from 0 to 1, not {p!r}.")
    if number is None:
        number = 10 if "cv" in method else 25
    if method == "repeatedcv":
        repeats = count("repeats", 1 if repeats is None else repeats)
    elif repeats is not None:
        warnings.warn(f"As in R, repeats has no effect with method={method!r}.", stacklevel=3)
    if not isinstance(save_predictions, str):
        save_predictions = "all" if save_predictions else "none"
    return TrainControl(
        method=method,
        number=count("number", number),
        repeats=repeats,
        index=_splits("index", index),
        index_out=_splits("index_out", index_out),
        seeds=None if seeds is None else [_integers("seeds", group) for group in _listed(seeds)],
        p=p,
        search=search,
        verbose_iter=bool(verbose_iter),
        return_data=bool(return_data),
        return_resamp=return_resamp,
        save_predictions=save_predictions,
        class_probs=bool(class_probs),
        summary_function=summary_function,
        selection_function=selection_function,
        sampling=sampling,
        allow_parallel=bool(allow_parallel),
    )


def rows_of(splits: Splits | None) -> list[np.ndarray]:
    """The positions of each resample, named or not."""
    return list(splits.values() if isinstance(splits, dict) else splits or ())


def _splits(name: str, given: Any) -> Splits | None:
    if given is None:
        return None
    if isinstance(given, Mapping) and given:
        return {str(key): _integers(name, rows) for key, rows in given.items()}
    if isinstance(given, list | tuple) and given and all(np.ndim(rows) == 1 for rows in given):
        return [_integers(name, rows) for rows in given]
    raise InputError(f"{name} must be a dict or list with an array of positions for each resample.")


def _integers(name: str, given: Any) -> np.ndarray:
    values = np.atleast_1d(given)
    if values.ndim > 1 or values.dtype.kind not in "iuf" or np.any(values != values.round()):
        raise InputError(f"Each entry of {name} must be a vector of whole numbers.")
    return values.astype(np.int64)


def _listed(values: Any) -> list[Any]:
    return list(values) if pd.api.types.is_list_like(values) else [values]
