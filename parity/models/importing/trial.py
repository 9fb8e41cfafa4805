"""Refuse an imported model unless it predicts as the fit does in R, on rows made up to test it."""

import numpy as np
import pandas as pd

from parity.errors import UnsupportedError
from parity.harness.bridge import from_r
from parity.harness.compare import compare
from parity.harness.compare.rules import RULES
from parity.models.forest import Forest
from parity.models.importing.reader import Reader
from parity.models.linear import Linear
from parity.models.model import Model
from parity.models.tree import Tree

ROWS = 200


def try_against_r(reader: Reader, model: Model, subject: object) -> str:
    """Say how well a model of columns agrees with the fit that `reader` holds."""
    table = _made_up_rows(model)
    theirs = reader.ask(subject, "answers(fit, columns, table)", table=table)
    predicted = model.predict(table)
    ours = predicted.drop(columns="label", errors="ignore").to_numpy()
    rule = RULES["rounding"] if isinstance(model.predictor, Linear) else None
    cells = from_r.shaped(theirs["cells"])
    scale = max(1, np.abs(cells).max()) if rule else 1
    verdict = compare(cells / scale, ours / scale, rule=rule).verdict
    if not verdict.passes or (
        model.classes and _labels_differ(model, theirs["labels"].data, predicted)
    ):
        raise UnsupportedError(
            f"{subject}: this fit predicts differently in R, so nothing was saved. "
            "It uses something that parity does not import."
        )
    tried = f"On {len(table)} made-up rows, the predictions are"
    if np.array_equal(cells, ours) and model.votes:
        return (
            f"{tried} identical to R's, except that tied votes go to the first class. "
            "`parity predict --seed` draws among them as R does."
        )
    if np.array_equal(cells, ours):
        return f"{tried} identical to R's."
    return (
        f"{tried} within {np.abs(cells - ours).max():.1g} of R's, "
        "which adds the terms in an order that varies with the processor."
    )


def _labels_differ(model: Model, theirs: list[str], predicted: pd.DataFrame) -> bool:
    differ = predicted["label"].to_numpy() != np.array(theirs, object)
    if isinstance(model.predictor, Forest):  # R breaks ties at random
        scores = np.sort(predicted.iloc[:, 1:].to_numpy() / model.predictor.cutoff)
        differ &= scores[:, -1] > scores[:, -2]
    return bool(differ.any())


def _made_up_rows(model: Model) -> pd.DataFrame:
    """Any level of each factor, and numbers at or near where the model's answer changes."""
    columns, draws = model.columns, np.random.default_rng(0)
    assert columns
    values = _telling_numbers(model, columns.width, draws) * columns.scale + columns.centre
    table = dict(zip(columns.names, values.T[np.cumsum(columns.widths) - 1], strict=True))
    for factor in columns.factors:
        table[columns.names[factor.column]] = draws.choice(np.array(factor.levels, object), ROWS)
    rows = pd.DataFrame(table)
    if isinstance(forest := model.predictor, Forest) and model.classes:
        # R mixes up the rows on which not every tree votes.
        votes = forest.votes(columns.apply(model.values_of(rows)))
        return rows[votes.sum(axis=1) == len(forest.starts) - 1]
    return rows


def _telling_numbers(model: Model, width: int, draws: np.random.Generator) -> np.ndarray:
    predictor, values = model.predictor, draws.normal(size=(ROWS, width))
    if isinstance(predictor, Linear):
        sizes = np.abs(predictor.coefficients[1:]).max(axis=1)
        return values / np.maximum(1, sizes * np.sqrt(np.count_nonzero(sizes)))
    assert isinstance(predictor, Tree | Forest)
    is_tree = isinstance(predictor, Tree)
    used = predictor.column if is_tree else predictor.variable  # type: ignore[union-attr]
    cuts = predictor.index if is_tree else predictor.cut  # type: ignore[union-attr]
    for column, own in pd.Series(cuts[used >= 0]).groupby(used[used >= 0]):
        near = draws.choice(own.to_numpy(), ROWS)
        values[:, column] = near + near * draws.choice([-0.1, 0, 0.1], ROWS)
    return values
