"""R's ``log`` and ``exp`` of arrays, which are the C library's.

NumPy's own are an ulp off on some processors. SciPy's Box-Cox pair, at 0, calls the C library.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special


def log(x: ArrayLike) -> np.ndarray:
    """The natural logarithm: -inf at 0, and NaN below."""
    return special.boxcox(x, 0.0)


def exp(x: ArrayLike) -> np.ndarray:
    """e to the power of each value."""
    return special.inv_boxcox(x, 0.0)
