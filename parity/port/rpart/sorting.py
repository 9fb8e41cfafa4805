"""rpart's sort. It is not stable, and the order among equal values is that of its running sums."""

import numpy as np

from parity.port.jit import inner_kernel

_SHORT = 11
PENDING_STRETCHES = 64  # the shorter part goes first, so at most log2(n) wait


@inner_kernel
def insertion_sort(values: np.ndarray, items: np.ndarray, first: int, last: int) -> None:
    for i in range(first + 1, last + 1):
        value, item, j = values[i], items[i], i
        while j > first and values[j - 1] > value:
            values[j], items[j] = values[j - 1], items[j - 1]
            j -= 1
        values[j], items[j] = value, item


@inner_kernel
def _divide(values: np.ndarray, items: np.ndarray, first: int, last: int) -> tuple[int, int]:
    """Divide a stretch about a pivot; return where its low part ends and its high part starts."""
    a, b = values[first], values[last]
    pivot = max(min(a, b), min(max(a, b), values[(first + last) // 2]))
    low, high = first, last
    while low < high:
        while values[np.uint64(low)] < pivot:
            low += 1
        while values[np.uint64(high)] > pivot:
            high -= 1
        if low < high:
            i, j = np.uint64(low), np.uint64(high)
            if values[i] != values[j]:
                values[i], values[j] = values[j], values[i]
                items[i], items[j] = items[j], items[i]
            low, high = low + 1, high - 1
    while low > first and values[np.uint64(low)] >= pivot:
        low -= 1
    while high < last and values[np.uint64(high)] <= pivot:
        high += 1
    return low, high


@inner_kernel
def rpart_sort(values: np.ndarray, items: np.ndarray, pending: np.ndarray) -> None:
    """Sort finite `values` in place, moving `items` with them."""
    pending[0, 0], pending[0, 1], waiting = 0, len(values) - 1, 1
    while waiting:
        waiting -= 1
        first, last = pending[waiting, 0], pending[waiting, 1]
        while last - first >= _SHORT:
            low, high = _divide(values, items, first, last)
            if low - first > last - high:
                pending[waiting, 0], pending[waiting, 1], first = first, low, high
            else:
                pending[waiting, 0], pending[waiting, 1], last = high, last, low
            waiting += 1
        insertion_sort(values, items, first, last)
