"""R's glmnet: logistic regression with an elastic-net penalty, binomial and multinomial."""

from parity.port.glmnet.cross_validation import CvGlmnetFit, cv_glmnet
from parity.port.glmnet.fit import glmnet
from parity.port.glmnet.model import GlmnetFit

__all__ = ["CvGlmnetFit", "GlmnetFit", "cv_glmnet", "glmnet"]
