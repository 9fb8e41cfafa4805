"""R's e1071: support vector machines for classification."""

from parity.port.e1071.fit import svm
from parity.port.e1071.model import SvmFit, SvmPrediction

__all__ = ["SvmFit", "SvmPrediction", "svm"]
