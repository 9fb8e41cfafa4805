"""irlba: the largest singular values of a matrix, and their vectors."""

from parity.port.irlba.decompose import irlba
from parity.port.irlba.result import Svd

__all__ = ["Svd", "irlba"]
