"""What a comparison finds."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from parity.harness.compare.rules import Rule


class Verdict(StrEnum):
    """From best to worst."""

    IDENTICAL = "identical"
    EQUIVALENT = "equivalent"
    WAIVED = "waived"
    NOT_COMPARED = "not_compared"
    DIFFERENT = "different"

    @property
    def passes(self) -> bool:
        return self not in (Verdict.NOT_COMPARED, Verdict.DIFFERENT)


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    """The worst of the verdicts. Where there are none, nothing was compared."""
    return max(verdicts, key=list(Verdict).index, default=Verdict.NOT_COMPARED)


@dataclass(frozen=True)
class Cell:
    """One place where the two sides differ, and what each holds there."""

    where: str
    r: str
    python: str


@dataclass(frozen=True)
class Finding:
    """The verdict on one part. Only `path`, `cells`, `gap` and `detail` tell of the data."""

    verdict: Verdict
    path: str = ""  # how R reaches the part, such as "$results$Kappa"
    problem: str = ""  # a sentence, unless the part is identical
    rule: Rule | None = None
    gap: float | None = None  # if only values differ: the worst gap, or how many labels do
    numeric: bool = True  # whether the part holds numbers
    cells: tuple[Cell, ...] = ()
    unchecked: str = ""  # what only one side has, such as "row names"
    detail: str = ""


@dataclass(frozen=True)
class Outcome:
    """The verdict on a whole value."""

    kind: str
    findings: tuple[Finding, ...]

    @property
    def verdict(self) -> Verdict:
        return worst(finding.verdict for finding in self.findings)

    def __str__(self) -> str:
        lines = [f"{self.kind}: {self.verdict}"]
        for finding in [f for f in self.findings if not f.verdict.passes][:8]:
            lines.append(f"  {finding.path or 'value'}: {finding.problem}")
            for cell in finding.cells[:3]:
                lines += [
                    f"    {cell.where}",
                    f"      R      {cell.r}",
                    f"      Python {cell.python}",
                ]
        return "\n".join(lines)
