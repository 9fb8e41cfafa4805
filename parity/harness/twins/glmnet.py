"""The twins of glmnet."""

from typing import Any

from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.compare.view import Positions
from parity.harness.twins.storage import as_stored
from parity.harness.twins.twin import Arguments, Twin, argument, positions
from parity.port.base.matrix import NamedMatrix, as_matrix
from parity.port.glmnet import CvGlmnetFit, GlmnetFit, cv_glmnet, glmnet

_OPTIONS = (
    *("alpha", "nlambda", "lambda.min.ratio", "lambda", "standardize", "intercept", "thresh"),
    *("penalty.factor", "maxit", "control"),
)
_SEARCH = ("type.measure", "nfolds", "foldid", "grouped", "keep", "parallel")


def _as_in_r(x: RObject) -> NamedMatrix:
    return as_matrix(as_stored(x))


def _new_rows(newx: RObject) -> Any:
    """R takes a plain vector for one row."""
    is_vector = newx.type in ("double", "integer") and not from_r.is_matrix(newx)
    return from_r.vector(newx)[None] if is_vector else argument(newx)


def _prediction(result: RObject, given: Arguments) -> Any:
    is_nonzero = "type" in given and given["type"].data[0].startswith("n")
    return Positions(result) if is_nonzero else result


def _methods(on: str, fit: type[GlmnetFit | CvGlmnetFit], strategy: str) -> tuple[Twin, Twin]:
    return (
        Twin(
            "stats::predict",
            fit.predict,
            ("object", "newx", "s", "type"),
            f"glmnet.{strategy}predict_calls",
            on=on,
            rename={"object": "self"},
            convert={"newx": _new_rows},
            result=_prediction,
            examples=25,
        ),
        Twin(
            "stats::coef",
            fit.coef,
            ("object", "s"),
            f"glmnet.{strategy}coef_calls",
            on=on,
            rename={"object": "self"},
            examples=10,
        ),
    )


TWINS = (
    Twin(
        "glmnet::glmnet",
        glmnet,
        ("x", "y", "family", "weights", *_OPTIONS),
        "glmnet.glmnet_calls",
        rename={"lambda": "lambda_"},
        convert={"x": _as_in_r},
        examples=80,
    ),
    Twin(
        "glmnet::cv.glmnet",
        cv_glmnet,
        ("x", "y", "weights", *_SEARCH, "family", *_OPTIONS),
        "glmnet.cv_calls",
        rename={"lambda": "lambda_"},
        convert={"x": _as_in_r, "foldid": positions},
        equivalent="the AUC, if weights are not whole numbers",
        examples=30,
    ),
    *_methods("glmnet", GlmnetFit, ""),
    *_methods("cv.glmnet", CvGlmnetFit, "cv_"),
)
