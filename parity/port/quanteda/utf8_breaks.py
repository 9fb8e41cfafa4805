"""ICU's word iterator run on UTF-8, as stringi runs it. PyICU offers only UTF-16."""

import ctypes
import sys
import weakref
from ctypes import byref, c_char_p, c_int32, c_int64, c_void_p
from functools import partial
from typing import Any

import icu
import numpy as np

from parity.port.errors import UnsupportedError

_DONE = -1


class Utf8Iterator:
    """Finds the boundaries that `rules` give, through ICU's C functions."""

    def __init__(self, rules: str) -> None:
        units = rules.encode("utf-16-le" if sys.byteorder == "little" else "utf-16-be")
        open_rules = _function(
            "ubrk_openRules", c_void_p, c_char_p, c_int32, c_void_p, c_int32, c_void_p, c_void_p
        )
        self._handle = _checked(open_rules, units, len(units) // 2, None, 0, None)
        weakref.finalize(self, _function("ubrk_close", None, c_void_p), self._handle)

    def ends(self, data: bytes) -> np.ndarray:
        """The offset at which each segment of `data` ends."""
        open_text = _function("utext_openUTF8", c_void_p, c_void_p, c_char_p, c_int64, c_void_p)
        text = _checked(open_text, None, data, len(data))
        try:
            _checked(
                _function("ubrk_setUText", None, c_void_p, c_void_p, c_void_p), self._handle, text
            )
            advance = partial(_function("ubrk_next", c_int32, c_void_p), self._handle)
            return np.fromiter(iter(advance, _DONE), np.int64)
        finally:
            _function("utext_close", c_void_p, c_void_p)(text)


def _function(name: str, result: Any, *arguments: Any) -> Any:
    """A function of the ICU library that PyICU is linked to."""
    library = ctypes.CDLL(icu._icu_.__file__)
    function = getattr(library, f"{name}_{icu.ICU_VERSION.partition('.')[0]}", None)
    if function is None:
        raise UnsupportedError(
            "Lao, Khmer and Burmese text is not supported with this build of PyICU, "
            f"which hides ICU's {name}."
        )
    function.restype, function.argtypes = result, arguments
    return function


def _checked(function: Any, *arguments: Any) -> Any:
    status = c_int32(0)
    result = function(*arguments, byref(status))
    if status.value > 0:
        raise RuntimeError(f"ICU's {function.__name__} failed with status {status.value}.")
    return result
