"""The models that `train` can tune. To add one, subclass `Method` and list it here."""

from parity.port.caret.methods.forest import ForestMethod
from parity.port.caret.methods.glm import GlmMethod
from parity.port.caret.methods.glmnet import GlmnetMethod
from parity.port.caret.methods.method import Grid, Method
from parity.port.caret.methods.svm import LinearSvmMethod
from parity.port.caret.methods.tree import TreeMethod

_ALL: tuple[type[Method], ...] = (
    TreeMethod,
    ForestMethod,
    GlmMethod,
    GlmnetMethod,
    LinearSvmMethod,
)
METHODS = {method.name: method for method in _ALL}

__all__ = ["METHODS", "Grid", "Method"]
