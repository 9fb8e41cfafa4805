"""Gather the declarations of a package that has one module per R package."""

import importlib
import pkgutil
from typing import Any


def collect(package: str, name: str) -> tuple[Any, ...]:
    """The items of the sequence `name` in each of the package's modules that has one."""
    modules = pkgutil.iter_modules(importlib.import_module(package).__path__, f"{package}.")
    return tuple(
        item
        for module in modules
        for item in getattr(importlib.import_module(module.name), name, ())
    )
