"""Printouts laid out as R's are."""

import math
from collections.abc import Iterable, Iterator, Sequence

import icu
import numpy as np
from scipy import sparse

_LINE_WIDTH = 80
_DIGITS = 7
_SHOWN_DOCUMENTS, _SHOWN_TOKENS, _SHOWN_FEATURES = 6, 12, 10
_ESCAPES = {"\a": r"\a", "\b": r"\b", "\t": r"\t", "\n": r"\n", "\v": r"\v", "\f": r"\f"}
_ESCAPES |= {"\r": r"\r", "\\": r"\\"}


def format_tokens(names: Sequence[str], documents: Iterable[list[str]]) -> str:
    lines = [f"Tokens consisting of {_counted(len(names), 'document')}."]
    for name, tokens in zip(names[:_SHOWN_DOCUMENTS], documents, strict=False):
        lines += [f"{name} :", *_vector_lines(tokens[:_SHOWN_TOKENS])]
        if len(tokens) > _SHOWN_TOKENS:
            lines.append(f"[ ... and {len(tokens) - _SHOWN_TOKENS:,} more ]")
        lines.append("")
    return "\n".join(lines + _left_out(len(names), 0))


def format_dfm(matrix: sparse.csc_array, documents: Sequence[str], features: Sequence[str]) -> str:
    cells = len(documents) * len(features)
    size = f"{_counted(len(documents), 'document')}, {_counted(len(features), 'feature')}"
    sparsity = _percent(1 - matrix.nnz / cells if cells else 0)
    lines = [f"Document-feature matrix of: {size} ({sparsity} sparse) and 0 docvars."]
    if cells:
        corner = matrix[:, :_SHOWN_FEATURES][:_SHOWN_DOCUMENTS].toarray()
        lines += _table_lines(corner, documents[:_SHOWN_DOCUMENTS], features[:_SHOWN_FEATURES])
    return "\n".join(lines + _left_out(len(documents), len(features)))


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
    width = max(map(_width, quoted))
    label_width = len(f"[{len(quoted)}]")
    per_line = max(1, (_LINE_WIDTH - label_width) // (width + 1))
    for start in range(0, len(quoted), per_line):
        cells = (cell + _gap(cell, width) for cell in quoted[start : start + per_line])
        yield " ".join([f"[{start + 1}]".rjust(label_width), *cells])


def _table_lines(values: np.ndarray, rows: Sequence[str], columns: Sequence[str]) -> Iterator[str]:
    labels = ["docs", *("  " + _escaped(row) for row in rows)]
    label_width = max(map(_width, labels))
    blocks: list[list[list[str]]] = []
    used = _LINE_WIDTH
    for name, column in zip(columns, values.T.tolist(), strict=True):
        cells = [_escaped(name), *_numbers(column)]
        width = max(map(_width, cells))
        if used + width + 1 > _LINE_WIDTH:
            blocks.append([[label + _gap(label, label_width) for label in labels]])
            used = label_width
        blocks[-1].append([_gap(cell, width) + cell for cell in cells])
        used += width + 1
    for block in blocks:
        yield " " * label_width + "features"
        yield from map(" ".join, zip(*block, strict=True))


def _numbers(column: list[float]) -> list[str]:
    """The fewest decimals that show every value to seven digits. A zero stays a bare 0."""
    decimals = 0
    for value in filter(math.isfinite, column):
        digits, exponent = f"{value:.{_DIGITS - 1}e}".split("e")
        decimals = max(decimals, len(digits.partition(".")[2].rstrip("0")) - int(exponent))
    zero = "0" + " " * (decimals + (decimals > 0))
    cells = (f"{value:.{decimals}f}" if value else zero for value in column)
    return [cell.replace("nan", "NaN").replace("inf", "Inf") for cell in cells]


def _escaped(string: str) -> str:
    return "".join(
        _ESCAPES.get(char) or (f"\\{ord(char):03o}" if char < " " else char) for char in string
    )


def _width(string: str) -> int:
    return sum(map(_char_width, string))


def _char_width(char: str) -> int:
    category = icu.UCharCategory
    if icu.Char.charType(char) in (
        category.NON_SPACING_MARK,
        category.ENCLOSING_MARK,
        category.FORMAT_CHAR,
    ):
        return 0
    full_width, wide = 3, 5  # values of ICU's UEastAsianWidth
    width = icu.Char.getIntPropertyValue(char, icu.UProperty.EAST_ASIAN_WIDTH)
    return 2 if width in (full_width, wide) else 1


def _gap(string: str, width: int) -> str:
    return " " * (width - _width(string))
