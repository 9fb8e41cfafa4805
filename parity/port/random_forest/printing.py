"""What R prints for a forest, after its call."""

from typing import TYPE_CHECKING

import pandas as pd

from parity.port.base.formatting import format_number, format_numbers, round_decimals, table_lines

if TYPE_CHECKING:
    from parity.port.random_forest.fit import RandomForestFit


def forest_lines(fit: "RandomForestFit") -> list[str]:
    lines = [
        f"               Type of random forest: {fit.type}",
        f"                     Number of trees: {fit.ntree}",
        f"No. of variables tried at each split: {fit.mtry}",
        "",
    ]
    for part, title in (fit, "OOB estimate of  error rate"), (fit.test, "Test set error rate"):
        if part is not None and part.err_rate is not None:
            lines.append(f"{title:>35}: {_rounded(100 * part.err_rate.iloc[-1, 0])}%")
            lines += _confusion(part.confusion)
    for part, title in (fit, "Mean of squared residuals"), (fit.test, "Test set MSE"):
        if part is not None and part.mse is not None and part.rsq is not None:
            error = format_number(part.mse[-1]) if part is fit else _rounded(part.mse[-1])
            lines.append(f"{title:>35}: {error}")
            lines.append(f"{'% Var explained':>35}: {_rounded(100 * part.rsq[-1])}")
    return lines


def _rounded(value: float) -> str:
    return format_number(round_decimals(value, 2))


def _confusion(table: pd.DataFrame) -> list[str]:
    columns = ([name, *format_numbers(values)] for name, values in table.items())
    return ["Confusion matrix:", *table_lines(["", *table.index], columns)]
