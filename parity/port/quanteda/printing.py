"""Printouts laid out as R's are."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from parity.port.base.formatting import LINE_WIDTH, format_numbers, pad, table_lines, text_width
from parity.port.quanteda.unicode import char_class

_SHOWN_DOCUMENTS, _SHOWN_TOKENS, _SHOWN_FEATURES, _SHOWN_CHARACTERS = 6, 12, 10, 60
_ESCAPES = {"\a": r"\a", "\b": r"\b", "\t": r"\t", "\n": r"\n", "\v": r"\v", "\f": r"\f"}
_ESCAPES |= {"\r": r"\r", "\\": r"\\"}


def format_corpus(names: Sequence[str], texts: Sequence[str], docvars: pd.DataFrame | None) -> str:
    lines = [_heading("Corpus", names, docvars)]
    for name, text in zip(names[:_SHOWN_DOCUMENTS], texts, strict=False):
        line = re.sub(char_class(r"[\p{C}]") + "+", " ", text)
        more = "..." * (len(line) > _SHOWN_CHARACTERS)
        lines += [f"{name} :", f'"{line[:_SHOWN_CHARACTERS]}{more}"', ""]
    return "\n".join(lines + _left_out(len(names), 0))


def format_tokens(
    names: Sequence[str], documents: Iterable[list[str]], docvars: pd.DataFrame | None
) -> str:
    lines = [_heading("Tokens", names, docvars)]
    for name, tokens in zip(names[:_SHOWN_DOCUMENTS], documents, strict=False):
        lines += [f"{name} :", *_vector_lines(tokens[:_SHOWN_TOKENS])]
        if len(tokens) > _SHOWN_TOKENS:
            lines.append(f"[ ... and {len(tokens) - _SHOWN_TOKENS:,} more ]")
        lines.append("")
    return "\n".join(lines + _left_out(len(names), 0))


def format_dfm(
    matrix: sparse.csc_array,
    documents: Sequence[str],
    features: Sequence[str],
    docvars: pd.DataFrame | None,
) -> str:
    cells = len(documents) * len(features)
    size = f"{_counted(len(documents), 'document')}, {_counted(len(features), 'feature')}"
    sparsity = _percent(1 - matrix.nnz / cells if cells else 0)
    lines = [f"Document-feature matrix of: {size} ({sparsity} sparse) and {_variables(docvars)}."]
    if cells:
        corner = matrix[:, :_SHOWN_FEATURES][:_SHOWN_DOCUMENTS].toarray()
        lines += _corner_lines(corner, documents[:_SHOWN_DOCUMENTS], features[:_SHOWN_FEATURES])
    return "\n".join(lines + _left_out(len(documents), len(features)))


def _heading(kind: str, names: Sequence[str], docvars: pd.DataFrame | None) -> str:
    variables = "" if docvars is None else f" and {_variables(docvars)}"
    return f"{kind} consisting of {_counted(len(names), 'document')}{variables}."


def _variables(docvars: pd.DataFrame | None) -> str:
    return _counted(0 if docvars is None else docvars.shape[1], "docvar")


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _percent(share: float) -> str:
    if 0.9999 < share < 1:
        return ">99.99%"
    return "<0.01%" if 0 < share < 0.0001 else f"{100 * share:.2f}%"


def _left_out(documents: int, features: int) -> list[str]:
    limits = (
        ("max_ndoc", documents - _SHOWN_DOCUMENTS, "more document"),
        ("max_nfeat", features - _SHOWN_FEATURES, "more feature"),
    )
    notes = [
        f"reached {name} ... {_counted(more, noun)}" for name, more, noun in limits if more > 0
    ]
    return [f"[ {', '.join(notes)} ]"] if notes else []


def _vector_lines(strings: list[str]) -> Iterator[str]:
    if not strings:
        yield "character(0)"
        return
    quoted = ['"' + _escaped(string).replace('"', r"\"") + '"' for string in strings]
    width = max(map(text_width, quoted))
    label_width = len(f"[{len(quoted)}]")
    per_line = max(1, (LINE_WIDTH - label_width) // (width + 1))
    for start in range(0, len(quoted), per_line):
        cells = (pad(cell, width) for cell in quoted[start : start + per_line])
        yield " ".join([f"[{start + 1}]".rjust(label_width), *cells])


def _corner_lines(values: np.ndarray, rows: Sequence[str], columns: Sequence[str]) -> Iterator[str]:
    stub = ["docs", *("  " + _escaped(row) for row in rows)]
    cells = [[_escaped(name), *_numbers(v)] for name, v in zip(columns, values.T, strict=True)]
    for position, line in enumerate(table_lines(stub, cells)):
        if position % len(stub) == 0:
            yield pad("", max(map(text_width, stub))) + "features"
        yield line


def _numbers(column: np.ndarray) -> list[str]:
    """A zero is a bare 0, in the place of the units."""
    cells = format_numbers(column)
    return [
        cell if value else "0".ljust(len(cell)) for cell, value in zip(cells, column, strict=True)
    ]


def _escaped(string: str) -> str:
    return "".join(
        _ESCAPES.get(char) or (f"\\{ord(char):03o}" if char < " " else char) for char in string
    )
