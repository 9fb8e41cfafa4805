"""What R guarantees of its values. A stored one is checked, since compiled code relies on it."""

import math

import numpy as np

from parity.harness.bridge import from_r
from parity.harness.bridge.robject import NA_INTEGER, RObject

_LONGEST = 2**35  # a vector that R held, but which is stored without its zeros


def require_sound(value: RObject) -> None:
    """Raise ValueError for a value that R cannot have made."""
    pending = [value]
    while pending:
        part = pending.pop()
        if len(part) > _LONGEST or (part.attrs and not _is_sound(part)):
            raise ValueError("an R value contradicts its attributes")
        pending += [*part.attrs.values(), *(part.data if part.type == "list" else ())]


def _is_sound(value: RObject) -> bool:
    if {"@i", "@p", "@x"} <= value.attrs.keys():
        from_r.cells(value).check_format(full_check=True)  # type: ignore[union-attr]
    elif "dim" in value.attrs:
        if min(sizes := from_r.shape(value)) < 0 or math.prod(sizes) != len(value):
            return False
    elif "tokens" in value.classes:
        codes = np.concatenate([np.empty(0, int), *(each.array for each in value.data)])
        return _within(codes, 0, len(value.attr("types")))
    if "factor" in value.classes and value.type == "integer":
        return _within(value.array[value.array != NA_INTEGER], 0, len(value.attr("levels")))
    axes = zip(from_r.axis_names(value), from_r.shape(value), strict=True)
    return all(not names or len(names) == size for names, size in axes)


def _within(numbers: np.ndarray, least: int, most: int) -> bool:
    return bool(np.all((least <= numbers) & (numbers <= most)))
