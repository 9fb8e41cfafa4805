"""Singleton's quicksort, as in R's ``sort.int(method = "quick")``.

It is not stable, and the order in which it leaves equal values decides how sums of weights round.
"""

import numpy as np

from parity.port.jit import inner_kernel

STACK_SIZE = 128  # the shorter part goes first, so fewer than 64 ranges ever wait
_SHORT, _LONG = 10, 24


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
def _are_equal(keys: np.ndarray) -> bool:
    if keys[0] != keys[-1]:
        return False
    unequal = 0
    for i in range(len(keys)):
        unequal += keys[i] != keys[0]
    return unequal == 0


@inner_kernel
def _stir(keys: np.ndarray, items: np.ndarray) -> None:
    """Move items as partitions would if all keys are equal, in linear time.

    A partition reverses all but the ends of such a range, and leaves two halves of one length. So
    where each item comes from follows by doubling. `keys` serves as room, and is put back.
    """
    key, halvings = keys[0], 0
    while (len(keys) >> halvings) - 1 > _SHORT:
        halvings += 1
    for i in range(len(keys) >> halvings):
        keys[i] = i
    for shift in range(halvings - 1, -1, -1):
        last, half = (len(keys) >> shift) - 1, len(keys) >> (shift + 1)
        keys[half], right = half, keys[last + 1 - half :]
        for i in range(half):
            source = keys[i]
            keys[i] = last - source if source else 0
            right[i] = half - 1 - source if source < half - 1 else last
    for i in range(len(keys)):
        keys[i] = items[np.uint32(keys[i])]
    for i in range(len(keys)):
        items[i], keys[i] = keys[i], key


@inner_kernel
def quicksort(keys: np.ndarray, items: np.ndarray, stack: np.ndarray) -> None:
    """Sort finite `keys` in place, moving `items` with them."""
    low, high, waiting = 0, len(keys) - 1, 0
    fraction, is_first = 0.375, True
    while True:
        if low > 0 and high - low > _LONG and _are_equal(keys[low : high + 1]):
            _stir(keys[low : high + 1], items[low : high + 1])
        elif high - low > _SHORT or low == 0 < high:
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
        else:
            _insertion_sort(keys, items, low, high)
        if waiting == 0:
            return
        waiting -= 2
        low, high = stack[waiting], stack[waiting + 1]
