"""tokens(): texts to words."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import Any

import numpy as np

from parity.port.errors import UnsupportedError, require_choice
from parity.port.flags import checks_flags
from parity.port.quanteda.arguments import as_r_string
from parity.port.quanteda.breaks import word3_segmenter, word4_segmenter
from parity.port.quanteda.chunks import ChunkCache, batches
from parity.port.quanteda.coded import Coded, Vocabulary, offsets_of
from parity.port.quanteda.containers import Tokens
from parity.port.quanteda.removal import Removal
from parity.port.quanteda.spans import OPEN, fuse_spans, mark_spans
from parity.port.quanteda.stand_ins import StandIns, dash_pattern
from parity.port.quanteda.texts import named_texts

CACHE_FROM = 500_000
"""Fewer characters than this are tokenized sooner than the chunk cache's kernels are loaded."""

BATCH = 500_000
"""About how many characters are worked on at a time."""

_END = "\r\n"  # always a segment of its own, and never in a cleaned text


@checks_flags
def tokens(
    x: Any,
    what: str = "word",
    remove_punct: bool = False,
    remove_symbols: bool = False,
    remove_numbers: bool = False,
    remove_url: bool = False,
    remove_separators: bool = True,
    split_hyphens: bool = False,
    split_tags: bool = False,
    normalize: bool = False,
    *,
    padding: bool = False,
    concatenator: str = "_",
    split_elisions: bool = False,
) -> Tokens:
    """Split texts into words, in any script.

    `x` is a string; a list, array, dict or Series of strings; or `Tokens`, to be cleaned further.
    A dict's keys name the documents, as does a Series' index if it holds strings.

    `what` is "word" (or "word4"), quanteda 4's tokenizer, or "word3" (or "word2"), the older one
    as it behaves in an ordinary locale such as en_US. Both keep URLs, user names and hashtags whole
    unless `split_tags`. `split_elisions` parts French prefixes such as ``l'`` from their words,
    `normalize` makes curly quotes and long dashes ASCII, and `padding` leaves "" in place of
    removed punctuation, symbols, numbers and URLs. On `Tokens`, `concatenator` takes the place of
    their own wherever it occurs.
    """
    require_choice("what", what, ("word", "word4", "word3", "word2"))
    concatenator = as_r_string(concatenator, "concatenator")
    removal = Removal(
        punct=remove_punct,
        symbols=remove_symbols,
        numbers=remove_numbers,
        url=remove_url,
        separators=remove_separators,
        padding=padding,
        normalize=normalize,
    )
    older = what in ("word3", "word2")
    if split_elisions and (older or isinstance(x, Tokens)):
        raise UnsupportedError("split_elisions works only on texts, and with what='word'.")
    if isinstance(x, Tokens):
        if split_tags:
            raise UnsupportedError("split_tags works only on texts, not on tokens.")
        coded = _cut_at_dashes(x.coded) if split_hyphens else x.coded
        return _with_concatenator(_cleaned(replace(x, coded=coded), removal), concatenator)

    names, texts = named_texts(x)
    if older:
        stand_ins = StandIns(split_hyphens=split_hyphens, split_tags=split_tags)
        texts = list(map(stand_ins.hide_spans, texts))
        split = partial(_split_word3, stand_ins)
    else:
        split = partial(_split_word4, split_hyphens, split_tags, split_elisions)
    if sum(map(len, texts)) >= CACHE_FROM:
        coded = _split_by_chunks(texts, split, removal)
        if len(coded.strings) > 1:  # otherwise `blank_type` depends on what the cache passed over
            return Tokens(coded, names, concatenator)
    return _cleaned(Tokens(split(texts).compacted(), names, concatenator), removal)


def _cleaned(x: Tokens, removal: Removal) -> Tokens:
    return x.recoded(removal.apply(x.coded).compacted())


def _with_concatenator(x: Tokens, concatenator: str) -> Tokens:
    if concatenator == x.concatenator:
        return x
    if "" in (concatenator, x.concatenator):
        raise UnsupportedError("The concatenator of tokens cannot be changed to or from ''.")
    strings = [string.replace(x.concatenator, concatenator) for string in x.coded.strings]
    return replace(x, coded=x.coded.renamed(strings), concatenator=concatenator)


def _split_word4(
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


def _split_word3(stand_ins: StandIns, texts: Sequence[str]) -> Coded:
    segment = word3_segmenter()
    coded = _split(texts, lambda text: segment(stand_ins.hide_hyphens(text)))
    return coded.renamed(stand_ins.restore(coded.strings))


def _split(texts: Sequence[str], segment: Callable[[str], str]) -> Coded:
    """Segment many texts in each call of `segment`, which ends each segment with a NUL."""
    vocabulary = Vocabulary([_END])
    (end,) = vocabulary.encode([_END])
    parts = [
        vocabulary.encode(segment(_END.join([*batch, ""])).split("\0")[:-1])
        for batch in batches(texts, BATCH)
    ]
    codes = np.concatenate([np.empty(0, np.int32), *parts])
    is_end = codes == end
    offsets = np.append(0, np.flatnonzero(is_end) + 1)
    return Coded(vocabulary.strings, codes, offsets).without(is_end)


def _split_by_chunks(
    texts: Sequence[str], split: Callable[[Sequence[str]], Coded], removal: Removal
) -> Coded:
    """The same tokens, from splitting only the distinct chunks that are not plain words."""
    cache = ChunkCache(keep_spaces=not removal.separators)
    for batch in batches(texts, BATCH):
        cache.add(batch)
    chunks = cache.chunks()
    is_word = np.fromiter(map(str.isalpha, chunks), bool, len(chunks))
    is_word &= np.fromiter(map(str.isascii, chunks), bool, len(chunks))
    others = removal.apply(split(list(compress(chunks, (~is_word).tolist()))))

    words = np.count_nonzero(is_word)
    vocabulary = Vocabulary(compress(chunks, is_word.tolist()))
    codes = np.append(
        np.arange(1, words + 1, dtype=np.int32), vocabulary.encode(others.strings)[others.codes]
    )
    words_first = Coded(
        vocabulary.strings, codes, np.append(np.arange(words), words + others.offsets)
    )
    place = np.where(is_word, np.cumsum(is_word), words + np.cumsum(~is_word)) - 1
    # Chunks are in order of first appearance, so types ordered by chunk are too.
    return cache.expand(words_first.taken(place).compacted())


def _cut_at_dashes(coded: Coded) -> Coded:
    pieces = [[*filter(None, dash_pattern().split(string))] or [""] for string in coded.strings]
    vocabulary = Vocabulary()
    codes = vocabulary.encode([piece for parts in pieces for piece in parts])
    by_type = Coded(vocabulary.strings, codes, offsets_of(np.array(list(map(len, pieces)))))
    return by_type.joined(coded.codes, coded.offsets)
