"""A file of rows in, a file of predictions out, in constant memory."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import BinaryIO

import numpy as np

from parity.data.messages import column_of
from parity.data.source import Source
from parity.data.stream import Stream, open_stream
from parity.data.table import Row, cell, counted, folded
from parity.errors import InputError
from parity.models.model import Model
from parity.models.output import lines, number_cells, text_cell
from parity.models.parts import Outcome
from parity.port.base.random import RandomState, RandomStream


@dataclass
class Tally:
    """How many rows were read, and what became of them."""

    rows: int = 0
    unpredicted: int = 0
    empty_texts: int = 0
    empty_rows: int = 0
    agreeing: int | None = None

    def __str__(self) -> str:
        facts = [counted(self.rows, "row")]
        if self.empty_texts:
            facts.append(counted(self.empty_texts, "empty text"))
        if self.unpredicted:
            facts.append(f"{self.unpredicted:,} left blank for a missing or infinite value")
        if self.agreeing is not None:
            facts.append(f"{self.agreeing:,} predicted as labelled")
        if self.empty_rows:
            facts.append(counted(self.empty_rows, "empty row") + " skipped")
        return ", ".join(facts)


def predict_file(
    model: Model,
    source: Source,
    out: BinaryIO,
    *,
    text: str | None = None,
    label: str | None = None,
    keep: Sequence[str] = (),
    explain: bool = False,
    encoding: str | None = None,
    format: str | None = None,
    separator: str = ",",
    random_state: RandomState = None,
    say: Callable[[str], None] = lambda _: None,
    show: Callable[[str], None] = lambda _: None,
) -> Tally:
    """Write a header, and then a row of `Model.predict` for each row of `source`, as UTF-8.

    The arguments are the options of ``parity predict``. `say` is told how the file is read, and
    `show` how far it has come.
    """
    _require_options(model, text, label, explain)
    ties = model.tie_breaker(random_state)
    with open_stream(
        source,
        names=None if model.text or not model.columns else model.columns.names,
        classes=model.classes,
        chosen=[choice for choice in (text, label, *keep) if choice is not None],
        encoding=encoding,
        format=format,
    ) as stream:
        job = _Job(model, stream, text, label, keep)
        say(stream.description)
        headings = [*job.kept_names(), *model.headings, *["words"] * explain]
        out.write(lines([[text_cell(heading)] for heading in headings], separator))
        for rows in stream.batches(model.rows_at_once):
            out.write(lines(job.cells(rows, separator, explain, ties), separator))
            out.flush()
            show(counted(job.tally.rows, "row"))
        job.tally.empty_rows = stream.empty_rows
        return job.tally


def _require_options(model: Model, text: str | None, label: str | None, explain: bool) -> None:
    if explain:
        model.require_explanations()
    if text is not None and not model.text:
        raise InputError(
            "This model knows columns, not texts; leave out --text, "
            "or import the fit with --steps and --dfm."
        )
    if label is not None and not model.classes:
        raise InputError("A regression has no labels; use --keep to copy a column.")


class _Job:
    """A model and the columns of a stream that it reads."""

    def __init__(
        self, model: Model, stream: Stream, text: str | None, label: str | None, keep: Sequence[str]
    ) -> None:
        self._model, self._stream = model, stream
        self.tally = Tally(agreeing=None if label is None else 0)
        self._classes = np.array([*map(text_cell, model.classes), ""], object)
        self._inputs: list[int] = []
        self._kept: list[int] = []
        if stream.is_blank and not stream.names:
            return
        self._labels = None if label is None else stream.choose_labels(label)
        self._kept = [stream.columns.given(choice, "--keep") for choice in keep]
        if model.columns and not model.text:
            self._inputs = model.columns.find(stream.names)
            stream.require(self._inputs)
        elif not stream.is_blank:
            self._inputs = [stream.choose_texts(text)]

    def kept_names(self) -> list[str]:
        names = (cell(self._stream.names, j).strip() or f"column_{j + 1}" for j in self._kept)
        taken = {*self._model.headings, "words"}
        return [f"input_{name}" if name in taken else name for name in names]

    def cells(
        self, rows: list[Row], separator: str, explain: bool, ties: RandomStream | None
    ) -> list[Sequence[str]]:
        """The columns of the output for these rows."""
        model = self._model
        texts = column_of(rows, self._inputs[0]) if model.text else []
        outcome = (
            model.of_texts(texts, ties) if model.text else model.of_values(self._values(rows), ties)
        )
        self._count(rows, outcome)
        self.tally.empty_texts += texts.count("")
        columns: list[Sequence[str]] = [[*map(text_cell, column_of(rows, j))] for j in self._kept]
        if model.classes:
            columns.append(self._classes[outcome.choice].tolist())
        columns.append(number_cells(outcome.cells, separator))
        if explain:
            columns.append([_explanation(words) for words in model.explain(texts)])
        return columns

    def _values(self, rows: list[Row]) -> np.ndarray:
        assert self._model.columns
        table, pick, last = self._stream.table, itemgetter(*self._inputs), max(self._inputs)
        cells = np.array([pick(row + ("",) * (last + 1 - len(row))) for _, row in rows], object)
        return self._model.columns.parse(
            cells.reshape(len(rows), -1),
            lambda position: f"{table.unit} {rows[position][0]}",
            as_r=table.separator is not None,
        )

    def _count(self, rows: list[Row], outcome: Outcome) -> None:
        self.tally.rows += len(rows)
        self.tally.unpredicted += int(np.count_nonzero(outcome.choice < 0))
        if self._labels is not None and self.tally.agreeing is not None:
            names = np.array([*map(folded, self._model.classes), None])[outcome.choice]
            given = np.array([*map(folded, column_of(rows, self._labels))], object)
            self.tally.agreeing += int(np.count_nonzero(names == given))


def _explanation(words: list[tuple[str, float]]) -> str:
    return text_cell("; ".join(f"{word} {weight:+.2f}" for word, weight in words))
