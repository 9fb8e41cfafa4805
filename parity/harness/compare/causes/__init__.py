"""Why two values differ. A cause is proved by undoing it and comparing again.

Nothing here has any say in a verdict.
"""

import traceback
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any, Literal

import numpy as np

from parity.harness.compare import kind_of
from parity.harness.compare.causes import (
    arithmetic,
    layout,
    missing,
    models,
    randomness,
    svd,
    text,
    weights,
)
from parity.harness.compare.causes.case import Case, Declared, Match, Whole, filled
from parity.harness.compare.causes.past import Past
from parity.harness.compare.elements import Pair, conform
from parity.harness.compare.grid import Grid
from parity.harness.compare.outcome import Verdict
from parity.harness.compare.rules import Rule
from parity.harness.compare.walk import Place, walk
from parity.harness.result import STREAM, UNEXPLAINED, Cause, Check

__all__ = ["CAUSES", "Past", "explained", "find_causes"]

# In the order in which they are tried: structure first, then values, then models.
CAUSES: tuple[Declared, ...] = (
    *layout.BEFORE_TEXT,
    *missing.CAUSES,
    *text.CAUSES,
    *layout.AFTER_TEXT,
    *arithmetic.CAUSES,
    *svd.CAUSES,
    *weights.CAUSES,
    *randomness.CAUSES,
    *models.CAUSES,
)

_PARTS_EXPLAINED = 500
_BITS_FOR_PROOF = 24  # 8 distinct values, or 24 labels of two kinds: too much to agree by chance
_TREATMENT = ("$scheme_tf", "$scheme_df", "$concatenator")  # these only record other differences


def explained(
    check: Check,
    r: Any = None,
    python: Any = None,
    *,
    rule: Rule | None = None,
    positions: bool = False,
    past: Past | None = None,
) -> Check:
    """The check with its causes, if it differs. The other arguments are those of `compare`."""
    if check.verdict != Verdict.DIFFERENT:
        return check
    try:
        causes, remains = find_causes(r, python, rule=rule, positions=positions, past=past)
    except Exception as error:  # a fault in a detector must not cost the run its verdict
        traceback.print_tb(error.__traceback__)  # not its message, which may quote data
        causes, remains = [], True
    if any(finding.path == STREAM for finding in check.findings):
        causes = _merged([*causes, _cause(randomness.STREAM, randomness.OTHER_STATE, False)])
    ids = [cause.id for cause in causes] + [UNEXPLAINED] * (remains or not causes)
    return replace(check, causes=tuple(ids), explanations=tuple(causes))


def find_causes(
    r: Any,
    python: Any,
    *,
    rule: Rule | None = None,
    positions: bool = False,
    past: Past | None = None,
) -> tuple[list[Cause], bool]:
    """The causes in the order in which they were undone, and whether a difference remains."""
    past = past or Past()
    with np.errstate(all="ignore"):
        whole = Whole(kind_of(r), r, python, past)
        for declared in CAUSES:
            if declared.whole and (match := declared.whole(whole)):
                return [_cause(declared, match, match.proven)], False
        if whole.kind in ("tree", "svd"):  # they draw, but their splits and vectors owe it nothing
            past = replace(past, drew=False)
        cases = _cases(walk(r, python, Place(rule=rule, positions=positions)), past)
        peeled = [_peel(case) if case else ([], True) for case in islice(cases, _PARTS_EXPLAINED)]
        remains = any(left for _, left in peeled) or any(True for _ in cases)
    return _merged([cause for causes, _ in peeled for cause in causes]), remains


def _cases(parts: Iterator[Any], past: Past) -> Iterator[Case | None]:
    """Each part that differs; None for one that is not a pair of grids."""
    for part in parts:
        if not isinstance(part, Pair):
            if part.verdict == Verdict.DIFFERENT:
                yield None
        elif not part.path.endswith(_TREATMENT):
            case = Case(*conform(part.r, part.python), part.rule, past)
            if not case.agrees:
                yield case


def _peel(case: Case) -> tuple[list[Cause], bool]:
    """Undo one cause after another. They are proved only if the two agree in the end."""
    untried = [(declared, detector) for declared in CAUSES for detector in declared.detectors]
    steps: list[tuple[Declared, Match]] = []
    left: Case | None = case
    while left and not left.agrees:
        found = next(((entry, match) for entry in untried if (match := entry[1](left))), None)
        if found is None:
            break
        entry, match = found
        untried.remove(entry)
        steps.append((entry[0], match))
        left = match.undone
    proved = left is not None and left.agrees and _is_telling(left.r)
    causes = [_cause(declared, match, proved or match.proven) for declared, match in steps]
    return causes, left is not None and not left.agrees


def _is_telling(grid: Grid) -> bool:
    """Whether a value holds so much information that an agreement with it means something."""
    cells = filled(grid.values).ravel()
    if grid.kind == "documents":
        counts = Counter(islice(chain.from_iterable(cells), 10_000))
    else:
        counts = Counter(map(str, cells[:: len(cells) // 10_000 + 1]))
    if grid.is_sparse:
        counts["0.0"] += grid.shape[0] * grid.shape[1] - len(cells)
    sizes = np.array([size for size in counts.values() if size], float)
    return bool(sizes @ np.log2(sizes.sum() / sizes) >= _BITS_FOR_PROOF)


def _cause(declared: Declared, match: Match, proved: bool) -> Cause:
    is_proof = proved and declared.provable and not match.weak
    strength: Literal["proof", "hint"] = "proof" if is_proof else "hint"
    return Cause(declared.id, strength, match.evidence, declared.fix, match.detail)


def _merged(causes: list[Cause]) -> list[Cause]:
    """Each cause once, at its strongest."""
    kept: dict[str, Cause] = {}
    for cause in causes:
        if kept.setdefault(cause.id, cause).strength != cause.strength == "proof":
            kept[cause.id] = cause
    return list(kept.values())
