"""The tokenizers that `what` chooses between, before anything is removed."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain

import numpy as np

from parity.port.quanteda.breaks import character_segmenter, word3_segmenter, word4_segmenter
from parity.port.quanteda.chunks import numbered_segments
from parity.port.quanteda.coded import PAD, Coded, batches, lengths_of, numbered
from parity.port.quanteda.spans import OPEN, fuse_spans, mark_spans
from parity.port.quanteda.stand_ins import StandIns
from parity.port.quanteda.unicode import char_class

_END = "\r\n"  # always a segment of its own, and never in a cleaned text


def split_word4(
    split_hyphens: bool,
    split_tags: bool,
    split_elisions: bool,
    texts: Sequence[str],
    compiled: bool,
) -> Coded:
    segment = word4_segmenter(split_hyphens, split_tags, split_elisions)
    if split_tags:
        return _split(texts, compiled, segment)
    fused = 0

    def segment_around_spans(text: str) -> str:
        nonlocal fused
        segments, count = fuse_spans(segment(mark_spans(text)))
        fused += count
        return segments

    coded = _split(texts, compiled, segment_around_spans)
    # R clears away the opening markers of spans left in pieces only if it joined some other span.
    if fused and OPEN in coded.strings:
        return coded.without(coded.codes == coded.strings.index(OPEN))
    return coded


def split_word3(stand_ins: StandIns, texts: Sequence[str], compiled: bool) -> Coded:
    segment = word3_segmenter()
    coded = _split(texts, compiled, lambda text: segment(stand_ins.hide_hyphens(text)))
    return coded.renamed(stand_ins.restore(coded.strings))


def split_characters(texts: Sequence[str], compiled: bool) -> Coded:
    return _split(texts, compiled, character_segmenter())


def split_at_spaces(texts: Sequence[str], compiled: bool) -> Coded:
    """The pieces between one space and the next, some of which are empty."""
    return _split(texts, compiled, lambda text: _with_ends(text).replace(" ", "\0"))


def split_at_separators(texts: Sequence[str], compiled: bool) -> Coded:
    """As `split_at_spaces`, at any white space or control character."""
    return _split(texts, compiled, lambda text: _with_ends(_separators().sub("\0", text)))


def _with_ends(text: str) -> str:
    return text.replace(_END, f"\0{_END}\0")


@cache
def _separators() -> re.Pattern[str]:
    return re.compile(char_class(r"[[\p{Z}\p{C}]-[\r\n]]") + "|(?<!\r)\n")


def _split(texts: Sequence[str], compiled: bool, segment: Callable[[str], str]) -> Coded:
    """Segment many texts in each call of `segment`, which ends each segment with a NUL.

    `compiled` tells whether kernels are worth loading.
    """
    parts = (segment(_END.join([*texts[batch], ""])) for batch in batches(lengths_of(texts)))
    if compiled:
        strings, codes = numbered_segments(parts)
    else:
        strings, codes = numbered(chain.from_iterable(part.split("\0") for part in parts))
    is_end = codes == (strings.index(_END) if texts else PAD)
    offsets = np.append(0, np.flatnonzero(is_end) + 1)
    return Coded(strings, codes, offsets).without(is_end | (codes == PAD))
