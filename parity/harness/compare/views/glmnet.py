"""The views of glmnet's fits."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from parity.errors import UnsupportedError
from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.compare.view import Positions, View, Within, has_class
from parity.port.glmnet import CvGlmnetFit, GlmnetFit
from parity.port.glmnet.coefficients import Coefficients

_FIT = ("classnames", "nobs", "lambda", "dim", "df", "dfmat", "a0", "beta")
_SEARCH = ("dev.ratio", "nulldev", "npasses", "jerr", "lambdaOpt")
_RENAMED = {"lambda": "lambda_", "lambdaOpt": "lambda_opt"}
_CURVES = ("cvm", "cvsd", "cvup", "cvlo")


def _attributes(fit: Any, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(fit, _RENAMED.get(name, name.replace(".", "_"))) for name in names}


def _require_ported(fit: RObject) -> None:
    if fit.classes[0] not in ("lognet", "multnet"):
        raise UnsupportedError(f"a glmnet fit of class {fit.classes[0]} is not supported")
    for name in ("offset", "grouped"):
        if not fit[name].is_null and fit[name].scalar:
            raise UnsupportedError(f"a glmnet fit with {name} is not supported")
    if fit["classnames"].is_null:
        raise UnsupportedError("a glmnet fit without class names is not supported")


def _a0(fit: RObject) -> np.ndarray:
    """The intercepts by class. A fit that failed at its first lambda has spare zeros after them."""
    count = len(fit["beta"]) if "multnet" in fit.classes else 1
    return fit["a0"].array.reshape(-1, count)[: len(fit["lambda"])].T


def _r_fields(fit: RObject) -> dict[str, Any]:
    _require_ported(fit)
    fields: dict[str, Any] = {name: fit[name] for name in (*_FIT, *_SEARCH)}
    if fit["jerr"].scalar == -1:
        fields["a0"] = _a0(fit)
    if from_r.is_code(fit["df"]):  # with no slope on the whole path, multnet leaves stats::df there
        fields["df"] = np.zeros(len(fit["lambda"]))
    return fields


def _rebuild(fit: RObject) -> GlmnetFit:
    _require_ported(fit)
    betas = fit["beta"].data if "multnet" in fit.classes else [fit["beta"]]
    intercepts = _a0(fit).reshape(1, -1)
    slopes = sparse.hstack([from_r.cells(beta) for beta in betas])
    table = sparse.csc_array(sparse.vstack([sparse.csc_array(intercepts), slopes]))
    table.eliminate_zeros()
    return GlmnetFit(
        Coefficients(
            table, fit["lambda"].array.astype(np.float64), len(fit["a0"]) > intercepts.size
        ),
        from_r.axis_names(betas[0])[0] or [],
        list(fit["classnames"].data),
        fit["dev.ratio"].array.copy(),
        **{name: fit[name].scalar for name in ("nulldev", "npasses", "jerr", "nobs")},
        lambda_opt=None if fit["lambdaOpt"].is_null else float(fit["lambdaOpt"].scalar),
    )


def _r_search(search: RObject) -> dict[str, Any]:
    if "cv.relaxed" in search.classes:
        raise UnsupportedError("a relaxed glmnet fit is not supported")
    name, kept = search["name"].scalar, search["fit.preval"]
    curves: dict[str, Any] = {curve: search[curve].array for curve in _CURVES}
    if name == "AUC":  # R's concordance adds the weights of pairs up a tree
        curves = {curve: Within("rounding", values) for curve, values in curves.items()}
    return {
        "glmnet.fit": search["glmnet.fit"],
        "foldid": None if search["foldid"].is_null else Positions(search["foldid"].array),
        "fit.preval": None if kept.is_null else from_r.shaped(kept),
        "name": name,
        **curves,
        **{field: search[field] for field in ("lambda", "nzero", "lambda.min", "lambda.1se")},
        "index": Positions(pd.Series(search["index"].array, from_r.axis_names(search["index"])[0])),
    }


def _python_search(search: CvGlmnetFit) -> dict[str, Any]:
    choice = ("lambda", "nzero", "lambda.min", "lambda.1se", "index")
    return _attributes(search, ("glmnet.fit", "foldid", "fit.preval", "name", *_CURVES, *choice))


def _rebuild_search(search: RObject) -> CvGlmnetFit:
    fields = _r_search(search)
    folds = fields["foldid"]
    return CvGlmnetFit(
        search["lambda"].array.astype(np.float64),
        **{curve: search[curve].array.copy() for curve in _CURVES},
        nzero=from_r.from_r(search["nzero"]).astype(np.int64),
        name=fields["name"],
        glmnet_fit=_rebuild(search["glmnet.fit"]),
        fit_preval=fields["fit.preval"],
        foldid=None if folds is None else folds.value.astype(np.int64) - 1,
        lambda_min=search["lambda.min"].scalar,
        lambda_1se=search["lambda.1se"].scalar,
        index=fields["index"].value.astype(np.int64) - 1,
    )


VIEWS = (
    View(
        "glmnet",
        has_class("glmnet"),
        GlmnetFit,
        _rebuild,
        _r_fields,
        lambda fit: _attributes(fit, (*_FIT, *_SEARCH)),
    ),
    View(
        "cv.glmnet", has_class("cv.glmnet"), CvGlmnetFit, _rebuild_search, _r_search, _python_search
    ),
)
