"""The views of a support vector machine, and of predictions that carry its numbers."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from parity.errors import UnsupportedError
from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.compare.view import Positions, View, has_class
from parity.harness.compare.views.design import design_of
from parity.port.base.matrix import NamedMatrix
from parity.port.e1071 import SvmFit, SvmPrediction
from parity.port.e1071.scaling import Scaling
from parity.port.stats import Design

_KERNELS = {0: "linear", 2: "radial"}
_ATTACHED = {"decision.values": "decision_values", "probabilities": "probabilities"}


def _vectors(fit: RObject) -> Any:
    vectors = fit["SV"]
    if "@ra" not in vectors.attrs:
        return from_r.cells(vectors)
    values, columns, starts, shape = (
        vectors.attr(slot).array for slot in ("@ra", "@ja", "@ia", "@dimension")
    )
    return sparse.csr_array((values, columns - 1, starts - 1), tuple(shape)).tocsc()


def _design(fit: RObject, width: int) -> Design:
    names = None if fit["sparse"].scalar else from_r.axis_names(fit["SV"])[1]
    if "svm.formula" in fit.classes:
        return design_of(names or [], fit, intercept=False)
    return Design.of(NamedMatrix(np.empty((0, width)), None, _given(names)), intercept=False)


def _numbers(value: RObject) -> np.ndarray | None:
    return None if value.is_null else value.array.astype(np.float64)


def _given(names: list[str] | None) -> list[str] | None:
    """e1071 numbers whatever has no name, and the rows of any sparse matrix."""
    return None if names == [str(i + 1) for i in range(len(names or ()))] else names


def _matrix(value: RObject) -> NamedMatrix | None:
    if value.is_null:
        return None
    rows, columns = from_r.axis_names(value)
    return NamedMatrix(from_r.shaped(value), _given(rows), columns)


def _table(value: RObject) -> pd.DataFrame | None:
    matrix = _matrix(value)
    return matrix and pd.DataFrame(matrix.values, matrix.rows, matrix.columns)


def _r_fields(fit: RObject) -> dict[str, Any]:
    if fit["type"].scalar != 0 or fit["kernel"].scalar not in _KERNELS:
        raise UnsupportedError("only C-classification with a linear or radial kernel is supported")
    if not fit["accuracies"].is_null:
        raise UnsupportedError("svm's cross is not supported")
    vectors = _vectors(fit)
    design = _design(fit, vectors.shape[1])
    return {
        "kernel": _KERNELS[fit["kernel"].scalar],
        "cost": float(fit["cost"].scalar),
        "gamma": float(fit["gamma"].scalar),
        "scaled": np.resize(fit["scaled"].array != 0, vectors.shape[1]),
        "center": fit["x.scale"]["scaled:center"].array,
        "scale": fit["x.scale"]["scaled:scale"].array,
        "levels": list(fit["levels"].data),
        "labels": Positions(fit["labels"].array),
        "nSV": fit["nSV"].array,
        "index": Positions(fit["index"].array),
        "SV": NamedMatrix(vectors, None, design.columns if design.named else None),
        "coefs": from_r.shaped(fit["coefs"]),
        "rho": fit["rho"].array,
        "probA": _numbers(fit["probA"]),
        "probB": _numbers(fit["probB"]),
        "na.action": Positions(fit["na.action"].array),
        "fitted": fit["fitted"],
        "decision.values": _matrix(fit["decision.values"]),
    }


def _python_fields(fit: SvmFit) -> dict[str, Any]:
    return {
        "kernel": fit.kernel,
        "cost": fit.cost,
        "gamma": fit.gamma,
        **vars(fit.x_scale),
        "levels": list(fit.levels),
        "labels": fit.labels,
        "nSV": fit.n_sv,
        "index": fit.index,
        "SV": NamedMatrix(fit.sv, None, fit.design.columns if fit.design.named else None),
        "coefs": fit.coefs,
        "rho": fit.rho,
        "probA": fit.prob_a,
        "probB": fit.prob_b,
        "na.action": fit.omitted,
        "fitted": fit.fitted,
        "decision.values": fit.decision_values,
    }


def _rebuild(fit: RObject) -> SvmFit:
    fields = _r_fields(fit)
    labels, index, omitted = (
        fields[name].value.astype(np.int64) - 1 for name in ("labels", "index", "na.action")
    )
    return SvmFit(
        **{name: fields[name] for name in ("kernel", "cost", "gamma", "levels", "coefs", "rho")},
        design=_design(fit, fields["SV"].shape[1]),
        x_scale=Scaling(fields["scaled"], fields["center"], fields["scale"]),
        labels=labels,
        n_sv=fields["nSV"].astype(np.int64),
        sv=fields["SV"].values,
        index=index,
        omitted=omitted,
        prob_a=fields["probA"],
        prob_b=fields["probB"],
        fitted=from_r.from_r(fit["fitted"]),
        decision_values=_table(fit["decision.values"]),
    )


def _is_prediction(value: RObject) -> bool:
    return "factor" in value.classes and any(name in value.attrs for name in _ATTACHED)


def _r_prediction(value: RObject) -> dict[str, Any]:
    return {"classes": from_r.vector(value)} | {
        name: _matrix(value.attr(name)) for name in _ATTACHED
    }


def _python_prediction(value: pd.Categorical) -> dict[str, Any]:
    attached = {name: getattr(value, ours, None) for name, ours in _ATTACHED.items()}
    return {"classes": value} | attached


def _rebuild_prediction(value: RObject) -> SvmPrediction:
    result = SvmPrediction(from_r.vector(value))
    for name, ours in _ATTACHED.items():
        setattr(result, ours, _table(value.attr(name)))
    return result


VIEWS = (
    View("svm", has_class("svm"), SvmFit, _rebuild, _r_fields, _python_fields),
    View(
        "svm_prediction",
        _is_prediction,
        pd.Categorical,
        _rebuild_prediction,
        _r_prediction,
        _python_prediction,
    ),
)
