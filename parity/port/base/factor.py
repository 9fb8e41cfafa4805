"""R's ``factor``, whose level order decides the order of draws in every stratified split."""

from collections.abc import Iterable
from typing import Any

import icu
import numpy as np
import pandas as pd

from parity.port.base.formatting import as_text
from parity.port.errors import InputError, UnsupportedError, require_choice
from parity.port.flags import checks_flags

_DTYPES = {"integer": "Int64", "floating": "Float64", "mixed-integer-float": "Float64"}


def collate(texts: Iterable[str], collation: str = "icu") -> list[str]:
    """Sort as R does: by ICU's root order (a, A, b, B), or by code point under locale "C"."""
    require_choice("collation", collation, ("icu", "C"))
    if collation == "C":
        return sorted(texts)
    return sorted(texts, key=icu.Collator.createInstance(icu.Locale.getRoot()).getSortKey)


@checks_flags
def factor(
    x: Any = (),
    levels: Any = None,
    labels: Any = None,
    *,
    ordered: bool | None = None,
    collation: str = "icu",
) -> pd.Categorical:
    """R's ``factor``: a Categorical whose categories are text, in R's order.

    None and NaN are missing, and so is a value that is not among `levels`. `labels` renames the
    levels: equal labels merge theirs, and a single label is numbered.
    """
    values = as_vector(_flat(x))
    codes, found = _encode(values, collation)
    names = list(dict.fromkeys(found)) if levels is None else _texts(levels)
    if labels is None and len(set(names)) < len(names):
        raise InputError("levels must be distinct.")
    shown = names if labels is None else _labels(labels, len(names))
    categories = {label: code for code, label in enumerate(dict.fromkeys(shown))}
    code_of = {
        name: categories[label] for name, label in zip(names[::-1], shown[::-1], strict=False)
    }
    recoded = np.array([*(code_of.get(name, -1) for name in found), -1])[codes]
    if ordered is None:
        ordered = isinstance(values, pd.Categorical) and bool(values.ordered)
    return pd.Categorical.from_codes(recoded, pd.Index(list(categories), dtype=str), ordered)


def as_factor(x: Any, *, collation: str = "icu") -> pd.Categorical:
    """R's ``as.factor``: a Categorical keeps its levels, even unused ones."""
    values = as_vector(_flat(x))
    if not isinstance(values, pd.Categorical):
        return factor(values, collation=collation)
    if values.categories.inferred_type == "string":
        return values
    return factor(values, levels=values.categories)


def as_vector(x: Any, name: str = "x") -> pd.Categorical | pd.Series:
    """One form for a scalar, sequence, array or column: a Categorical, or else a Series."""
    if isinstance(getattr(x, "dtype", None), pd.CategoricalDtype):
        return pd.Categorical(x)
    if getattr(x, "ndim", 1) > 1 or isinstance(x, dict | set | frozenset):
        raise InputError(f"{name} must be a vector, such as a list or one column of a table.")
    if getattr(x, "dtype", object) != np.dtype(object) and np.ndim(x) == 1:
        return pd.Series(x)
    items = list(x) if pd.api.types.is_list_like(x) else [np.asarray(x).item()]
    # pandas would turn the integers of [100000, None] into doubles, which R writes differently.
    vector = pd.Series(items, dtype=object)
    kind = pd.api.types.infer_dtype(vector)
    return vector.astype(_DTYPES[kind]) if kind in _DTYPES else vector


def _flat(x: Any) -> Any:
    """A matrix of one column, such as glmnet's predictions, is a vector to R."""
    if isinstance(x, np.ndarray | pd.DataFrame) and x.shape[1:] == (1,):
        return x[:, 0] if isinstance(x, np.ndarray) else x.iloc[:, 0]
    return x


def _encode(values: pd.Categorical | pd.Series, collation: str) -> tuple[np.ndarray, list[str]]:
    """Each value's position among the distinct values in R's order, and those as text."""
    if isinstance(values, pd.Categorical):
        used = values.remove_unused_categories()
        return used.codes, _texts(used.categories)
    kind = pd.api.types.infer_dtype(values)
    if kind not in ("string", "boolean", *_DTYPES) and values.notna().any():
        raise UnsupportedError(f"x must be all text, all numbers or all logical, not {kind}.")
    codes, distinct = pd.factorize(values, sort=kind != "string")
    texts = _texts(distinct)
    if kind != "string":
        return codes, texts
    ordered = collate(texts, collation)
    rank = {text: i for i, text in enumerate(ordered)}
    return np.array([*(rank[text] for text in texts), -1])[codes], ordered


def _texts(values: Any) -> list[str]:
    """The values that are not missing, as R writes them."""
    return [as_text(value) for value in as_vector(values) if not pd.isna(value)]


def _labels(labels: Any, count: int) -> list[str]:
    if pd.isna(as_vector(labels)).any():
        raise UnsupportedError("labels must not be missing; leave that value out of levels.")
    texts = _texts(labels)
    if len(texts) == count:
        return texts
    if len(texts) == 1:
        return [f"{texts[0]}{i + 1}" for i in range(count)] or texts
    raise InputError(f"There are {len(texts)} labels for {count} levels; give one for each.")
