"""An SVD as NumPy, SciPy and scikit-learn give it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from parity.harness.bridge.robject import RObject
from parity.harness.compare.foreign.reading import Reading
from parity.harness.compare.view import View
from parity.port.irlba import Svd

_NO_VECTORS = np.empty((0, 0))


def read_svd(view: View, r: RObject, python: Any) -> Reading | None:
    theirs: Svd = view.rebuild(r)
    parts = _parts(python, theirs)
    if "d" not in parts or parts["d"].ndim != 1:
        return None
    sides = [name for name in "uv" if name in parts and getattr(theirs, name).size]
    if not sides or any(parts[name].ndim != 2 for name in sides):
        return None
    d, rising = parts["d"], _rises(parts["d"])
    ours = Svd(d[::-1] if rising else d, _NO_VECTORS, _NO_VECTORS)
    for name in sides:
        vectors = parts[name]
        if getattr(theirs, name).shape[1] == len(d):
            vectors = vectors[:, : len(d)]  # NumPy's full_matrices adds vectors that have no value
        ours = replace(ours, **{name: vectors[:, ::-1] if rising else vectors})
    lacks = [name for name in "uv" if name not in sides and getattr(theirs, name).size]
    kept = {name: value for name, value in r.items() if name not in lacks}
    r = replace(r, data=list(kept.values()), attrs={"names": RObject("character", list(kept))})
    return Reading(r, ours, tuple(f"the vectors {name}" for name in lacks))


def _rises(d: np.ndarray) -> bool:
    """SciPy's svds gives the smallest value first."""
    return len(d) > 1 and bool(d[0] < d[-1])


def _parts(python: Any, theirs: Svd) -> dict[str, np.ndarray]:
    if hasattr(python, "components_") and hasattr(python, "singular_values_"):
        # Its components are R's u where R decomposed the transpose, as latent semantics does.
        width = python.components_.shape[1]
        side = "u" if width == len(theirs.u) != len(theirs.v) else "v"
        return {"d": np.asarray(python.singular_values_), side: python.components_.T}
    if isinstance(python, tuple | list) and len(python) == 3:
        python = dict(zip(("u", "s", "vt"), python, strict=True))
    if not isinstance(python, Mapping):
        return {}
    parts = {}
    for key, value in python.items():
        if role := _role(key):
            array = np.asarray(value)
            if role[0] in parts or array.dtype.kind != "f":
                return {}
            parts[role[0]] = array.T if role == "vt" else array
    return parts


def _role(key: Any) -> str | None:
    roles = {"u": "u", "v": "v", "vt": "vt", "vh": "vt", "d": "d", "s": "d", "sigma": "d"}
    return roles.get(str(key).lower())


def svd_like(svd: Svd, model: Any) -> Any:
    """`svd` in the form of `model`, a tuple or dict; None if it has another form."""
    is_triple = isinstance(model, tuple | list) and len(model) == 3
    if not is_triple and not isinstance(model, Mapping):
        return None
    order = slice(None, None, -1 if _rises(_parts(model, svd).get("d", svd.d)) else 1)
    parts = {"d": svd.d[order], "u": svd.u[:, order], "v": svd.v[:, order], "vt": svd.v.T[order]}
    if not is_triple:
        return {key: parts.get(_role(key) or "", value) for key, value in model.items()}
    triple = parts["u"], parts["d"], parts["vt"]
    return model._make(triple) if hasattr(model, "_make") else type(model)(triple)
