"""Models to deploy: train one or import one from R, save it, and predict with no R.

Only `parity.models.importing` uses R.
"""

from parity.models.model import Model
from parity.models.store import load, save
from parity.models.streaming import predict_file
from parity.models.training import Training, train

__all__ = ["Model", "Training", "load", "predict_file", "save", "train"]
