"""BLAS on one thread, because the bits of its sums change with the number of threads."""

from contextlib import AbstractContextManager
from functools import cache

import scipy.linalg  # noqa: F401  (SciPy has a BLAS of its own, which must be loaded to be found)
from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)


def one_thread() -> AbstractContextManager[object]:
    """Hold every loaded BLAS to one thread within a ``with`` block."""
    return _controller().limit(limits=1, user_api="blas")
