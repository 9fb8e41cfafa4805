"""Singleton's quicksort, as in R's ``sort.int(method = "quick")``.

It is not stable, and the order in which it leaves equal values decides how sums of weights round.
"""

import numpy as np

from parity.port.jit import inner_kernel

STACK_SIZE = 128  # the shorter part goes first, so fewer than 64 ranges ever wait
_SHORT = 10


@inner_kernel
def _swap(keys: np.ndarray, items: np.ndarray, i: int, j: int) -> None:
    keys[i], keys[j] = keys[j], keys[i]
    items[i], items[j] = items[j], items[i]


@inner_kernel
def _insertion_sort(keys: np.ndarray, items: np.ndarray, low: int, high: int) -> None:
    for i in range(low + 1, high + 1):
        while i > low and keys[i] < keys[i - 1]:
            _swap(keys, items, i, i - 1)
            i -= 1


@inner_kernel
def _partition(
    keys: np.ndarray, items: np.ndarray, low: int, high: int, middle: int
) -> tuple[int, int]:
    """Return the end of the left part and the start of the right."""
    if keys[low] > keys[middle]:
        _swap(keys, items, low, middle)
    if keys[high] < keys[middle]:
        _swap(keys, items, high, middle)
        if keys[low] > keys[middle]:
            _swap(keys, items, low, middle)
    pivot = keys[middle]
    while True:
        high -= 1
        while keys[high] > pivot:
            high -= 1
        low += 1
        while keys[low] < pivot:
            low += 1
        if low > high:
            return high, low
        _swap(keys, items, low, high)


@inner_kernel
def quicksort(keys: np.ndarray, items: np.ndarray, stack: np.ndarray) -> None:
    """Sort finite `keys` in place, moving `items` with them."""
    low, high, waiting = 0, len(keys) - 1, 0
    fraction, is_first = 0.375, True
    while True:
        if high - low > _SHORT or low == 0 < high:
            if is_first or high <= _SHORT:
                fraction += 0.0390625 if fraction < 0.5898437 else -0.21875
            is_first = False
            end, start = _partition(keys, items, low, high, low + int((high - low) * fraction))
            if end - low <= high - start:
                stack[waiting], stack[waiting + 1], high = start, high, end
            else:
                stack[waiting], stack[waiting + 1], low = low, end, start
            waiting += 2
            continue
        _insertion_sort(keys, items, low, high)
        if waiting == 0:
            return
        waiting -= 2
        low, high = stack[waiting], stack[waiting + 1]
