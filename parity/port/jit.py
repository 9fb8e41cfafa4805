"""How kernels are compiled: cached on disk, without the GIL, and never with fast-math."""

from typing import Any

import numba

njit: Any = numba.njit  # its annotations leave out some of the options below

kernel = njit(cache=True, nogil=True, error_model="numpy")
inline = njit(cache=True, nogil=True, error_model="numpy", inline="always")
# For kernels that allocate nothing: they pass arrays to one another without counting references.
bare_kernel = njit(cache=True, nogil=True, error_model="numpy", _nrt=False)
# For bare kernels that only other kernels call. They are cached within their callers, and having
# no entry from Python makes them much quicker to compile.
inner_kernel = njit(error_model="numpy", _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True)
# For inner kernels that take many arrays: LLVM copies them into their callers, so that a call does
# not have to put seven words on the stack for each array.
fused_kernel = njit(
    error_model="numpy",
    _nrt=False,
    no_cpython_wrapper=True,
    no_cfunc_wrapper=True,
    forceinline=True,
)
