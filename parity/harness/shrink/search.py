"""Drop whatever a difference does not need: rows, then columns, then words, then characters."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from parity.harness.shrink.pieces import Keep, Piece

Pieces = dict[str, Piece]
Cut = tuple[int, Callable[[Keep], Pieces]]  # how many parts there are, and how to keep some

_SPLITS = (re.compile(r"\s*\S+|\s+"), re.compile(r".", re.DOTALL))


def minimise(count: int, holds: Callable[[Keep], bool]) -> list[int]:
    """Positions below `count`, at least one, for which `holds` and of which none can go alone."""
    keep = list(range(count))
    size = 1
    while size < count // 2:  # most faults show in the first few, and small calls are quick
        if holds(keep[:size]):
            keep = keep[:size]
            break
        size *= 4
    size = len(keep)
    while size > 1:
        size, start = (size + 1) // 2, 0
        while start < len(keep):
            rest = keep[:start] + keep[start + size :]
            if rest and holds(rest):
                keep = rest
            else:
                start += size
    return keep


def shrink(pieces: Pieces, differs: Callable[[Pieces], bool]) -> None:
    """Offer `differs` ever smaller arguments, going on from each that it accepts."""
    # A single value after the first argument is an option, and stays as the script gave it.
    data = [name for i, (name, p) in enumerate(pieces.items()) if i == 0 or p.rows > 1]
    by_rows = defaultdict(list)
    for name in data:
        by_rows[pieces[name].rows].append(name)
    groups = [by_rows[rows] for rows in sorted(by_rows, reverse=True)]

    def cuts() -> Iterator[Cut]:
        """Each is made of `pieces` as the one before left them."""
        for group in groups:
            yield pieces[group[0]].rows, partial(_with_rows, pieces, group)
        for name in data:
            yield pieces[name].columns, partial(_with_columns, pieces, name)
        for name in data:
            for position in range(len(pieces[name].texts)):
                for split in _SPLITS:
                    parts = split.findall(pieces[name].texts[position] or "")
                    yield len(parts), partial(_with_parts, pieces, name, position, parts)

    def apply(count: int, keeping: Callable[[Keep], Pieces]) -> Pieces:
        keep = minimise(count, lambda keep: differs(keeping(keep)))
        return keeping(keep) if len(keep) < count else pieces

    size = None
    while size != (size := _size(pieces)):
        for cut in cuts():
            pieces = apply(*cut)


def _size(pieces: Pieces) -> int:
    return sum(p.rows + p.columns + sum(len(t or "") for t in p.texts) for p in pieces.values())


def _with_rows(pieces: Pieces, group: list[str], keep: Keep) -> Pieces:
    count = pieces[group[0]].rows
    return {
        name: piece.take_rows(keep) if name in group else piece.follow_rows(count, keep)
        for name, piece in pieces.items()
    }


def _with_columns(pieces: Pieces, name: str, keep: Keep) -> Pieces:
    return pieces | {name: pieces[name].take_columns(keep)}


def _with_parts(
    pieces: Pieces, name: str, position: int, parts: Sequence[str], keep: Keep
) -> Pieces:
    return pieces | {name: pieces[name].with_text(position, "".join(parts[i] for i in keep))}
