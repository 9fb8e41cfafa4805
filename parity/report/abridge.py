"""Bound the size of the reports, whatever the number of checks and the length of their texts."""

from dataclasses import replace

from parity.harness.compare.outcome import Finding, Verdict
from parity.harness.result import Check, Information, Result, Source

WHOLE_CHECKS = 200
_WHOLE_CHARACTERS = 700_000  # for all of those together
_PICTURED_INFORMATION = 40
_LONG, _SHORT, _PRINTOUT = 3000, 60, 100_000


def abridge(result: Result) -> Result:
    """Every check keeps its verdict. The worst, then the earliest, keep all their details too."""
    checks = [_clipped_check(check) for check in result.checks]
    left, brief = _WHOLE_CHARACTERS, 0
    for rank, position in enumerate(worst_first(result)):
        if rank < WHOLE_CHECKS and (size := len(repr(checks[position]))) <= left:
            left -= size
        else:
            checks[position], brief = _brief(checks[position]), brief + 1
    information = [replace(item, text=_clipped(item.text, _LONG)) for item in result.information]
    for position in [i for i, item in enumerate(information) if item.pictures][
        _PICTURED_INFORMATION:
    ]:
        information[position] = replace(information[position], pictures=())
    if brief:
        subject = "1 check is" if brief == 1 else f"{brief:,} checks are"
        text = f"{subject} given in brief, to keep the reports small."
        information.append(Information("abridged", text))
    return replace(
        result,
        checks=tuple(checks),
        information=tuple(information),
        problems=tuple(replace(p, detail=_clipped(p.detail, _LONG)) for p in result.problems),
        printout=_clipped(result.printout, _PRINTOUT),
    )


def worst_first(result: Result) -> list[int]:
    """The positions of the checks."""
    rank = {verdict: -number for number, verdict in enumerate(Verdict)}
    return sorted(range(len(result.checks)), key=lambda i: rank[result.checks[i].verdict])


def _clipped(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[:width]}…"


def _source(source: Source | None, width: int) -> Source | None:
    return source and replace(source, code=_clipped(source.code, width))


def _finding(finding: Finding) -> Finding:
    texts = {
        name: _clipped(getattr(finding, name), _LONG) for name in ("path", "problem", "detail")
    }
    return replace(finding, **texts)  # type: ignore[arg-type]


def _clipped_check(check: Check) -> Check:
    return replace(
        check,
        r=_source(check.r, _LONG),
        python=_source(check.python, _LONG),
        findings=tuple(map(_finding, check.findings)),
    )


def _brief(check: Check) -> Check:
    failing = (finding.problem for finding in check.findings if not finding.verdict.passes)
    return replace(
        check,
        reason=_clipped(check.reason or next(failing, ""), 2 * _SHORT),
        r=_source(check.r, _SHORT),
        python=_source(check.python, _SHORT),
        findings=(),
        explanations=(),
        unchecked=tuple(_clipped(part, _SHORT) for part in check.unchecked[:1]),
        pictures=(),
    )
