"""report.json."""

import json
from typing import Any

from pydantic import TypeAdapter

from parity.harness.result import Result
from parity.report.abridge import WHOLE_CHECKS


def render_json(result: Result) -> str:
    data = TypeAdapter(Result).dump_python(result)
    # JSON has no infinity, which is the gap between a number and a missing value.
    finite = json.loads(json.dumps(data), parse_constant=str)
    layout: dict[str, Any] = {"indent": 1}
    if len(result.checks) > WHOLE_CHECKS:  # indenting would add a third to its size
        layout = {"separators": (",", ":")}
    return json.dumps({"format_version": result.format_version} | finite, **layout) + "\n"
