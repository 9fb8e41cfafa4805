"""Taking texts in: their names, and the cleaning that comes before any tokenizer."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Set
from typing import Any

import numpy as np
import pandas as pd

from parity.port.errors import InputError, UnsupportedError
from parity.port.quanteda.arguments import as_strings
from parity.port.quanteda.containers import Corpus
from parity.port.quanteda.spans import CLOSE, OPEN
from parity.port.quanteda.unicode import BYTE_ORDER_MARK, nfc

# In R a text passes through three stringi functions, and each strips one.
_LEADING_MARKS = re.compile(f"^{BYTE_ORDER_MARK}{{1,3}}")


def named_texts(x: Any) -> tuple[list[str], list[str]]:
    """The documents' names, and their texts in NFC with LF for every line end."""
    names, texts = (x.documents, x.texts) if isinstance(x, Corpus) else named_items(x)
    if not set(map(type, texts)) <= {str}:
        texts = _as_text(texts)
    return names, [
        text if text.isascii() and "\r" not in text and "\0" not in text else _cleaned(name, text)
        for name, text in zip(names, texts, strict=True)
    ]


def named_items(x: Any) -> tuple[list[str], list[Any]]:
    """The documents' names, and what `x` holds for each."""
    names, items = _unpacked(x)
    if names is None:
        names = [f"text{number}" for number in range(1, len(items) + 1)]
    elif len(set(names)) < len(names):
        repeated, _ = Counter(names).most_common(1)[0]
        raise InputError(f"Document names must be unique, but {repeated!r} is repeated.")
    return names, items


def _unpacked(x: Any) -> tuple[list[str] | None, list[Any]]:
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
        warnings.warn("Missing texts are read as empty documents.", stacklevel=4)
    return texts


def _cleaned(name: str, text: str) -> str:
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
    if text[0] == BYTE_ORDER_MARK:
        text = _LEADING_MARKS.sub("", text)
    text = nfc(text)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _fits_r(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return "\0" not in text
