"""Taking texts in: their names, and the cleaning that comes before any tokenizer."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import Any

import numpy as np
import pandas as pd

from parity.port.errors import InputError, UnsupportedError
from parity.port.quanteda.arguments import as_strings
from parity.port.quanteda.coded import batches, lengths_of
from parity.port.quanteda.containers import Corpus
from parity.port.quanteda.limits import LONGEST_DOCUMENT
from parity.port.quanteda.spans import CLOSE, OPEN
from parity.port.quanteda.unicode import BYTE_ORDER_MARK, nfc, positions_in

_MAY_NEED_CLEANING = rf"[\P{{NFC_QC=Yes}}\P{{ccc=0}}\p{{Cs}}{OPEN}{CLOSE}{BYTE_ORDER_MARK}]"


def named_texts(x: Any, marks: int) -> tuple[list[str], list[str]]:
    """The documents' names, and their texts in NFC with LF for every line end.

    They lose `marks` leading byte-order marks, besides the two that R's corpus() strips.
    """
    if isinstance(x, Corpus):
        return x.documents, cleaned_texts(x.documents, x.texts, marks)
    names, texts = named_items(x)
    return names, cleaned_texts(names, texts, marks + 2)


def cleaned_texts(names: list[str], texts: list[Any], marks: int) -> list[str]:
    """Each stringi function strips a leading byte-order mark; `marks` is how many there are."""
    if not set(map(type, texts)) <= {str}:
        texts = _as_text(texts)
    lengths = lengths_of(texts)
    if lengths.max(initial=0) > LONGEST_DOCUMENT:
        raise InputError(
            f"Document {names[lengths.argmax()]!r} has over {LONGEST_DOCUMENT:,} characters; "
            "split it into several."
        )
    texts = list(texts)
    for at in holding(texts, lengths, _MAY_NEED_CLEANING, ("\r", "\0")):
        texts[at] = _cleaned(names[at], texts[at], marks)
    return texts


def holding(
    texts: Sequence[str], lengths: np.ndarray, characters: str, strings: Sequence[str]
) -> list[int]:
    """The positions of the texts that may hold one of `strings` or of a set of characters.

    The set is in ICU's syntax, and has no ASCII.
    """
    is_ascii = np.fromiter(map(str.isascii, texts), bool, len(texts))
    found = np.zeros(len(texts), bool)
    for batch in batches(lengths):
        part, chosen, sizes = texts[batch], found[batch], lengths[batch]
        joined, ends = "".join(part), np.cumsum(sizes)
        for string in strings:
            chosen[list(_holders(joined, ends, string))] = True
        others = np.flatnonzero(~is_ascii[batch])
        if len(others):
            places = positions_in("".join(map(part.__getitem__, others.tolist())), characters)
            chosen[others[np.searchsorted(np.cumsum(sizes[others]), places, "right")]] = True
    return np.flatnonzero(found).tolist()


def _holders(joined: str, ends: np.ndarray, string: str) -> Iterator[int]:
    start = joined.find(string)
    while start >= 0:
        text = int(ends.searchsorted(start, "right"))
        yield text
        start = joined.find(string, ends[text])


def named_items(x: Any) -> tuple[list[str], list[Any]]:
    """The documents' names, and what `x` holds for each."""
    names, items = unpacked(x)
    if names is None:
        return default_names(len(items)), items
    names = cleaned_names(names)
    require_unique(names)
    return names, items


def cleaned_names(names: list[str]) -> list[str]:
    """Documents' names in NFC."""
    return list(names) if all(map(str.isascii, names)) else list(map(nfc, names))


def default_names(count: int) -> list[str]:
    return [f"text{number}" for number in range(1, count + 1)]


def require_unique(names: list[str]) -> None:
    if len(set(names)) < len(names):
        repeated, _ = Counter(names).most_common(1)[0]
        raise InputError(f"Document names must be unique, but {repeated!r} is repeated.")


def unpacked(x: Any) -> tuple[list[str] | None, list[Any]]:
    if isinstance(x, str):
        return None, [x]
    if isinstance(x, Mapping):
        return as_strings(x.keys(), "The keys of x"), list(x.values())
    if isinstance(x, pd.Series):
        named = x.index.inferred_type == "string"
        return as_strings(x.index.tolist(), "The index of x") if named else None, x.tolist()
    if isinstance(x, np.ndarray) and x.ndim <= 1:
        return None, x.reshape(-1).tolist()
    if isinstance(x, Iterable) and not isinstance(x, np.ndarray | pd.DataFrame | bytes | Set):
        return None, list(x)
    raise InputError(
        f"x must be a string, or a list, 1-D array, dict or Series of them, not {type(x).__name__}."
    )


def _as_text(values: list[Any]) -> list[str]:
    missing = [pd.isna(value) is True for value in values]
    texts = ["" if absent else value for value, absent in zip(values, missing, strict=True)]
    if any(isinstance(text, list | tuple) for text in texts):
        raise UnsupportedError("x holds lists of tokens; pass them through as_tokens() first.")
    texts = [str(text) for text in as_strings(texts, "x")]
    if any(missing):
        warnings.warn("Missing texts are read as empty documents.", stacklevel=5)
    return texts


def _cleaned(name: str, text: str, marks: int) -> str:
    if OPEN in text or CLOSE in text:
        raise UnsupportedError(
            f"Document {name!r} holds U+E001 or U+E002, which quanteda keeps for its own use; "
            "remove them."
        )
    if not _fits_r(text):
        raise InputError(
            f"Document {name!r} holds a NUL or a lone surrogate, which no R string can; "
            "check the encoding that it was read with."
        )
    text = nfc(text[:marks].lstrip(BYTE_ORDER_MARK) + text[marks:])
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _fits_r(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return "\0" not in text
