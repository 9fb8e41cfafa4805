"""report.json."""

import json

from pydantic import TypeAdapter

from parity.harness.result import Result


def render_json(result: Result) -> str:
    data = TypeAdapter(Result).dump_python(result)
    # JSON has no infinity, which is the gap between a number and a missing value.
    finite = json.loads(json.dumps(data), parse_constant=str)
    return json.dumps({"format_version": result.format_version} | finite, indent=1) + "\n"
