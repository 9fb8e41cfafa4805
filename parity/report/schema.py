"""The JSON Schema of report.json: ``python -m parity.report.schema > docs/report.schema.json``."""

import json
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from parity.harness.result import FORMAT_VERSION, Result

_ALWAYS = ["format_version", "command", "verdict", "environment", "checks", "information"]
_NUMBER = {
    "description": "JSON cannot write a number that is not finite, so such a one is a string.",
    "anyOf": [{"type": "number"}, {"enum": ["Infinity", "-Infinity", "NaN"]}],
}


def report_schema() -> dict[str, Any]:
    schema = _bare(TypeAdapter(Result).json_schema())
    schema["$defs"]["Number"] = _NUMBER
    schema["properties"]["format_version"] = {
        "type": "integer",
        "minimum": 1,
        "maximum": FORMAT_VERSION,
    }
    heading = {"$schema": GenerateJsonSchema.schema_dialect, "title": "parity's report.json"}
    return heading | schema | {"required": _ALWAYS}


def _bare(node: Any) -> Any:
    """Without titles and docstrings, so that the file changes only when the format does."""
    if isinstance(node, list):
        return list(map(_bare, node))
    if not isinstance(node, dict):
        return node
    if node.get("type") == "number":
        return {"$ref": "#/$defs/Number"}
    prose = {key for key in ("title", "description") if isinstance(node.get(key), str)}
    return {key: _bare(value) for key, value in node.items() if key not in prose}


if __name__ == "__main__":
    print(json.dumps(report_schema(), indent=1))
