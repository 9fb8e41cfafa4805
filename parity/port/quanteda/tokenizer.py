"""tokens(): texts to words."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import Any

import numpy as np

from parity.port.errors import InputError, UnsupportedError, require_choice
from parity.port.flags import checks_flags
from parity.port.quanteda import splitters
from parity.port.quanteda.arguments import as_r_string, as_strings, require_kind
from parity.port.quanteda.chunks import WHITE_SPACE, ChunkCache
from parity.port.quanteda.coded import PAD, Coded, batches, lengths_of, offsets_of
from parity.port.quanteda.containers import Corpus, Tokens
from parity.port.quanteda.removal import Removal
from parity.port.quanteda.rewriting import cut_at_dashes
from parity.port.quanteda.stand_ins import StandIns
from parity.port.quanteda.texts import named_items, named_texts
from parity.port.quanteda.unicode import unmarked

CACHE_FROM = 500_000
"""Fewer characters than this are tokenized sooner than the chunk cache's kernels are loaded."""

_WARM_CACHE_FROM = 10_000  # for a call in a process that has met `CACHE_FROM` characters in all
_characters_seen = 0

_Split = Callable[[Sequence[str], bool], Coded]
_WORD4, _WORD3 = ("word", "word4"), ("word3", "word2")
_OTHERS = {
    "character": splitters.split_characters,
    "fastestword": splitters.split_at_spaces,
    "fasterword": splitters.split_at_separators,
}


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
    include_docvars: bool = True,
    padding: bool = False,
    concatenator: str = "_",
    *,
    split_elisions: bool = False,
) -> Tokens:
    """Split texts into words, in any script.

    `x` is a string; a list, array, dict or Series of strings; a `Corpus`; or `Tokens`, to be
    cleaned further. A dict's keys name the documents, as does a Series' index if it holds strings.

    `what` is "word" (or "word4"), quanteda 4's tokenizer, or "word3" (or "word2"), the older one
    as it behaves in an ordinary locale such as en_US. Both keep URLs, user names and hashtags whole
    unless `split_tags`. "character" gives what a reader sees as single characters, "fastestword"
    cuts at spaces only, and "fasterword" at any white space or control character.

    `split_elisions` parts French prefixes such as ``l'`` from their words, `normalize` makes curly
    quotes and long dashes ASCII, and `padding` leaves "" in place of removed punctuation, symbols,
    numbers and URLs. On `Tokens`, `concatenator` takes the place of their own wherever it occurs.
    """
    require_choice("what", what, (*_WORD4, *_WORD3, *_OTHERS))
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
    if split_elisions and (what not in _WORD4 or isinstance(x, Tokens)):
        raise UnsupportedError("split_elisions works only on texts, and with what='word'.")
    if isinstance(x, Tokens):
        if split_tags:
            raise UnsupportedError("split_tags works only on texts, not on tokens.")
        coded = cut_at_dashes(x.coded) if split_hyphens else x.coded
        result = _with_concatenator(_cleaned(replace(x, coded=coded), removal), concatenator)
    else:
        names, texts = named_texts(x, marks=0 if what in _WORD3 else 1)  # StandIns strips its own
        texts, split = _splitter(what, texts, split_hyphens, split_tags, split_elisions)
        result = replace(_from_texts(names, texts, what, split, removal), concatenator=concatenator)
        if isinstance(x, Corpus):
            result = replace(result, **x.documents_and_variables)
    return result if include_docvars else replace(result, docvars=None)


def as_tokens(x: Any, concatenator: str = "_") -> Tokens:
    """Tokens from a list, dict or Series that holds a list of strings for each document.

    Empty strings are left out.
    """
    if isinstance(x, Tokens | Corpus):
        raise UnsupportedError("x is supported only as lists of strings; use tokens().")
    names, documents = named_items(x)
    if any(isinstance(words, str) for words in documents):
        raise InputError("x must hold a list of strings for each document; tokens() splits texts.")
    coded = Coded.of([as_strings(words, "x") for words in documents])
    as_r_string("".join(coded.strings), "Each token")
    glue = as_r_string(concatenator, "concatenator")
    return Tokens(coded.without(coded.codes == PAD), names, glue)


def types(x: Tokens) -> list[str]:
    """The distinct tokens, without the pad."""
    require_kind(x, Tokens)
    return x.types


def _splitter(
    what: str, texts: list[str], split_hyphens: bool, split_tags: bool, split_elisions: bool
) -> tuple[list[str], _Split]:
    """The texts as the tokenizer needs them, and the tokenizer."""
    if what in _WORD3:
        stand_ins = StandIns(split_hyphens=split_hyphens, split_tags=split_tags)
        return stand_ins.hide_spans(texts), partial(splitters.split_word3, stand_ins)
    if what in _WORD4:
        return texts, partial(splitters.split_word4, split_hyphens, split_tags, split_elisions)
    return texts, _OTHERS[what]


def _from_texts(
    names: list[str], texts: list[str], what: str, split: _Split, removal: Removal
) -> Tokens:
    global _characters_seen
    lengths = lengths_of(texts)
    _characters_seen += int(lengths.sum())
    if _characters_seen >= CACHE_FROM and lengths.sum() >= min(CACHE_FROM, _WARM_CACHE_FROM):
        spaces = " " if what == "fastestword" else WHITE_SPACE
        cache = ChunkCache(spaces, keep_spaces=not removal.separators)
        for batch in batches(lengths):
            cache.add(texts[batch])
        coded = _split_by_chunks(cache, split, removal, whole_words=what != "character")
        if len(coded.strings) > 1:  # otherwise `blank_type` depends on what the cache passed over
            return Tokens(coded, names)
    return _cleaned(Tokens(split(texts, False).compacted(), names), removal)


def _cleaned(x: Tokens, removal: Removal) -> Tokens:
    return x.recoded(removal.apply(x.coded).compacted())


def _with_concatenator(x: Tokens, concatenator: str) -> Tokens:
    if concatenator == x.concatenator:
        return x
    if "" in (concatenator, x.concatenator):
        raise UnsupportedError("The concatenator of tokens cannot be changed to or from ''.")
    strings = [string.replace(x.concatenator, concatenator) for string in unmarked(x.coded.strings)]
    return replace(x, coded=x.coded.renamed(strings), concatenator=concatenator)


def _split_by_chunks(
    cache: ChunkCache, split: _Split, removal: Removal, whole_words: bool
) -> Coded:
    """The same tokens, from splitting only the distinct chunks that are not plain words."""
    chunks = cache.chunks()
    is_word = cache.are_letters()
    plain = list(compress(chunks, is_word.tolist()))
    words = _whole(plain) if whole_words else _letter_by_letter(plain)
    others = removal.apply(split(list(compress(chunks, (~is_word).tolist())), True))
    words_first = Coded(
        [*words.strings, *others.strings],
        np.append(words.codes, others.codes + len(words.strings)),
        np.append(words.offsets[:-1], others.offsets + len(words.codes)),
    ).merged()
    place = np.where(is_word, np.cumsum(is_word), len(words) + np.cumsum(~is_word)) - 1
    # Chunks are in order of first appearance, so types ordered by chunk are too.
    return cache.expand(words_first.taken(place).compacted())


def _whole(words: list[str]) -> Coded:
    offsets = np.arange(len(words) + 1)
    return Coded(["", *words], offsets[1:].astype(np.int32), offsets)


def _letter_by_letter(words: list[str]) -> Coded:
    codes = np.frombuffer("".join(words).encode("ascii"), np.uint8).astype(np.int32)
    return Coded(["", *map(chr, range(1, 128))], codes, offsets_of(lengths_of(words)))
