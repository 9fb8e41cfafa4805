"""The Python call to write in place of one of R's."""

import contextlib
import inspect
from typing import Any

import numpy as np
import pandas as pd

from parity.harness.bridge.robject import NULL, RObject
from parity.harness.bridge.trace import TracedCall
from parity.harness.twins.expressions import NoSpelling, Speller, variable
from parity.harness.twins.replay import argument_names
from parity.harness.twins.twin import DOTS, Arguments, Twin
from parity.port.quanteda import ndoc, nfeat


def call_text(speller: Speller, twin: Twin, call: TracedCall, arguments: Arguments) -> str:
    """Only what the script itself wrote is spelt out, so that no data shows."""
    written = {twin.python_name(name): how for name, how in call.written.items()}
    written.setdefault("file_encoding", "")  # which the harness may have supplied
    names = argument_names(twin, call)
    trees = dict(zip(map(twin.python_name, names), call.code.data, strict=False))
    if twin.python.__name__ == "__getitem__":
        owner = _spelt(speller, trees.get("self", NULL), "x")
        return f"{owner}[{_key(speller, owner, call, trees, arguments['key'])}]"
    texts = {}
    for name, value in arguments.items():
        if name == DOTS:
            parts = zip(value, call.code.data, strict=True)
            texts[name] = ", ".join(_part(speller, part, tree) for part, tree in parts)
        elif written.get(name) == "" or name in twin.fixed or _names_a_docvar(trees, name, value):
            texts[name] = _literal(value)
        else:
            tree = NULL if name in twin.takes_positions else trees.get(name, NULL)
            texts[name] = _spelt(speller, tree, _placeholder(name, written.get(name, "?")))
        speller.owner = texts.get("x", "x")
    owner = texts.pop("self", "")
    if owner:
        method = f"{'model' if owner == 'self' else owner}.{twin.python.__name__}"
        return f"{method}({_listed(twin, texts)})"
    return f"{speller.name(twin.python)}({_listed(twin, texts)})"


def _part(speller: Speller, part: Any, tree: RObject) -> str:
    """One of several things to bind. A Series names its column."""
    text = _spelt(speller, tree, "part")
    if isinstance(part, pd.Series) and part.name is not None:
        return f"{speller.name(pd.Series)}({text}, name={part.name!r})"
    return text


def _literal(value: Any) -> str:
    if isinstance(value, pd.Series):
        return repr(value.to_dict())
    return repr(value.tolist() if isinstance(value, np.ndarray) else value)


def _names_a_docvar(trees: dict[str, RObject], name: str, value: Any) -> bool:
    return isinstance(value, str) and trees.get(name, NULL)["docvar"].data == [value]


def _listed(twin: Twin, texts: dict[str, str]) -> str:
    leading = [texts.pop(DOTS)] if DOTS in texts else []
    for name, parameter in inspect.signature(twin.python).parameters.items():
        if name == "self":
            continue
        if name not in texts or (parameter.default is not parameter.empty and leading):
            break
        leading.append(texts.pop(name))
    return ", ".join([*leading, *(f"{name}={text}" for name, text in texts.items())])


def _placeholder(name: str, how: str) -> str:
    with contextlib.suppress(NoSpelling):
        return variable(how)
    return name


def _spelt(speller: Speller, tree: RObject, placeholder: str) -> str:
    with contextlib.suppress(NoSpelling):
        return speller.spell(tree)
    return placeholder


def _key(
    speller: Speller, owner: str, call: TracedCall, trees: dict[str, RObject], key: Any
) -> str:
    """What goes between the brackets. A variable that holds positions counts from 0 in Python."""

    def axis(name: str, chosen: Any, placeholder: str, size: Any) -> str:
        def all_but(left_out: str) -> str:
            return f"sorted(set(range({speller.name(size)}({owner}))) - set({left_out}))"

        tree, given = trees.get(name, NULL), dict(call.arguments).get(name, NULL)
        if isinstance(chosen, slice):
            return f"{chosen.start or ''}:{'' if chosen.stop is None else chosen.stop}"
        if given.type in ("logical", "character") or not tree["variable"].is_null:
            return _spelt(speller, tree, placeholder)
        if call.written.get(name) == "":
            is_negative = chosen.dtype == bool
            return all_but(_run(np.flatnonzero(~chosen))) if is_negative else _run(chosen)
        operands = tree["arguments"].data if tree["call"].data == ["-"] else []
        if len(operands) == 1 and not operands[0]["variable"].is_null:
            return all_but(_spelt(speller, operands[0], "left_out"))
        return placeholder

    keys = key if isinstance(key, tuple) else (key,)
    return ", ".join(map(axis, "ij", keys, ("rows", "columns"), (ndoc, nfeat)))


def _run(positions: np.ndarray) -> str:
    if len(positions) > 2 and np.all(np.diff(positions) == 1):
        return f"range({positions[0]}, {positions[-1] + 1})"
    return repr(positions.tolist())
