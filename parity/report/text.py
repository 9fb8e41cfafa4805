"""The sentences that the reports share."""

from collections import Counter
from collections.abc import Sequence

from parity.harness.compare.outcome import Verdict
from parity.harness.result import UNEXPLAINED, Check, Example, Result, Stage

_EXAMPLE_CHARACTERS = 4000


def words(name: str) -> str:
    return name.replace("_", " ")


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return (
        f"{seconds:,.0f} s"
        if seconds >= 100
        else f"{seconds:.1f} s"
        if seconds >= 1
        else f"{seconds * 1000:.0f} ms"
    )


def ratio(slower: float | None, faster: float | None) -> str:
    """Nothing, where a time is too short to tell."""
    if not slower or not faster or slower < 0.05:
        return ""
    times = slower / faster
    return f"{times:,.0f}x" if times >= 10 else f"{times:.1f}x" if times >= 0.1 else "<0.1x"


def total(stages: Sequence[Stage]) -> Stage:
    r = sum(stage.r_seconds or 0 for stage in stages)
    python = sum(stage.python_seconds or 0 for stage in stages)
    return Stage("Total", None, r or None, python or None)


def tally(result: Result) -> str:
    counts = Counter(check.verdict for check in result.checks)
    return ", ".join(f"{counts[v]} {words(v)}" for v in Verdict if counts[v]) or "no checks"


def where(check: Check) -> str:
    places = [
        f"{side} line {s.line}"
        for side, s in (("R", check.r), ("Python", check.python))
        if s and s.line
    ]
    return f"{check.name} ({', '.join(places)})" if places else check.name


def details(check: Check, findings: int = 3, cells: int = 3) -> list[str]:
    """Why a check does not pass, as lines of plain text."""
    lines = [check.reason] if check.reason else []
    for finding in [f for f in check.findings if not f.verdict.passes][:findings]:
        if finding.problem != check.reason:
            gap = f"; the worst gap is {finding.gap:.3g}" if finding.gap and finding.numeric else ""
            lines.append(f"{check.name}{finding.path}: {finding.problem}{gap}")
        lines += [f"  {finding.detail}"] if finding.detail else []
        for cell in finding.cells[:cells]:
            lines += [f"  {cell.where}", f"    R       {cell.r}", f"    Python  {cell.python}"]
    for cause in check.explanations:
        lines.append(f"Cause: {cause.id} ({cause.strength}). {cause.evidence}")
        lines += [f"  {cause.detail}"] if cause.detail else []
        lines.append(f"  Fix: {cause.fix}")
    if UNEXPLAINED in check.causes:
        what = "The rest" if check.explanations else "The difference"
        lines.append(f"{what} is unexplained: no known cause fits.")
    return lines + _example(check.example) if check.example else lines


def _example(example: Example) -> list[str]:
    title = "A minimal example" if example.minimal else "A smaller example (the search was cut off)"
    if len(example.r) + len(example.python) > _EXAMPLE_CHARACTERS:
        return [f"{title} is in report.json."]
    difference = Check("result", "", Verdict.DIFFERENT, findings=example.findings)
    sections = {
        f"{title}, in R:": example.r.splitlines(),
        "In Python:": example.python.splitlines(),
        "Where they differ:": details(difference, 1, 1),
    }
    return [line for head, body in sections.items() for line in (head, *(f"  {b}" for b in body))]


def caveat(result: Result) -> str:
    """What a `same` does not promise, if a checkpoint handed the port one of R's values."""
    if result.verdict != "same" or not any(check.replaced for check in result.checks):
        return ""
    alone = [item.text for item in result.information if item.kind == "predictions"]
    return " ".join(
        [
            "Where Python's value was close to R's but not identical, a checkpoint put R's in its "
            "place for the later stages. On its own, Python may predict differently.",
            *alone,
        ]
    )
