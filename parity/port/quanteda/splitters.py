"""The tokenizers that `what` chooses between, before anything is removed."""

import re
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from parity.port.quanteda.breaks import character_segmenter, word3_segmenter, word4_segmenter
from parity.port.quanteda.coded import PAD, Coded, Vocabulary, batches, lengths_of
from parity.port.quanteda.spans import OPEN, fuse_spans, mark_spans
from parity.port.quanteda.stand_ins import StandIns
from parity.port.quanteda.unicode import char_class

_END = "\r\n"  # always a segment of its own, and never in a cleaned text


def split_word4(
    split_hyphens: bool, split_tags: bool, split_elisions: bool, texts: Sequence[str]
) -> Coded:
    segment = word4_segmenter(split_hyphens, split_tags, split_elisions)
    if split_tags:
        return _split(texts, segment)
    fused = 0

    def segment_around_spans(text: str) -> str:
        nonlocal fused
        segments, count = fuse_spans(segment(mark_spans(text)))
        fused += count
        return segments

    coded = _split(texts, segment_around_spans)
    # R clears away the opening markers of spans left in pieces only if it joined some other span.
    if fused and OPEN in coded.strings:
        return coded.without(coded.codes == coded.strings.index(OPEN))
    return coded


def split_word3(stand_ins: StandIns, texts: Sequence[str]) -> Coded:
    segment = word3_segmenter()
    coded = _split(texts, lambda text: segment(stand_ins.hide_hyphens(text)))
    return coded.renamed(stand_ins.restore(coded.strings))


def split_characters(texts: Sequence[str]) -> Coded:
    return _split(texts, character_segmenter())


def split_at_spaces(texts: Sequence[str]) -> Coded:
    """The pieces between one space and the next, some of which are empty."""
    return _split(texts, lambda text: _with_ends(text).replace(" ", "\0"))


def split_at_separators(texts: Sequence[str]) -> Coded:
    """As `split_at_spaces`, at any white space or control character."""
    return _split(texts, lambda text: _with_ends(_separators().sub("\0", text)))


def _with_ends(text: str) -> str:
    return text.replace(_END, f"\0{_END}\0")


@cache
def _separators() -> re.Pattern[str]:
    return re.compile(char_class(r"[[\p{Z}\p{C}]-[\r\n]]") + "|(?<!\r)\n")


def _split(texts: Sequence[str], segment: Callable[[str], str]) -> Coded:
    """Segment many texts in each call of `segment`, which ends each segment with a NUL."""
    vocabulary = Vocabulary([_END])
    (end,) = vocabulary.encode([_END])
    parts = [
        vocabulary.encode(segment(_END.join([*texts[batch], ""])).split("\0")[:-1])
        for batch in batches(lengths_of(texts))
    ]
    codes = np.concatenate([np.empty(0, np.int32), *parts])
    is_end = codes == end
    offsets = np.append(0, np.flatnonzero(is_end) + 1)
    return Coded(vocabulary.strings, codes, offsets).without(is_end | (codes == PAD))
