"""A result of `train` as R prints it."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from parity.port.base.formatting import LINE_WIDTH, format_column, table_lines
from parity.port.caret.control import TrainControl, rows_of
from parity.port.caret.methods.method import NOTHING_TO_TUNE
from parity.port.caret.preprocess import PAST_TENSES

if TYPE_CHECKING:
    from parity.port.caret.fit import TrainFit

_SIZES_SHOWN = 6
_RULES = {"oneSE": " the one SE rule", "tolerance": " a tolerance rule"}


def fit_text(fit: "TrainFit", label: str) -> str:
    """R's ``print.train``."""
    lines = [f"{label} ", "", *_data(fit), _pre_processing(fit), *_resampling(fit.control)]
    if fit.control.sampling:  # the spelling is R's
        when = " prior to pre-processing" if fit.pre_process else ""
        lines += [f"Addtional sampling using {fit.control.sampling}-sampling{when}", ""]
    return "\n".join([*lines, *(_scores(fit) if len(fit.results) else ())])


def _data(fit: "TrainFit") -> list[str]:
    if fit.shape is None or not fit.control.return_data:
        return []
    counts = [str(count) for count in (*fit.shape, len(fit.levels))]
    rows, columns, classes = (count.rjust(max(map(len, counts))) for count in counts)
    # print.train compares the padded text with "1", so "  4" counts as one predictor.
    plural = "s" if columns > "1" else ""
    levels = ", ".join(f"'{level}'" for level in fit.levels)
    outcome = [f"{classes} classes: {levels} "] if levels else []
    return [f"{rows} samples", f"{columns} predictor{plural}", *outcome, ""]


def _pre_processing(fit: "TrainFit") -> str:
    if fit.pre_process is None:
        return "No pre-processing"
    names = PAST_TENSES | {"ignore": "ignore"}
    steps = (
        f"{names[s]} ({len(columns)})" for s, columns in fit.pre_process.method.items() if columns
    )
    return f"Pre-processing: {', '.join(steps)} "


def _resampling(control: TrainControl) -> list[str]:
    if control.method in ("oob", "none"):
        return ["Resampling: None "] if control.method == "none" else []
    sizes = [str(len(rows)) for rows in rows_of(control.index)]
    share = f"{control.p * 100:.1f}".removesuffix(".0")
    scheme = {
        "boot": f"Bootstrapped ({len(sizes)} reps)",
        "cv": f"Cross-Validated ({control.number} fold)",
        "repeatedcv": f"Cross-Validated ({control.number} fold, repeated {control.repeats} times)",
        "LGOCV": f"Repeated Train/Test Splits Estimated ({len(sizes)} reps, {share}%)",
        "LOOCV": "Leave-One-Out Cross-Validation",
    }[control.method]
    shown = sizes if len(sizes) < _SIZES_SHOWN else [*sizes[:_SIZES_SHOWN], "..."]
    return [f"Resampling: {scheme} ", f"Summary of sample sizes: {', '.join(shown)} "]


def _scores(fit: "TrainFit") -> list[str]:
    best = {name: _texts(column)[0] for name, column in fit.best_tune.items()}
    varied = [name for name in best if len(set(_texts(fit.results[name], 17))) > 1]
    held = [
        f"Tuning parameter '{name}' was held constant at a value of {value}"
        for name, value in best.items()
        if name not in varied and name not in NOTHING_TO_TUNE
    ]
    columns = [[name, *_texts(fit.results[name])] for name in (*varied, *fit.perf_names)]
    table = table_lines([""] * (len(fit.results) + 1), columns, right=False, gap=2)
    lines = ["", *table, "", *([_wrapped("\n".join(held))] if held else [])]
    if len(fit.results) == 1:
        return ["Resampling results:", *lines]
    extreme = f"the {'largest' if fit.maximize else 'smallest'} value"
    rule = _RULES.get(fit.control.selection_function, extreme)
    return [
        "Resampling results across tuning parameters:",
        *lines,
        _wrapped(f"{fit.metric} was used to select the optimal model using {rule}."),
        _wrapped(_final([f"{name} = {value}" for name, value in best.items()])),
    ]


def _final(settings: Sequence[str]) -> str:
    *others, last = settings
    if not others:
        return f"The final value used for the model was {last}."
    return f"The final values used for the model were {', '.join(others)} and {last}."


def _texts(column: pd.Series, digits: int = 7) -> list[Any]:
    if column.dtype.kind in "iuf":
        return format_column(column, digits)
    return [str(value) for value in column]


def _wrapped(text: str) -> str:
    """As print.train breaks lines: before a word, unless the word after it would fit too."""
    if len(text) <= LINE_WIDTH:
        return text
    words, lines = re.findall(r"\s?\S+", text), [""]
    for word, following in zip(words, [*words[1:], ""], strict=True):
        if len(lines[-1] + word + following) >= LINE_WIDTH:
            lines.append("")
        lines[-1] += word
    return "\n".join(lines)
