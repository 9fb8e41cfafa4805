"""The views of caret's confusion matrices, importances and comparisons of fits."""

from typing import Any

from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.compare.view import View, Within, has_class
from parity.port.caret import ConfusionMatrix, Resamples, ResamplesSummary, VarImp

_FROM_DISTRIBUTIONS = ("AccuracyLower", "AccuracyUpper", "AccuracyPValue", "McnemarPValue")


def named_table(value: RObject) -> Any:
    """A table of counts, with the names of its two sides."""
    rows, columns = value.attr("dimnames").names or (None, None)
    return from_r.matrix(value).rename_axis(index=rows, columns=columns)


def _confusion_fields(value: RObject) -> dict[str, Any]:
    overall = from_r.from_r(value["overall"]).items()
    return {
        "positive": value["positive"],
        "table": value["table"],
        "overall": {
            n: Within("distribution", x) if n in _FROM_DISTRIBUTIONS else x for n, x in overall
        },
        "byClass": value["byClass"],
        "mode": value["mode"],
    }


def _python_confusion_fields(value: ConfusionMatrix) -> dict[str, Any]:
    return {
        "positive": value.positive,
        "table": value.table,
        "overall": value.overall.to_dict(),
        "byClass": value.by_class,
        "mode": value.mode,
    }


def _confusion(value: RObject) -> ConfusionMatrix:
    positive, *others = (
        from_r.from_r(value[n]) for n in ("positive", "overall", "byClass", "mode")
    )
    return ConfusionMatrix(positive, named_table(value["table"]), *others)


def _resamples_fields(value: RObject) -> dict[str, Any]:
    statistics = {"statistics": from_r.from_r(value["statistics"])}
    return {
        "values": from_r.table(value["values"]).reset_index(drop=True),
        **(statistics if "summary.resamples" in value.classes else {}),
        "models": list(value["models"].data),
        "metrics": list(value["metrics"].data),
        "methods": from_r.from_r(value["methods"]),
    }


def _resamples_view(name: str, kind: type) -> View:
    def rebuild(value: RObject) -> Any:
        return kind(**_resamples_fields(value))

    return View("resamples", has_class(name), kind, rebuild, _resamples_fields, vars)


VIEWS = (
    View(
        "confusion",
        has_class("confusionMatrix"),
        ConfusionMatrix,
        _confusion,
        _confusion_fields,
        _python_confusion_fields,
    ),
    View(
        "importance",
        has_class("varImp.train"),
        VarImp,
        lambda value: VarImp(from_r.table(value["importance"]), value["model"].scalar),
        lambda value: {name: value[name] for name in ("importance", "model")},
        vars,
    ),
    _resamples_view("resamples", Resamples),
    _resamples_view("summary.resamples", ResamplesSummary),
)
