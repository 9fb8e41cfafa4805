"""A confusion matrix as R prints it."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from parity.port.base.formatting import (
    as_text,
    format_column,
    format_numbers,
    pad,
    round_decimals,
    table_lines,
    text_width,
)

# The statistics that each mode leaves out.
MODES = {
    "sens_spec": ["Precision", "Recall", "F1"],
    "prec_recall": ["Sensitivity", "Specificity", "Pos Pred Value", "Neg Pred Value"],
    "everything": [],
}
_DIGITS = 4
_GAP = ("", "")


def confusion_text(
    table: pd.DataFrame,
    overall: pd.Series,
    by_class: pd.Series | pd.DataFrame,
    positive: str | None,
    mode: str,
) -> str:
    """R's ``print.confusionMatrix``."""
    lines = ["Confusion Matrix and Statistics", "", *_counts(table)]
    shown = by_class.T.drop(MODES[mode])
    if isinstance(shown, pd.Series):
        statistics = zip(shown.index, format_column(shown, _DIGITS), strict=True)
        pairs = [*_overall(overall), _GAP, *statistics, _GAP, ("'Positive' Class", str(positive))]
        return "\n".join([*lines, *_listing([*pairs, _GAP])])
    columns = [[name, *format_column(values, _DIGITS)] for name, values in shown.items()]
    lines += [
        "",
        "Overall Statistics",
        *_listing(_overall(overall)),
        "",
        "Statistics by Class:",
        "",
    ]
    return "\n".join([*lines, *table_lines(["", *shown.index], columns)])


def _counts(table: pd.DataFrame) -> list[str]:
    is_named = table.index.name is not None or table.columns.name is not None
    corner, heading = (str(axis.name or "") for axis in table.axes)
    indent = " " * max(2, text_width(corner) - max(map(text_width, table.index))) * is_named
    width = len(str(table.max(axis=None)))
    columns = [[name, *(f"{n:{width}}" for n in counts)] for name, counts in table.items()]
    stub = [corner, *(indent + name for name in table.index)]
    return table_lines(stub, columns, heading=heading if is_named else None)


def _overall(overall: pd.Series) -> list[tuple[str, str]]:
    text = {name: as_text(round_decimals(value, _DIGITS)) for name, value in overall.items()}
    better, mcnemar = _p_values([overall["AccuracyPValue"], overall["McnemarPValue"]])
    return [
        ("Accuracy", text["Accuracy"]),
        ("95% CI", f"({text['AccuracyLower']}, {text['AccuracyUpper']})"),
        ("No Information Rate", text["AccuracyNull"]),
        ("P-Value [Acc > NIR]", better),
        _GAP,
        ("Kappa", text["Kappa"]),
        _GAP,
        ("Mcnemar's Test P-Value", mcnemar),
    ]


def _p_values(values: Sequence[float]) -> list[str]:
    """Small values are formatted apart from the others, and tiny ones are only a bound."""
    text: dict[float, str] = {}
    for low, high in ((np.finfo(float).eps, 1e-4), (1e-4, math.inf)):
        group = [value for value in values if low <= value < high]
        text.update(zip(group, format_numbers(group, _DIGITS), strict=True))
    room = max(map(len, text.values()), default=8)  # the bound is cut to fit beside the others
    bound = "< 2.2e-16" if room >= 8 else "< 2e-16" if room == 7 else "<2e-16"
    return ["NA" if math.isnan(value) else text.get(value, bound) for value in values]


def _listing(pairs: Sequence[tuple[str, str]]) -> list[str]:
    names = [f"{name} :" if name else "" for name, _ in pairs]
    width = max(map(len, names))
    columns = [
        ["", *(pad(name, width, right=True) for name in names)],
        ["", *(v for _, v in pairs)],
    ]
    return table_lines([""] * (len(pairs) + 1), columns, right=False)
