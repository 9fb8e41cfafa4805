"""Model files."""

import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from parity.archives import Format
from parity.errors import InputError
from parity.models.model import Model, current_versions

_TYPES = {name: np.dtype(name).newbyteorder("<") for name in ("int8", "int32", "int64", "float64")}


def _encode(array: np.ndarray) -> tuple[bytes, str, list[int]]:
    return array.astype(_TYPES[array.dtype.name]).tobytes(), array.dtype.name, list(array.shape)


def _decode(data: bytes, kind: str, shape: list[int]) -> np.ndarray:
    return np.frombuffer(data, _TYPES[kind]).astype(kind).reshape(shape)


FORMAT = Format(
    name="parity model",
    version=1,
    remedy="Copy, train or import it again.",
    most_bytes=2 * 10**9,
    most_manifest_bytes=50 * 10**6,
    marker="$array",
    value_type=np.ndarray,
    encode=_encode,
    decode=_decode,
)


@dataclass(frozen=True)
class _Saved:
    model: Model


def save(model: Model, path: str | Path) -> None:
    """Write a model file. If that fails, whatever was at `path` stays as it was."""
    FORMAT.write(Path(path), {"model": model})


def load(path: str | Path) -> Model:
    """Read a model file. A damaged one raises `InputError`.

    Warns if the model was made with libraries that may cut or stem words differently.
    """
    if not Path(path).is_file():
        raise InputError(f"There is no file {path}; make one with parity train or parity import.")
    model: Model = FORMAT.read(Path(path), _Saved).model
    for name, ours in current_versions().items():
        theirs = model.versions.get(name, "unknown")
        if model.text and name != "parity" and theirs != ours:
            warnings.warn(
                f"{path} was made with {name} {theirs}, and this is {ours}: "
                "a few words may be read differently.",
                stacklevel=2,
            )
    return model
