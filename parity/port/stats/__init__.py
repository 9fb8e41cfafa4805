"""R's stats: model matrices and logistic regression."""

from parity.port.stats.design import Design, model_frame

__all__ = ["Design", "model_frame"]
