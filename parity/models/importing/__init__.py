"""Turn a fit that R saved into a model. Of `parity.models`, only this needs R."""

from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from parity.errors import InputError, ParityError, UnsupportedError
from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.bridge.session import RSession
from parity.harness.compare.views import rebuild
from parity.models.columns import Columns, Factor
from parity.models.forest import Forest
from parity.models.importing.reader import Reader, full_path
from parity.models.importing.recipe import among_terms, text_steps
from parity.models.importing.trial import try_against_r
from parity.models.linear import Linear
from parity.models.model import Model
from parity.models.tree import Tree

__all__ = ["Imported", "import_fit"]


@dataclass(frozen=True)
class Imported:
    """A model, and a sentence on how its predictions compared with R's."""

    model: Model
    agreement: str


def import_fit(
    path: str | Path,
    *,
    steps: str | None = None,
    dfm: str | Path | None = None,
    r: RSession | None = None,
) -> Imported:
    """Read an rpart, randomForest or caret fit from an RDS file, with `r` or the pinned R.

    The model takes the fit's columns. Given quanteda's calls as `steps`, and the file of the
    training counts as `dfm`, it takes texts instead.
    """
    if (steps is None) != (dfm is None):
        raise InputError("To predict from texts, give both --steps and --dfm.")
    saved = full_path(Path(path))
    with RSession() if r is None else nullcontext(r) as session:
        reader = Reader(session)
        code = "fit <- read_fit(path); columns <- columns_of(fit); describe(fit, columns)"
        fit = reader.ask(path, code, path=saved)
        try:
            model = _model(fit)
        except ParityError as error:
            raise UnsupportedError(f"{path}: {error}") from None
        agreement = try_against_r(reader, model, path)
        if steps is not None and dfm is not None and model.columns:
            text = text_steps(reader, steps, Path(dfm))
            columns = among_terms(model.columns, text.terms, Path(dfm))
            origin = f"{model.origin}, which are made from texts"
            model = replace(model, origin=origin, text=text, columns=columns)
    return Imported(model, agreement)


def _model(fit: RObject) -> Model:
    names = list(fit["names"].data)
    factors = [
        Factor(
            column=names.index(name), levels=list(levels.data), codes=_doubles(fit["codes"][name])
        )
        for name, levels in fit["levels"].items()
    ]
    if any(None in factor.levels for factor in factors):
        raise UnsupportedError("A factor with NA as a level is not imported.")
    centre, scale = _doubles(fit["centre"]), _doubles(fit["scale"])
    return Model(
        origin=f"{fit['name'].scalar} from R {fit['version'].scalar}, on {len(names):,} columns",
        classes=list(fit["classes"].data),
        columns=Columns(names=names, factors=factors, centre=centre, scale=scale),
        predictor=_predictor(fit),
    )


def _predictor(fit: RObject) -> Forest | Tree | Linear:
    linear, trees = fit["linear"], fit["trees"]
    if not linear.is_null:
        return Linear(link=linear["link"].scalar, coefficients=_doubles(linear["coefficients"]))
    return Tree.of(rebuild(trees)) if "rpart" in trees.classes else Forest.of(rebuild(trees))


def _doubles(value: RObject) -> np.ndarray:
    return from_r.shaped(value).astype(np.float64)
