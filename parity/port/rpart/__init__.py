"""R's rpart: classification and regression trees, with the same splits, surrogates and pruning."""

from parity.port.rpart.control import RpartControl, rpart_control
from parity.port.rpart.fit import RpartFit, prune
from parity.port.rpart.model import rpart
from parity.port.rpart.parms import RpartParms

__all__ = ["RpartControl", "RpartFit", "RpartParms", "prune", "rpart", "rpart_control"]
