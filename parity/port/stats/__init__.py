"""R's stats: model matrices and logistic regression."""

from parity.port.stats.design import Design, model_frame
from parity.port.stats.family import binomial
from parity.port.stats.logistic import glm, glm_control
from parity.port.stats.model import GlmFit

__all__ = ["Design", "GlmFit", "binomial", "glm", "glm_control", "model_frame"]
