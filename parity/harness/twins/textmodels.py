"""The twins of quanteda.textmodels."""

from functools import partial
from typing import Any

from parity.harness.bridge.robject import RObject
from parity.harness.compare.view import Within
from parity.harness.twins.twin import Arguments, Twin
from parity.port.textmodels import TextmodelNb, textmodel_nb

_twin = partial(Twin, equivalent="the order of adding", unpinned="quanteda.textmodels")


def _prediction(result: RObject, arguments: Arguments) -> Any:
    is_log = "type" in arguments and arguments["type"].scalar == "logposterior"
    return Within("log-density" if is_log else "rounding", result)


TWINS = (
    _twin(
        "quanteda.textmodels::textmodel_nb",
        textmodel_nb,
        ("x", "y", "smooth", "prior", "distribution"),
        "textmodels.naive_bayes_calls",
    ),
    _twin(
        "stats::predict",
        TextmodelNb.predict,
        ("object", "newdata", "type", "force"),
        "textmodels.predict_calls",
        on="textmodel_nb",
        rename={"object": "self"},
        result=_prediction,
    ),
    _twin(
        "stats::coef",
        TextmodelNb.coef,
        ("object",),
        "textmodels.coef_calls",
        on="textmodel_nb",
        rename={"object": "self"},
    ),
)
