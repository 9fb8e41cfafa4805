"""The Python call to write in place of one of R's."""

import contextlib
import inspect
from typing import Any

import numpy as np
import pandas as pd

from parity.harness.bridge import from_r
from parity.harness.bridge.robject import NULL, RObject
from parity.harness.bridge.trace import TracedCall
from parity.harness.compare.view import Positions
from parity.harness.twins.expressions import NoSpelling, Speller, placeholder, variable
from parity.harness.twins.formula import terms
from parity.harness.twins.replay import argument_names
from parity.harness.twins.twin import DOTS, Arguments, Twin
from parity.port.base.matrix import NamedMatrix
from parity.port.quanteda import ndoc, nfeat
from parity.port.stats.family import Family


def call_text(speller: Speller, twin: Twin, call: TracedCall, arguments: Arguments) -> str:
    """Only what the script itself wrote is spelt out, so that no data shows."""
    written = {twin.python_name(name): how for name, how in call.written.items()}
    written.setdefault("file_encoding", "")  # which the harness may have supplied
    trees = _by_name(twin, call, call.code.data)
    given = _by_name(twin, call, [value for _, value in call.arguments])
    if twin.python.__name__ == "__getitem__":
        owner = _spelt(speller, trees.get("self", NULL), placeholder("x"))
        return f"{owner}[{_key(speller, owner, call, trees, arguments['key'])}]"
    texts, columns = {}, _formula_columns(speller, trees, given, arguments)
    for name, value in arguments.items():
        if name == DOTS:
            parts = zip(value, call.code.data, strict=True)
            texts[name] = ", ".join(_part(speller, part, tree) for part, tree in parts)
        elif name in columns:
            texts[name] = columns[name]
        elif name == "x" and _samples_positions(twin, call):
            texts[name] = _count(speller, trees["x"])
        elif isinstance(value, Family) or from_r.is_code(given.get(name, NULL)):
            texts[name] = _function(speller, value)
        elif written.get(name) == "" or name in twin.fixed or _names_a_docvar(trees, name, value):
            texts[name] = _literal(value)
        else:
            tree = NULL if name in twin.takes_positions else trees.get(name, NULL)
            texts[name] = _spelt(speller, tree, _plain_name(name, written.get(name, "?")))
            texts[name] += ".astype(float)" * _counts_logicals(given.get(name, NULL), value)
        speller.owner = texts.get("x", placeholder("x"))
    owner = texts.pop("self", "")
    if owner:
        method = (
            f"{owner.replace(placeholder('self'), placeholder('model'))}.{twin.python.__name__}"
        )
        return f"{method}({_listed(twin, texts)})"
    return f"{speller.name(twin.python)}({_listed(twin, texts)})"


def remark(twin: Twin, call: TracedCall, result: Any) -> str:
    """A comment to end the call with, given R's `result` as it is compared."""
    is_shifted = isinstance(result, Positions) or _samples_positions(twin, call)
    return "  # counts from 0, where R counts from 1" if is_shifted else ""


def _by_name(twin: Twin, call: TracedCall, items: list[RObject]) -> dict[str, RObject]:
    return dict(zip(map(twin.python_name, argument_names(twin, call)), items, strict=False))


def _formula_columns(
    speller: Speller, trees: dict[str, RObject], given: dict[str, RObject], arguments: Arguments
) -> dict[str, str]:
    """`x` and `y` as columns of the data, if the call itself holds the formula."""
    name = "form" if "form" in given else "formula"
    if trees.get(name, NULL)["call"].data != ["~"]:
        return {}
    data = _spelt(speller, trees["data"], placeholder("data"))
    named, chosen = terms(given[name]), list(arguments["x"].columns)
    dropped = [term for term in named if term in (given["data"].names or ()) and term not in chosen]
    if "." not in named:
        x = f"{data}[{chosen!r}]"
    elif chosen == [column for column in given["data"].names or () if column not in dropped]:
        x = f"{data}.drop(columns={dropped!r})"
    else:
        x = placeholder("x")
    return {"x": x, "y": f"{data}[{named[0]!r}]"}


def _samples_positions(twin: Twin, call: TracedCall) -> bool:
    """Whether this is ``sample(1:n)`` or ``sample(seq_len(n))``."""
    tree = _by_name(twin, call, call.code.data).get("x", NULL)
    if twin.r != "base::sample" or tree["call"].data not in ([":"], ["seq_len"]):
        return False
    items = dict(call.arguments)["x"].array
    starts_at_one = all(list(end["constant"].data) == [1] for end in tree["arguments"].data[:-1])
    return starts_at_one and len(items) > 0 and items[-1] == len(items)


def _count(speller: Speller, tree: RObject) -> str:
    return _spelt(speller, tree["arguments"].data[-1], placeholder("n"))


def _function(speller: Speller, value: Any) -> str:
    """One of R's functions or families, as the port takes it."""
    if callable(value):
        return speller.name(value)
    return repr(value.family if isinstance(value, Family) else value)


def _counts_logicals(theirs: RObject, ours: Any) -> bool:
    """Whether the logical columns of R's table were replayed as numbers, as for ``svm(x, y)``."""
    is_converted = "data.frame" in theirs.classes and isinstance(ours, NamedMatrix)
    return is_converted and any(
        column.type == "logical" and name in ours.columns for name, column in theirs.items()
    )


def _part(speller: Speller, part: Any, tree: RObject) -> str:
    """One of several things to bind. A Series names its column."""
    text = _spelt(speller, tree, placeholder("part"))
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
        is_optional = parameter.default is not parameter.empty
        if name not in texts or (is_optional and (leading or texts[name][:1].isdigit())):
            break
        leading.append(texts.pop(name))
    return ", ".join([*leading, *(f"{name}={text}" for name, text in texts.items())])


def _plain_name(name: str, how: str) -> str:
    with contextlib.suppress(NoSpelling):
        return variable(how)
    return placeholder(name)


def _spelt(speller: Speller, tree: RObject, otherwise: str) -> str:
    with contextlib.suppress(NoSpelling):
        return speller.spell(tree)
    return otherwise


def _key(
    speller: Speller, owner: str, call: TracedCall, trees: dict[str, RObject], key: Any
) -> str:
    """What goes between the brackets. A variable that holds positions counts from 0 in Python."""

    def axis(name: str, chosen: Any, otherwise: str, size: Any) -> str:
        def all_but(left_out: str) -> str:
            return f"sorted(set(range({speller.name(size)}({owner}))) - set({left_out}))"

        tree, given = trees.get(name, NULL), dict(call.arguments).get(name, NULL)
        if isinstance(chosen, slice):
            return f"{chosen.start or ''}:{'' if chosen.stop is None else chosen.stop}"
        if given.type in ("logical", "character") or not tree["variable"].is_null:
            return _spelt(speller, tree, otherwise)
        if call.written.get(name) == "":
            is_negative = chosen.dtype == bool
            return all_but(_run(np.flatnonzero(~chosen))) if is_negative else _run(chosen)
        operands = tree["arguments"].data if tree["call"].data == ["-"] else []
        if len(operands) == 1 and not operands[0]["variable"].is_null:
            return all_but(_spelt(speller, operands[0], placeholder("left_out")))
        return otherwise

    keys = key if isinstance(key, tuple) else (key,)
    return ", ".join(map(axis, "ij", keys, map(placeholder, ("rows", "columns")), (ndoc, nfeat)))


def _run(positions: np.ndarray) -> str:
    if len(positions) > 2 and np.all(np.diff(positions) == 1):
        return f"range({positions[0]}, {positions[-1] + 1})"
    return repr(positions.tolist())
