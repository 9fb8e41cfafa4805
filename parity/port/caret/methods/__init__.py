"""The models that `train` can tune. To add one, subclass `Method` and list it here."""

from parity.port.caret.methods.forest import ForestMethod
from parity.port.caret.methods.method import Grid, Method
from parity.port.caret.methods.tree import TreeMethod

_ALL: tuple[type[Method], ...] = (
    TreeMethod,
    ForestMethod,
)
METHODS = {method.name: method for method in _ALL}

__all__ = ["METHODS", "Grid", "Method"]
