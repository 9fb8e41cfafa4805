"""A tree as R's ``print.rpart`` lays it out."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from parity.port.base.formatting import format_numbers, pad
from parity.port.rpart import frames
from parity.port.rpart.layout import LOW_GOES_LEFT, NOWHERE

_DIGITS = 7
_MANY_CLASSES = 5  # from here on, probabilities get two digits
_LEGEND = ["", "node), split, n, loss, yval, (yprob)", "      * denotes terminal node", ""]


def format_tree(
    frame: pd.DataFrame, splits: pd.DataFrame, levels: Sequence[str], omitted: int
) -> str:
    """One line for each node, indented by its depth."""
    fields = (
        _numbers(list(frame.index)),
        _conditions(frame, splits),
        map(str, frame["n"]),
        _aligned(format_numbers(map(_signif, frame["dev"]))),
        [levels[code] for code in frame["yval"]],
        _probabilities(frames.class_probabilities(frame)),
        np.where(frames.are_inner(frame), " ", "*"),
    )
    lines = [" ".join(line) for line in zip(*fields, strict=True)]
    return "\n".join([_heading(frame["n"].iloc[0], omitted), *_LEGEND, *lines])


def _heading(count: int, omitted: int) -> str:
    if not omitted:
        return f"n= {count} "
    return f"n={count} ({omitted} observation{'s' * (omitted > 1)} deleted due to missingness)"


def _signif(value: float) -> float:
    """R's ``signif``, which scales before it rounds, as NumPy does and ``format`` does not."""
    exponent = int(np.floor(np.log10(value))) if 0 < value < np.inf else 0
    return float(np.round(value, _DIGITS - 1 - exponent))


def _aligned(texts: list[str]) -> list[str]:
    width = max(map(len, texts))
    return [pad(text, width, right=True) for text in texts]


def _numbers(numbers: list[int]) -> list[str]:
    texts = _aligned(list(map(str, numbers)))
    depths = [number.bit_length() - 1 for number in numbers]
    return [f"{'  ' * depth}{text})" for depth, text in zip(depths, texts, strict=True)]


def _conditions(frame: pd.DataFrame, splits: pd.DataFrame) -> list[str]:
    conditions = ["root"] * len(frame)
    for node in frames.node_records(frame):
        if node["left"] != NOWHERE:
            split = splits.iloc[node["first_split"]]
            signs = ("< ", ">=") if split["ncat"] == LOW_GOES_LEFT else (">=", "< ")
            for child, sign in zip((node["left"], node["right"]), signs, strict=True):
                conditions[child] = f"{split.name}{sign}{split['index']:.{_DIGITS}g}"
    return conditions


def _probabilities(table: np.ndarray) -> list[str]:
    if table.shape[1] >= _MANY_CLASSES:
        texts = [f"{share:.2g}" for share in table.flat]
    else:
        texts = format_numbers(table.flat, _DIGITS)
        if all("e" not in text and len(text) < _DIGITS + 2 for text in texts):
            texts = [f"{share:.{_DIGITS}f}" for share in table.flat]
    return [f"({' '.join(row)})" for row in np.reshape(texts, table.shape)]
