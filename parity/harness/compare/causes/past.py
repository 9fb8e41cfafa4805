"""What the recording tells of how R came by a value."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from parity.harness.bridge import from_r
from parity.harness.bridge.robject import NULL, RObject
from parity.harness.compare import kind_of
from parity.harness.recording.model import Recording

_NEAREST = 20


@dataclass(frozen=True)
class Past:
    sources: tuple[RObject, ...] = ()  # what it was computed from, the latest first
    drew: bool = False  # whether its statement moved the random stream
    seed: RObject = NULL  # `.Random.seed` before a statement that drew
    code: str = ""  # of the statements that computed it and its sources

    @classmethod
    def of(cls, recording: Recording, position: int) -> "Past":
        nearest = sorted(recording.upstream([position]), reverse=True)[:_NEAREST]
        step = recording.steps[recording.assignments[position].step]
        code = "\n".join(recording.code_of(recording.assignments[i]) for i in (position, *nearest))
        sources = tuple(recording.assignments[i].value for i in nearest)
        return cls(sources, step.drew, step.seed, code)

    def having_kind(self, kind: str) -> Iterator[RObject]:
        """The sources of a kind, among them the final models of caret's fits."""
        for source in self.sources:
            for value in (source, source["finalModel"] if "train" in source.classes else NULL):
                if kind_of(value) == kind:
                    yield value

    @cached_property
    def vectors(self) -> list[RObject]:
        """The sources that are vectors, and the first columns of those that are tables."""
        columns = (s.data[:_NEAREST] if "data.frame" in s.classes else [s] for s in self.sources)
        types = ("character", "double", "integer", "logical")
        return [vector for group in columns for vector in group if vector.type in types]

    @cached_property
    def sizes(self) -> set[int]:
        """The numbers of rows, columns or elements of the sources."""
        return {size for value in (*self.sources, *self.vectors) for size in from_r.shape(value)}
