"""What pictures hold. Each is small, however large its value, and all of it may quote data."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Series:
    name: str
    values: tuple[float, ...]


@dataclass(frozen=True)
class Bars:
    """Each series has a value for each label."""

    labels: tuple[str, ...]
    series: tuple[Series, ...]
    left_out: int = 0
    shape: Literal["bars"] = "bars"


@dataclass(frozen=True)
class Histogram:
    edges: tuple[float, ...]
    counts: tuple[int, ...]
    left_out: int = 0  # missing or infinite
    shape: Literal["histogram"] = "histogram"


@dataclass(frozen=True)
class Cloud:
    """The commonest words, in falling order."""

    words: tuple[str, ...]
    weights: tuple[float, ...]
    shape: Literal["cloud"] = "cloud"


@dataclass(frozen=True)
class Line:
    name: str
    x: tuple[float, ...]
    y: tuple[float, ...]


@dataclass(frozen=True)
class Curve:
    x_label: str
    y_label: str
    lines: tuple[Line, ...]
    chosen: float | None = None  # the x that tuning chose
    shape: Literal["curve"] = "curve"


@dataclass(frozen=True)
class Branch:
    """A node, and the condition that leads to it from its parent."""

    depth: int
    condition: str
    size: int
    label: str | None = None  # of a leaf
    hidden: int = 0  # how many nodes below it are left out


@dataclass(frozen=True)
class Tree:
    """Each node comes before those below it."""

    nodes: tuple[Branch, ...]
    shape: Literal["tree"] = "tree"


@dataclass(frozen=True)
class Counts:
    """A square table, such as a confusion matrix."""

    rows: tuple[str, ...]
    columns: tuple[str, ...]
    cells: tuple[tuple[float, ...], ...]
    row_title: str = ""
    column_title: str = ""
    shape: Literal["counts"] = "counts"


@dataclass(frozen=True)
class Rows:
    """The first rows of a table."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    total: int
    shape: Literal["rows"] = "rows"


@dataclass(frozen=True)
class Map:
    """A matrix cut into blocks, with the number of cells that differ in each."""

    rows: int
    columns: int
    blocks: tuple[tuple[int, ...], ...]
    shape: Literal["map"] = "map"


Figure = Bars | Histogram | Cloud | Curve | Tree | Counts | Rows | Map


@dataclass(frozen=True)
class Picture:
    """R's figure and Python's, which is null if its form cannot be drawn; or one of `both`."""

    kind: str
    r: Figure | None = None
    python: Figure | None = None
    both: Figure | None = None
    part: str = ""  # the name of a list's element
