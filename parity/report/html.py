"""report.html: one file, with no script and no reference to any other."""

import base64
import hashlib
import math
from collections.abc import Iterable
from functools import cache
from typing import Any

import jinja2
from markupsafe import Markup

from parity.data.table import counted
from parity.harness.compare.outcome import Verdict
from parity.harness.result import UNEXPLAINED, Result
from parity.printable import printable
from parity.report import plots, text
from parity.report.abridge import WHOLE_CHECKS, worst_first
from parity.report.gallery import gallery_of
from parity.report.json_report import render_json


def render_html(result: Result) -> str:
    return (
        _templates()
        .get_template("report.html")
        .render(
            result=result,
            env=result.environment,
            having={v.value: [c for c in result.checks if c.verdict == v] for v in Verdict},
            whole={id(result.checks[i]): i + 1 for i in worst_first(result)[:WHOLE_CHECKS]},
            rules=list(dict.fromkeys(rule for check in result.checks for rule in check.rules)),
            gallery=gallery_of(result),
            json_hash=hashlib.sha256(render_json(result).encode()).hexdigest(),
        )
    )


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("parity.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_shown,
    )
    templates.globals |= {"text": text, "counted": counted, "id": id, "UNEXPLAINED": UNEXPLAINED}
    templates.filters |= {
        "words": text.words,
        "duration": text.duration,
        "number": _number,
        "largest": _largest,
        "percent": _percent,
        "image": _image,
    }
    return templates


def _shown(value: Any) -> Any:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _number(value: float) -> str:
    if math.isnan(value):
        return "NA"
    return f"{value:,.0f}" if float(value).is_integer() and abs(value) < 1e15 else f"{value:.4g}"


def _largest(values: Iterable[float | None]) -> float:
    return max((abs(value) for value in values if value and math.isfinite(value)), default=0)


def _percent(value: float | None, of: float) -> str:
    """The length of a bar."""
    return f"{100 * abs(value) / of:.1f}%" if value and of and math.isfinite(value) else "0%"


def _image(figure: Any, other: Any, side: str) -> str:
    """As an image, an SVG can run nothing and shares no ids. Empty if it cannot be drawn."""
    try:
        drawn = plots.svg(figure, other, side)
    except (ValueError, OverflowError):  # such as numbers too far apart for one axis
        return ""
    return f"data:image/svg+xml;base64,{base64.b64encode(drawn.encode()).decode()}"
