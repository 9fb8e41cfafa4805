"""A model's variables, read back from R's names for the columns of its model matrix."""

import re
from collections.abc import Sequence

from parity.errors import UnsupportedError
from parity.harness.bridge.robject import RObject
from parity.harness.compare.view import View
from parity.port.stats.design import Design, backticked

_ESCAPE = re.compile(r"\\(?:U\{(\w+)\}|u(\w{4})|(\d{3})|(.))")
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))

VIEWS: tuple[View, ...] = ()


def levels_of(xlevels: RObject) -> dict[str, list[str]]:
    """R's `xlevels`."""
    return {name: list(levels.data) for name, levels in xlevels.items()}


def design_of(columns: Sequence[str], fit: RObject, intercept: bool = True) -> Design:
    """`columns` leaves out the intercept. Only whole variables, as in ``y ~ .``, are supported."""
    kinds = zip(fit["terms"].names or (), fit["terms"].data, strict=False)  # see plain.R
    logicals = (*(fit["contrasts"].names or ()), *(n for n, kind in kinds if kind == "logical"))
    levels = {name: ["FALSE", "TRUE"] for name in logicals} | levels_of(fit["xlevels"])
    owners = {
        label + level: name
        for name, label in zip(levels, backticked(list(levels)), strict=True)
        for level in levels[name]
    }
    variables = dict.fromkeys(owners.get(column) or unquoted(column) for column in columns)
    used = {name: levels[name] for name in variables if name in levels}
    design = Design(list(variables), used, intercept)
    if design.columns != list(columns):
        raise UnsupportedError(
            "only whole columns of data, with treatment contrasts, are supported"
        )
    return design


def unquoted(name: str) -> str:
    """The name that R wrote between backticks."""

    def character(match: re.Match[str]) -> str:
        long, short, octal, other = match.groups()
        if other:
            return _CONTROLS.get(other, other)
        return chr(int(octal, 8) if octal else int(long or short, 16))

    return _ESCAPE.sub(character, name[1:-1]) if name.startswith("`") else name
