"""R's ``factor``, whose level order decides the order of draws in every stratified split."""

from collections.abc import Iterable
from typing import Any

import icu
import numpy as np
import pandas as pd

from parity.port.errors import InputError, require_choice


def collate(texts: Iterable[str], collation: str = "icu") -> list[str]:
    """Sort as R does: by ICU's root order (a, A, b, B), or by code point under locale "C"."""
    require_choice("collation", collation, ("icu", "C"))
    if collation == "C":
        return sorted(texts)
    return sorted(texts, key=icu.Collator.createInstance(icu.Locale.getRoot()).getSortKey)


def factor(x: Any, levels: Iterable[Any] | None = None, *, collation: str = "icu") -> pd.Categorical:
    """R's ``factor``: a Categorical whose categories are text, in R's order."""
    values = pd.Categorical(x) if hasattr(x, "cat") else x
    if isinstance(values, pd.Categorical):
        values = values.remove_unused_categories()
    else:
        codes, distinct = pd.factorize(pd.Series(values))
        if distinct.inferred_type == "string":
            order = pd.Index(collate(distinct, collation))
        else:
            order = distinct.sort_values()
        values = pd.Categorical.from_codes(codes, distinct).reorder_categories(order)
    values = values.rename_categories(_level_text)
    if levels is None:
        return values
    names = [_level_text(level) for level in np.atleast_1d(np.array(levels, dtype=object))]
    if len(set(names)) < len(names):
        raise InputError("levels must be distinct.")
    return values.set_categories(names)


def as_factor(x: Any) -> pd.Categorical:
    """R's ``as.factor``: a Categorical keeps its levels, even unused ones."""
    values = pd.Categorical(x) if hasattr(x, "cat") else x
    return values.rename_categories(_level_text) if isinstance(values, pd.Categorical) else factor(x)


def _level_text(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return str(value).upper()
    return f"{value:.15g}" if isinstance(value, float) else str(value)
