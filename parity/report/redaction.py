"""What `--redact` keeps. Whatever is not listed here is left out, also if it is added later."""

import dataclasses
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from parity.harness.compare.outcome import Finding
from parity.harness.compare.rules import Rule
from parity.harness.result import (
    STREAM,
    Cause,
    Check,
    Information,
    Predictions,
    Problem,
    Result,
    Source,
    Stage,
)

T = TypeVar("T")
REDACTED = "[redacted]"

# The harness's own sentences, which vary only by counts, sizes, types and names of functions.
_SENTENCE = re.compile(
    "|".join(
        (
            r"[\d,]+ of [\d,]+ values differ",
            r"the size is [\d x]+ in R and [\d x]+ in Python",
            r"the (row|column|element|document|level) names differ",
            r"R holds (a )?\w+ and Python (a )?\w+",
            r"R has \d+ elements and Python \d+",
            r"the random stream is left in another state",
            r"the port refused what R accepted",
            r"It has no twin\.",
            r"The port stopped before it was compared\.",
            r"One side stopped before its last assignment\.",
            r"The port has no variable of this name, and it feeds none that is compared\.",
            r"R writes it out, and the port has no variable of this name\.",
            r"R overwrites it on line \d+, and it feeds nothing that is compared\. "
            r"Give it a checkpoint, or a name of its own\.",
            r"The waiver accepts only that it is not compared\.",
            r"Numbers differ, so the waiver needs a bound\.",
            r"The waiver bounds a gap, but more than values differ\.",
            r"Skipped [\w.$]+\(\)(\.|: there is no such folder here\.)",
            r"No seed was set, so both sides start from set\.seed\(\d+\)\.",
            r"Started \d+ cluster nodes, one for each core, not \d+\.",
            r"Used stand-ins for knitr, which is not installed\.",
            r"Nothing that starts after line \d+ was audited\.",
            r"With checkpoints off, [\d,]+ of [\d,]+ predicted labels differ from R's\.",
            r"[\w.]+: [\d,]+ of [\d,]+ values change\. No parity is claimed\. .*",
            r"[\d,]+ checks? (is|are) given in brief, to keep the reports small\.",
            r"""set\.seed\(\d+L?(, *(sample\.|normal\.)?kind *= *["'][\w-]+["'])*\)""",
        )
    )
)
_PATH = re.compile(r" of ([$\[]| \().*", re.DOTALL)  # it may hold the names of a list
_PLATFORM = ("platform", "packages", "icu", "blas")
_ENVIRONMENT = {
    "r": ("r", *_PLATFORM, "locale", "generator", "sample_kind"),
    "python": ("python", *_PLATFORM, "script"),
}


def redact(result: Result) -> Result:
    """`result` without any text or value of the user's data, and without the scripts' code."""
    return replace(_kept(result, _aliases(result)), redacted=True)


def _sentence(text: str) -> str:
    return text if not text or _SENTENCE.fullmatch(text) else REDACTED


def _environment(environment: Mapping[str, Any]) -> dict[str, Any]:
    kept = {key: environment[key] for key in ("parity", "finished", "script") if key in environment}
    hashes = enumerate(environment.get("data", {}).values(), 1)
    kept["data"] = {f"file {number}": sha256 for number, sha256 in hashes}
    kept["params"] = dict.fromkeys(environment.get("params", {}), REDACTED)
    kept["seeds"] = {place: _sentence(call) for place, call in environment.get("seeds", {}).items()}
    for side in filter(environment.__contains__, _ENVIRONMENT):
        kept[side] = {k: v for k, v in environment[side].items() if k in _ENVIRONMENT[side]}
    return kept


def _aliases(result: Result) -> dict[str, str]:
    """Stand-ins for the names that a script does not spell out: assign() makes them from data."""
    if result.command == "audit":  # its checks are named after functions
        return {}

    def is_written(check: Check) -> bool:
        pattern = rf"(?<![\w.]){re.escape(check.name)}(?![\w.])"
        return any(re.search(pattern, side.code) for side in (check.r, check.python) if side)

    made = (c.name for c in result.checks if c.name != STREAM and not is_written(c))
    return {name: f"variable {number}" for number, name in enumerate(dict.fromkeys(made), 1)}


def _as_is(value: Any) -> Any:
    return value


def _fields(*names: str, **changed: Callable[[Any], Any]) -> dict[str, Callable[[Any], Any]]:
    return dict.fromkeys(names, _as_is) | changed


# By class, the fields that are kept and what is done to each. The names of variables are in
# `_NAMES`. Rules and waivers come from the settings, which are written for the reviewer.
_KEPT = {
    Result: _fields(
        *("command", "verdict", "checks", "information", "stages", "problems"),
        *("predictions_changed", "format_version"),
        environment=_environment,
    ),
    Check: _fields(
        *("name", "kind", "verdict", "causes", "stage", "r", "python", "findings", "rules"),
        *("structural", "replaced", "downstream_of", "waiver", "explanations", "predictions"),
        "numeric",
        reason=_sentence,
        unchecked=lambda parts: tuple(dict.fromkeys(_PATH.sub("", part) for part in parts)),
    ),
    Source: _fields("line"),
    Finding: _fields("verdict", "rule", "numeric", problem=_sentence),
    Rule: _fields("name", "reason", "absolute", "relative"),
    Cause: _fields("id", "strength", "fix"),
    Predictions: _fields("changed", "total"),
    Information: _fields("kind", "line", text=_sentence),
    Stage: _fields("name", "verdict", "r_seconds", "python_seconds", "resumed"),
    Problem: _fields("text"),
}
_NAMES = {(Check, "name"), (Check, "stage"), (Check, "downstream_of"), (Stage, "name")}


def _kept(value: T, aliases: Mapping[str, str]) -> T:
    if isinstance(value, tuple):
        return tuple(_kept(item, aliases) for item in value)  # type: ignore[return-value]
    if not dataclasses.is_dataclass(value):
        return value
    kind = next(filter(_KEPT.__contains__, type(value).__mro__))
    fields = {}
    for field in dataclasses.fields(value):
        part = getattr(value, field.name)
        if (kind, field.name) in _NAMES:
            fields[field.name] = aliases.get(part, part)
        elif field.name in _KEPT[kind]:
            fields[field.name] = _KEPT[kind][field.name](_kept(part, aliases))
        elif field.default is field.default_factory is dataclasses.MISSING:
            fields[field.name] = REDACTED
    return type(value)(**fields)  # type: ignore[misc]
