"""A model that is ready to predict."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from importlib import metadata
from typing import Annotated, Any

import icu
import numpy as np
import pandas as pd
from pydantic import Field
from scipy import sparse

from parity.data.table import as_cell, some
from parity.errors import InputError
from parity.models.columns import Columns
from parity.models.forest import Forest
from parity.models.linear import Linear, NaiveBayes
from parity.models.parts import Matrix, Names, Outcome, Part, require, require_distinct
from parity.models.text import Text
from parity.models.tree import Tree
from parity.port.base.random import RandomState, RandomStream, get_stream

MOST_CLASSES = 10_000
WORDS_EXPLAINED = 5
_ROWS_AT_ONCE, _CELLS_AT_ONCE = 20_000, 2_000_000


def current_versions() -> dict[str, str]:
    return {
        "parity": metadata.version("rparity"),
        "ICU": icu.ICU_VERSION,
        "PyStemmer": metadata.version("PyStemmer"),
    }


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Model(Part):
    """The way from a text, or from a row of named columns, to a prediction.

    A regression has no `classes`. `origin` says what was fitted and to which rows, and `versions`
    with which libraries.
    """

    origin: str
    classes: Names
    text: Text | None = None
    columns: Columns | None = None
    predictor: Annotated[Forest | Tree | NaiveBayes | Linear, Field(discriminator="kind")]
    versions: dict[str, str] = field(default_factory=current_versions)

    def __post_init__(self) -> None:
        require(len(self.classes) != 1 and len(self.classes) <= MOST_CLASSES, "classes")
        require_distinct(self.classes, "classes")
        if self.columns and self.text:
            terms = self.columns.terms
            require(terms is not None and terms.max() < self.text.width, "terms")
        elif self.columns:
            require(self.columns.terms is None, "terms")
        if isinstance(self.predictor, NaiveBayes):
            require(self.text and not self.text.lsa and not self.columns, "terms")
        last = self.columns or self.text
        require(last, "columns")
        self.predictor.check(last.width if last else 0, len(self.classes))

    def predict(self, data: Any, *, random_state: RandomState = None) -> pd.DataFrame:
        """A row for each text: its `label`, and a probability ``p_<class>`` for each class.

        A model imported without text steps takes a DataFrame of its columns. A regression gives
        one `value`. A row with a missing number gets missing results, unless a tree can place it.
        A forest's tied votes go to the first class. Given `random_state`, they are drawn as by
        R's ``set.seed`` and one ``predict`` of all the rows.
        """
        ties = self.tie_breaker(random_state)
        if self.text:
            outcomes = [self.of_texts(texts, ties) for texts in self._batches(data)]
        else:
            values, size = self.values_of(data), self.rows_at_once
            outcomes = [
                self.of_values(values[i : i + size], ties) for i in range(0, len(values), size)
            ]
        choice, cells = map(np.concatenate, zip(self._unknown(0), *outcomes, strict=True))
        index = data.index if isinstance(data, pd.Series | pd.DataFrame) else None
        table = pd.DataFrame(cells, index, self.headings[bool(self.classes) :])
        if self.classes:
            table.insert(0, "label", pd.Categorical.from_codes(choice, self.classes))
        return table

    def explain(self, texts: Any) -> list[list[tuple[str, float]]]:
        """For naive Bayes, the five terms of each text that speak most for its label.

        Each comes with what it adds to the log odds against the second likeliest class.
        """
        self.require_explanations()
        return [words for batch in self._batches(texts) for words in self._explained(batch)]

    def require_explanations(self) -> None:
        if not isinstance(self.predictor, NaiveBayes):
            raise InputError("Only naive Bayes explains itself; train with --model nb.")

    @property
    def votes(self) -> bool:
        """Whether trees vote for classes, and so may tie."""
        return isinstance(self.predictor, Forest) and bool(self.classes)

    def tie_breaker(self, random_state: RandomState) -> RandomStream | None:
        if random_state is not None and not self.votes:
            raise InputError("Only a forest of classes draws as it predicts; leave out --seed.")
        return None if random_state is None else get_stream(random_state)

    @property
    def headings(self) -> list[str]:
        return ["label", *(f"p_{name}" for name in self.classes)] if self.classes else ["value"]

    @property
    def rows_at_once(self) -> int:
        """How many rows keep the dense tables of a batch small."""
        widths = [1, len(self.classes)]
        if self.text and self.text.lsa:
            widths.append(self.text.width)
        if self.columns and (not self.text or self.columns.is_scaled):
            widths += [self.columns.width, len(self.columns.names)]
        return max(1, min(_ROWS_AT_ONCE, _CELLS_AT_ONCE // max(widths)))

    def of_texts(self, texts: list[str], ties: RandomStream | None = None) -> Outcome:
        assert self.text
        with np.errstate(all="ignore"):
            return self.of_values(self.text.apply(texts), ties)

    def of_values(self, values: Matrix, ties: RandomStream | None = None) -> Outcome:
        """The outcome for what the text steps, or `Columns.parse`, gave."""
        predict = self.predictor.predict
        if isinstance(self.predictor, Forest):
            predict = partial(self.predictor.predict, stream=ties)
        with np.errstate(all="ignore"):
            x = self.columns.apply(values) if self.columns else values
            usable = np.isfinite(x.sum(axis=1) if sparse.issparse(x) else x).reshape(x.shape[0], -1)
            if usable.all() or isinstance(self.predictor, Tree):
                return predict(x)
            outcome, rows = self._unknown(x.shape[0]), np.flatnonzero(usable.all(axis=1))
            if len(rows):
                outcome.choice[rows], outcome.cells[rows] = predict(x[rows])
            return outcome

    def _unknown(self, rows: int) -> Outcome:
        return Outcome(np.full(rows, -1), np.full((rows, max(1, len(self.classes))), np.nan))

    def _batches(self, data: Any) -> Iterator[list[str]]:
        texts = iter(as_texts(data))
        while batch := some(texts, self.rows_at_once, len):
            yield batch

    def values_of(self, data: Any) -> np.ndarray:
        """A DataFrame as `Columns.parse` would give it."""
        assert self.columns
        if not isinstance(data, pd.DataFrame):
            raise InputError("This model knows columns, not texts; pass a DataFrame.")
        table = data.iloc[:, self.columns.find(list(map(str, data.columns)))]
        if not self.columns.factors and all(map(pd.api.types.is_numeric_dtype, table.dtypes)):
            return table.to_numpy(np.float64, na_value=np.nan)
        cells = np.frompyfunc(as_cell, 1, 1)(table.to_numpy(object, na_value=None))
        return self.columns.parse(cells, lambda row: f"row {data.index[row]}", as_r=False)

    def _explained(self, texts: list[str]) -> Iterator[list[tuple[str, float]]]:
        assert self.text
        assert isinstance(self.predictor, NaiveBayes)
        counts = sparse.csr_array(self.text.apply(texts))
        evidence, sizes = self.predictor.evidence(counts), np.diff(counts.indptr)
        order = np.lexsort((-evidence, np.arange(len(texts)).repeat(sizes)))
        terms = [self.text.terms[term] for term in counts.indices[order].tolist()]
        pairs = list(zip(terms, evidence[order].tolist(), strict=True))
        for start, size in zip(counts.indptr.tolist(), sizes.tolist(), strict=False):
            yield [
                pair for pair in pairs[start : start + min(size, WORDS_EXPLAINED)] if pair[1] > 0
            ]

    def __repr__(self) -> str:
        return f"<Model: {self.origin}>"


def as_texts(data: Any) -> Sequence[str]:
    """One text or several. A missing one is empty."""
    if isinstance(data, str):
        return [data]
    if not isinstance(data, Iterable) or isinstance(data, pd.DataFrame | dict | set | bytes):
        raise InputError("This model takes texts: a string, or a list or a column of them.")
    texts = [text if isinstance(text, str) else "" if pd.isna(text) is True else 0 for text in data]
    if 0 in texts:
        raise InputError(f"Text {texts.index(0)}, counted from 0, is not a string.")
    return texts  # type: ignore[return-value]
