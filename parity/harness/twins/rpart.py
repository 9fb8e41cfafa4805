"""The twins of rpart."""

from typing import Any

import pandas as pd

from parity.errors import UnsupportedError
from parity.harness.bridge.robject import RObject
from parity.harness.compare.view import Positions
from parity.harness.compare.views.rpart import zero_based_yval2
from parity.harness.twins.formula import variables, with_formula
from parity.harness.twins.twin import Arguments, Twin
from parity.port.base.matrix import NamedMatrix
from parity.port.rpart import RpartFit, prune, rpart, rpart_control

_CONTROLS = (
    *("minsplit", "minbucket", "cp", "maxcompete", "maxsurrogate", "usesurrogate", "xval"),
    *("surrogatestyle", "maxdepth"),
)


def _newdata(value: RObject) -> NamedMatrix | pd.DataFrame:
    if "data.frame" not in value.classes:
        raise UnsupportedError("newdata must be a data.frame.")
    return variables(value)


def _prediction(result: RObject, arguments: Arguments) -> Any:
    if arguments["object"]["method"].scalar != "class":
        return result
    kind = arguments["type"].scalar if "type" in arguments else "prob"
    if kind == "matrix":
        return zero_based_yval2(result)
    return Positions(result) if kind == "vector" else result


TWINS = (
    Twin(
        "rpart::rpart",
        rpart,
        ("formula", "data", "weights", "method", "parms", "control", *_CONTROLS),
        "rpart.rpart_calls",
        prepare=with_formula,
        examples=150,
    ),
    Twin(
        "rpart::rpart.control",
        rpart_control,
        _CONTROLS,
        "rpart.control_calls",
        ignored=lambda _: True,
        examples=30,
    ),
    Twin("rpart::prune", prune, ("tree", "cp"), "rpart.prune_calls", on="rpart", examples=40),
    Twin(
        "stats::predict",
        RpartFit.predict,
        ("object", "newdata", "type"),
        "rpart.predict_calls",
        on="rpart",
        rename={"object": "self"},
        convert={"newdata": _newdata},
        result=_prediction,
    ),
)
