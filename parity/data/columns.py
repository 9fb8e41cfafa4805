"""Find the column of texts and the column of labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from parity.data.header import LABEL_NAMES, TEXT_NAMES
from parity.data.table import Cells, Row, cell, folded, listed, shown
from parity.port.errors import InputError

MOST_COLUMNS_LISTED = 20


def is_number(choice: str) -> bool:
    """Whether `--label` or `--text` gives a position rather than a name."""
    return choice.strip().isdecimal()


@dataclass(frozen=True)
class Columns:
    """The columns of a table, judged by their names and by the rows given, all or a sample."""

    names: Cells
    rows: Sequence[Row]
    nested: frozenset[int]

    def choose(self, label: str | None, text: str | None) -> tuple[int, int]:
        """The positions of the labels and of the texts."""
        labels = None if label is None else self.given(label, "--label")
        texts = None if text is None else self.given(text, "--text")
        if labels is None:
            labels = self._named(LABEL_NAMES, "--label", taken=texts)
        if texts is None:
            texts = self.find_texts(taken=labels)
        if labels is None:
            labels = self._find_labels(taken=texts)
        if labels == texts:
            raise InputError(f"--label and --text are both {self.title(labels)}; change one.")
        return labels, texts

    def find_texts(self, taken: int | None = None) -> int:
        """The column named as texts are, or else the only one that holds varied words."""
        named = self._named(TEXT_NAMES, "--text", taken)
        if named is not None:
            return named
        values = self._values
        found = [column for column in values if column != taken and _has_letters(values[column])]
        most = max((len(values[column]) for column in found), default=0)
        found = [column for column in found if 2 * len(values[column]) > most]
        return self._only(_prefer(found, lambda column: _is_prose(values[column])), "--text")

    def title(self, column: int) -> str:
        """Such as "column 2 'text'"."""
        name = cell(self.names, column).strip()
        return f"column {column + 1} {shown(name)}" if name else f"column {column + 1}"

    def _find_labels(self, taken: int) -> int:
        values = self._values
        found = [column for column in values if column != taken]
        found = _prefer(found, lambda column: 2 * len(values[column]) <= len(self.rows))
        return self._only(_prefer(found, lambda column: len(values[column]) > 1), "--label")

    def given(self, choice: str, option: str) -> int:
        """The column that the value of an option names or numbers."""
        if is_number(choice):
            found = [column for column in range(self._width) if column + 1 == int(choice)]
        else:
            exact = [column for column, name in enumerate(self.names) if name == choice]
            found = exact or self._called(folded(choice))
        if not found:
            raise InputError(
                f"{option} {shown(choice)} is not a column; give a name or a number from: "
                f"{self._titles(range(self._width))}."
            )
        return self._only(found, option)

    def flat(self, column: int, option: str) -> int:
        """The column, if each of its cells is one value."""
        if column in self.nested:
            raise InputError(
                f"There are lists or records in {self.title(column)}; "
                f"give {option} another column, or save one value in each."
            )
        return column

    def _named(self, usual: Sequence[str], option: str, taken: int | None) -> int | None:
        """The column with one of the usual names. The first of them outranks the others."""
        for names in (usual[:1], usual[1:]):
            if found := [column for column in self._called(*names) if column != taken]:
                return self._only(found, option)
        return None

    def _called(self, *names: str) -> list[int]:
        return [column for column, name in enumerate(self.names) if folded(name) in names]

    def _only(self, found: list[int], option: str) -> int:
        if len(found) == 1:
            return self.flat(found[0], option)
        if not found and len(self._values) < 2:
            raise InputError(
                "Fewer than two columns are filled in most rows; give each row a label and a text "
                "(in a text file, with a comma, a semicolon or a tab between them)."
            )
        held = f"the {option.removeprefix('--')}s"
        problem = "Several columns could hold" if found else "No column seems to hold"
        raise InputError(
            f"{problem} {held}; give {option} a name or a number from: "
            f"{self._titles(found or range(self._width))}."
        )

    def _titles(self, columns: Sequence[int]) -> str:
        return listed([self.title(column) for column in columns], MOST_COLUMNS_LISTED)

    @cached_property
    def _width(self) -> int:
        return max(len(self.names), max((len(cells) for _, cells in self.rows), default=0))

    @cached_property
    def _values(self) -> dict[int, set[str]]:
        """The distinct values of each column that is filled in at least half of the rows."""
        columns: list[list[str]] = [[] for _ in range(self._width)]
        for _, cells in self.rows:
            for column, value in enumerate(cells):
                if value and not value.isspace():
                    columns[column].append(value)
        return {
            column: set(values)
            for column, values in enumerate(columns)
            if 2 * len(values) >= len(self.rows)
        }


def _prefer(columns: list[int], test: Callable[[int], bool]) -> list[int]:
    """Narrow several columns to those that pass, if any does."""
    return (len(columns) > 1 and list(filter(test, columns))) or columns


def _has_letters(values: set[str]) -> bool:
    return any(any(map(str.isalpha, value)) for value in values)


def _is_prose(values: set[str]) -> bool:
    """Unlike identifiers, most texts have spaces or are in a script that needs none."""
    return 2 * sum(" " in value.strip() or not value.isascii() for value in values) > len(values)
