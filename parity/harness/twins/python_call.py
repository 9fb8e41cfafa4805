"""The Python call to write in place of one of R's."""

import inspect
import keyword
from typing import Any

import numpy as np

from parity.harness.bridge.trace import TracedCall
from parity.harness.twins.twin import Arguments, Twin, snake_case


def python_call(twin: Twin, call: TracedCall, arguments: Arguments) -> str:
    """Only what the script wrote as a constant is spelt out, so that no data shows."""
    written = {twin.rename.get(name, snake_case(name)): how for name, how in call.written.items()}
    written.setdefault("file_encoding", "")  # which the harness may have supplied
    texts = {name: _text(name, written.get(name, "?"), value) for name, value in arguments.items()}
    owner = texts.pop("self", None)
    function = twin.python.__name__
    leading: list[str] = []
    for name, parameter in inspect.signature(twin.python).parameters.items():
        if name == "self":
            continue
        if name not in texts or (parameter.default is not parameter.empty and leading):
            break
        leading.append(texts.pop(name))
    listed = ", ".join([*leading, *(f"{name}={text}" for name, text in texts.items())])
    if owner:
        return f"{'model' if owner == 'self' else owner}.{function}({listed})"
    package = ".".join(twin.python.__module__.split(".")[:3])
    return f"from {package} import {function}\n{function}({listed})"


def _text(name: str, how: str, value: Any) -> str:
    if how == "":
        return repr(value.tolist() if isinstance(value, np.ndarray) else value)
    variable = snake_case(how).strip("_")
    return variable if variable.isidentifier() and not keyword.iskeyword(variable) else name
