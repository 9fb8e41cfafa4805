"""A tree as R's ``print.rpart`` lays it out."""

from collections.abc import Sequence
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from parity.port.base.formatting import format_column, format_numbers
from parity.port.rpart import frames
from parity.port.rpart.layout import HIGH_GOES_LEFT, LEFT, LOW_GOES_LEFT, RIGHT

if TYPE_CHECKING:
    from parity.port.rpart.fit import RpartFit

_DIGITS = 7
_MANY_CLASSES = 5  # from here on, probabilities get two digits


def format_tree(fit: "RpartFit") -> str:
    """One line for each node, indented by its depth."""
    frame = fit.frame
    if fit.parms is None:
        titles, predictions = "deviance, yval", [format_column(map(_signif, frame["yval"]))]
    else:
        titles, classes = "loss, yval, (yprob)", [fit.levels[code] for code in frame["yval"]]
        predictions = [classes, _probabilities(frames.class_probabilities(frame))]
    fields = (
        _numbers(list(frame.index)),
        _conditions(fit),
        map(str, frame["n"]),
        format_column(map(_signif, frame["dev"])),
        *predictions,
        np.where(frames.are_inner(frame), " ", "*"),
    )
    legend = ["", f"node), split, n, {titles}", "      * denotes terminal node", ""]
    lines = [" ".join(line) for line in zip(*fields, strict=True)]
    return "\n".join([_heading(frame["n"].iloc[0], len(fit.omitted)), *legend, *lines])


def _heading(count: int, omitted: int) -> str:
    if not omitted:
        return f"n= {count} "
    return f"n={count} ({omitted} observation{'s' * (omitted > 1)} deleted due to missingness)"


def _signif(value: float) -> float:
    """R's ``signif``, which scales before it rounds, as NumPy does and ``format`` does not."""
    exponent = int(np.floor(np.log10(abs(value)))) if 0 < abs(value) < np.inf else 0
    return float(np.round(value, _DIGITS - 1 - exponent))


def _numbers(numbers: list[int]) -> list[str]:
    width = len(str(max(numbers)))
    return [f"{'  ' * (number.bit_length() - 1)}{number:{width}})" for number in numbers]


def _conditions(fit: "RpartFit") -> list[str]:
    conditions, frame = {1: "root"}, fit.frame
    primaries = fit.splits[["ncat", "index"]].iloc[frames.primaries(frame)].itertuples(name=None)
    for number, split in zip(frame.index[frames.are_inner(frame)], primaries, strict=True):
        conditions[2 * number], conditions[2 * number + 1] = _sides(fit, *split)
    return [conditions[number] for number in frame.index]


def _sides(fit: "RpartFit", name: str, ncat: float, index: float) -> list[str]:
    if ncat <= HIGH_GOES_LEFT:
        signs = ("< ", ">=") if ncat == LOW_GOES_LEFT else (">=", "< ")
        return [f"{name}{sign}{index:.{_DIGITS}g}" for sign in signs]
    return [f"{name}={side}" for side in level_lists(fit.xlevels[name], fit.csplit[int(index)])]


def level_lists(levels: Sequence[str], sides: np.ndarray) -> tuple[str, str]:
    """The levels that a row of `csplit` sends left, and those that it sends right."""
    return ",".join(compress(levels, sides == LEFT)), ",".join(compress(levels, sides == RIGHT))


def _probabilities(table: np.ndarray) -> list[str]:
    if table.shape[1] >= _MANY_CLASSES:
        texts = [f"{share:.2g}" for share in table.flat]
    else:
        texts = format_numbers(table.flat, _DIGITS)
        if all("e" not in text and len(text) < _DIGITS + 2 for text in texts):
            texts = [f"{share:.{_DIGITS}f}" for share in table.flat]
    return [f"({' '.join(row)})" for row in np.reshape(texts, table.shape)]
