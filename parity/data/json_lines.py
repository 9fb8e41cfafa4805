"""Read JSON Lines: one object a line."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, TextIO

from parity.data.decoding import lines_of
from parity.data.table import MOST_COLUMNS, Row, Table, as_cell, folded, shown, some, too_wide
from parity.port.errors import InputError

SAMPLE_RECORDS = 1000
DEEPEST_RECORD = 100

Record = dict[str, Any]


class _Keys:
    """The columns. A key in another case stands for one that its object lacks."""

    def __init__(self) -> None:
        self.nested: dict[str, bool] = {}
        self._spellings: dict[str, str] = {}

    def respelt(self, record: Record) -> Record:
        if record.keys() <= self.nested.keys():
            return record
        result = {}
        for key, value in record.items():
            usual = key if key in self.nested else self._spellings.get(folded(key), key)
            result[key if usual in record or usual in result else usual] = value
        return result

    def learn(self, record: Record) -> None:
        for key, value in self.respelt(record).items():
            if key not in self.nested:
                self._spellings.setdefault(folded(key), key)
            self.nested[key] = self.nested.get(key) or isinstance(value, dict | list)


def read_json_lines(file: TextIO, encoding: str) -> Table:
    """The first objects' keys are the columns; those that hold objects or arrays come last."""
    records = _json_records(lines_of(file))
    sample = some(records, SAMPLE_RECORDS, lambda record: record[2])
    keys = _Keys()
    for _, record, _ in sample:
        keys.learn(record)
    names = tuple(sorted(keys.nested, key=keys.nested.__getitem__))
    flat = tuple(name for name in names if not keys.nested[name])
    if names and not flat:
        raise InputError(
            "The file holds whole columns, not an object for each row; with pandas, save it by "
            'to_json(orient="records", lines=True).'
        )
    if len(names) > MOST_COLUMNS:
        raise too_wide(f"by line {sample[-1][0]}")
    blanks = ("",) * (len(names) - len(flat))

    def rows() -> Iterator[Row]:
        for number, record, _ in chain(sample, records):
            yield number, _cells(number, keys.respelt(record), flat) + blanks

    nested = frozenset(range(len(flat), len(names)))
    return Table(rows(), f"{encoding}, JSON Lines", unit="line", names=names, nested=nested)


def _cells(number: int, record: Record, names: tuple[str, ...]) -> tuple[str, ...]:
    if record and record.keys().isdisjoint(names):
        raise InputError(f"Line {number} has none of the keys that hold the first lines' values.")
    cells = []
    for name in names:
        value = record.get(name)
        if isinstance(value, dict | list):
            raise InputError(
                f"In line {number}, {shown(name)} is an object or an array; give one value."
            )
        cells.append(as_cell(value))
    return tuple(cells)


def _json_records(lines: Iterable[str]) -> Iterator[tuple[int, Record, int]]:
    """Each object, between the number and the length of its line."""
    decoder = json.JSONDecoder(parse_int=str, parse_float=str)
    for number, line in enumerate(lines, 1):
        if not line or line.isspace():
            continue
        try:
            record = decoder.decode(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict) and line.lstrip().startswith("["):
            raise InputError(
                f"Line {number} starts an array; write one object a line, as pandas does with "
                'to_json(orient="records", lines=True).'
            )
        may_be_deep = line.count("[") + line.count("{") > DEEPEST_RECORD
        if not isinstance(record, dict) or (may_be_deep and _is_too_deep(record)):
            depth = f" of at most {DEEPEST_RECORD} levels" * may_be_deep
            raise InputError(
                f"Line {number} is not a JSON object{depth}; "
                'write one a line, such as {"label": "spam", "text": "Win now"}.'
            )
        yield number, record, len(line)


def _is_too_deep(record: Record) -> bool:
    level: list[Any] = [record]
    for _ in range(DEEPEST_RECORD):
        inside = (one.values() if isinstance(one, dict) else one for one in level)
        level = [item for item in chain.from_iterable(inside) if isinstance(item, dict | list)]
    return bool(level)
