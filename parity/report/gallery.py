"""Which pictures the page shows at once, which it folds away, and which it leaves out."""

from dataclasses import dataclass
from itertools import groupby

from parity.harness.compare.outcome import Verdict
from parity.harness.pictures.model import Picture
from parity.harness.result import Check, Result

TITLES = {
    "classes": "Class counts",
    "histogram": "Histogram",
    "words": "Commonest words",
    "word_counts": "Commonest words",
    "tuning": "Tuning curve",
    "tree": "Tree",
    "singular_values": "Singular values",
    "importance": "Variable importance",
    "confusion": "Confusion matrix",
    "confusions": "Confusion matrices",
    "scores": "Named values",
    "rows": "First rows",
    "differences": "Where the cells differ",
}
# A script starts with its data and ends with its results: these kinds are best shown by their
# first picture, and the others by their last.
_OF_DATA = ("classes", "histogram", "words", "tree")
_MOST_PANELS = 80
_MOST_PLOTTED = 30  # pictures that take a library, and so a tenth of a second each
_PLOTTED = ("histogram", "words", "word_counts", "tuning", "singular_values")


@dataclass(frozen=True, eq=False)
class Panel:
    """A variable's pictures of one kind."""

    name: str
    check: Check | None  # None where no parity is claimed
    kind: str
    pictures: tuple[Picture, ...]

    @property
    def title(self) -> str:
        return TITLES[self.kind]

    @property
    def failing(self) -> bool:
        return self.check is not None and self.check.verdict == Verdict.DIFFERENT


@dataclass(frozen=True)
class Gallery:
    failing: list[Panel]  # shown with their checks
    shown: list[Panel]
    folded: list[Panel]
    left_out: int

    def of(self, check: Check) -> list[Panel]:
        return [panel for panel in self.failing if panel.check is check]


def gallery_of(result: Result) -> Gallery:
    owners = [
        *((check.name, check, check.pictures) for check in result.checks),
        *((item.name, None, item.pictures) for item in result.information),
    ]
    panels = [
        Panel(name, check, kind, tuple(group))
        for name, check, pictures in owners
        for kind, group in groupby(pictures, lambda picture: picture.kind)
    ]
    others = [panel for panel in panels if not panel.failing]
    shown = [panel for kind in TITLES for panel in _leading(others, kind)]
    failing = [panel for panel in panels if panel.failing]
    kept = _affordable(list(dict.fromkeys([*failing[:10], *shown, *failing, *others])))
    return Gallery(
        [panel for panel in failing if panel in kept],
        [panel for panel in shown if panel in kept],
        [panel for panel in others if panel in kept and panel not in shown],
        len(panels) - len(kept),
    )


def _leading(panels: list[Panel], kind: str) -> list[Panel]:
    """One of the kind among the checks, and one among the results that claim no parity."""
    groups = (
        [panel for panel in panels if panel.kind == kind and (panel.check is None) == unlike]
        for unlike in (False, True)
    )
    if kind == "word_counts":  # a script makes these only to be looked at
        return [panel for group in groups for panel in group[:2]]
    return [group[0 if kind in _OF_DATA else -1] for group in groups if group]


def _affordable(panels: list[Panel]) -> set[Panel]:
    kept, left = set(), _MOST_PLOTTED
    for panel in panels[:_MOST_PANELS]:
        cost = len(panel.pictures) * (panel.kind in _PLOTTED)
        if cost <= left:
            kept.add(panel)
            left -= cost
    return kept
