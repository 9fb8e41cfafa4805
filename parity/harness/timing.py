"""Group checks into stages, each with its time in R and in Python."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from parity.harness.compare.outcome import worst
from parity.harness.porting.job import Ran
from parity.harness.recording.model import Recording
from parity.harness.result import Check, Stage


def stage_names(recording: Recording, checked: Mapping[int, str]) -> list[str]:
    """For each step of the R script, its section; without one, the next thing that is checked."""
    titles = _carried_back([checked.get(i) for i in range(len(recording.steps))], "Script")
    sections = (recording.script.section_at(step.line) for step in recording.steps)
    return [section or title for section, title in zip(sections, titles, strict=True)]


def _carried_back(names: list[str | None], default: str) -> list[str]:
    """Fill each gap with the next name; those at the end, with the last."""
    current = next((name for name in reversed(names) if name), default)
    return [current := name or current for name in reversed(names)][::-1]


def stages_of(recording: Recording, checks: Sequence[Check], python: Sequence[Ran]) -> list[Stage]:
    """A statement of the port counts towards the stage of the next variable that is checked."""
    by_r_line = {check.r.line: check.stage for check in checks if check.r}
    checked = {i: by_r_line[s.line] for i, s in enumerate(recording.steps) if s.line in by_r_line}
    r_seconds: dict[str, float] = defaultdict(float)
    resumed = set()
    for step, name in zip(recording.steps, stage_names(recording, checked), strict=True):
        r_seconds[name] += step.seconds
        resumed |= {name} if step.resumed else set()
    by_line = {check.python.line: check.stage for check in checks if check.python and check.r}
    python_seconds: dict[str, float] = defaultdict(float)
    for ran, name in zip(
        python, _carried_back([by_line.get(ran.line) for ran in python], "Script"), strict=True
    ):
        python_seconds[name] += ran.seconds
    verdicts = defaultdict(list)
    for check in checks:
        verdicts[check.stage].append(check.verdict)
    return [
        Stage(
            name,
            worst(verdicts[name]) if name in verdicts else None,
            r_seconds.get(name),
            python_seconds.get(name),
            name in resumed,
        )
        for name in dict.fromkeys([*r_seconds, *verdicts])
    ]
