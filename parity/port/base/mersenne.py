"""Kernels for R's Mersenne-Twister stream.

A state is 625 uint32 words, as in ``.Random.seed[-1]``: the position, then the key.
"""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros

from parity.port.jit import bare_kernel, fused_kernel, inline, kernel

KEY_WORDS = 624
_SHIFT = 397
_leading_zeros: Any = leading_zeros  # its annotation has a parameter that numba supplies


@kernel
def seeded_state(seed: int) -> np.ndarray:
    state = np.empty(KEY_WORDS + 1, np.uint32)
    value = seed & 0xFFFFFFFF
    for i in range(-50, KEY_WORDS + 1):
        value = (69069 * value + 1) & 0xFFFFFFFF
        state[max(i, 0)] = value
    state[0] = KEY_WORDS
    return state


@inline
def _mix(word: int, following: int, distant: int) -> int:
    joined = np.uint32((word & 0x80000000) | (following & 0x7FFFFFFF))
    return distant ^ (joined >> 1) ^ (0x9908B0DF * (joined & 1))  # type: ignore[return-value]


@bare_kernel
def twist(state: np.ndarray) -> None:
    """Replace the key by the next one, and go back to its start."""
    key = state[1:]
    for i in range(KEY_WORDS - _SHIFT):
        key[i] = _mix(key[i], key[i + 1], key[i + _SHIFT])
    for i in range(_SHIFT - 1):
        j = i + KEY_WORDS - _SHIFT
        key[j] = _mix(key[j], key[j + 1], key[i])
    key[-1] = _mix(key[-1], key[0], key[_SHIFT - 1])
    state[0] = 0


@fused_kernel
def upcoming(state: np.ndarray) -> int:
    """Where in `state` the words behind the next draws start. Add those used to ``state[0]``."""
    if state[0] >= KEY_WORDS:
        twist(state)
    return state[0] + 1


@fused_kernel
def next_word(state: np.ndarray) -> int:
    at = state[0] = np.uint32(upcoming(state))
    return state[at]


@fused_kernel
def _tempered(key_word: int) -> int:
    word = np.int64(key_word)
    word ^= word >> 11
    word ^= (word << 7) & 0x9D2C5680
    word ^= (word << 15) & 0xEFC60000
    return word ^ word >> 18  # type: ignore[return-value]


@fused_kernel
def uniform_of(key_word: int) -> float:
    """The value of ``runif`` that a word of the key gives."""
    word = _tempered(key_word)
    return word * 2.0**-32 if word else 0.5 * 2.328306437080797e-10


@fused_kernel
def rounded_down(key_word: int, n: int) -> int:
    """``floor(n * uniform_of(key_word))``, in integers where doubles would be exact."""
    return _tempered(key_word) * n >> 32 if n < 2**21 else int(uniform_of(key_word) * n)


@inline
def uniform(state: np.ndarray) -> float:
    """One value of ``runif``."""
    return uniform_of(next_word(state))


@inline
def skip(state: np.ndarray, count: int) -> None:
    """Take `count` uniforms whose values do not matter."""
    position = np.int64(state[0]) + count
    while position > KEY_WORDS:
        twist(state)
        position -= KEY_WORDS
    state[0] = position


@kernel
def uniforms(state: np.ndarray, count: int) -> np.ndarray:
    values = np.empty(count)
    fill(state, values)
    return values


@bare_kernel
def fill(state: np.ndarray, values: np.ndarray) -> None:
    """Draw a uniform for each of `values`."""
    while len(values):
        words = state[upcoming(state) :][: len(values)]
        for i in range(len(words)):
            values[i] = uniform_of(words[i])
        state[0] += len(words)
        values = values[len(words) :]


@bare_kernel
def index(state: np.ndarray, n: int, rounding: bool) -> int:
    """One position below `n`, under the sample kind Rounding or Rejection."""
    if rounding:
        u = uniform(state)
        if n > 2**31 - 1:
            u = (np.floor(2.0**25 * u) + uniform(state)) / 2.0**25
        return int(n * u)
    # R takes a logarithm, which is slow, and for the largest n is not exact.
    bits = 64 - _leading_zeros(n - 1) if n < 2**40 else int(np.ceil(np.log2(float(n))))
    while True:
        value = 0
        for _ in range(bits // 16 + 1):
            value = value << 16 | _tempered(next_word(state)) >> 16
        value &= (1 << bits) - 1
        if value < n:
            return value


@kernel
def with_replacement(state: np.ndarray, n: int, size: int, rounding: bool) -> np.ndarray:
    picks = np.empty(size, np.int64)
    for i in range(size):
        picks[i] = index(state, n, rounding)
    return picks


@kernel
def without_replacement(state: np.ndarray, n: int, size: int, rounding: bool) -> np.ndarray:
    picks = np.empty(size, np.int64)
    pool = np.arange(n)
    for i in range(size):
        slot = index(state, n - i, rounding)
        picks[i] = pool[slot]
        pool[slot] = pool[n - i - 1]
    return picks
