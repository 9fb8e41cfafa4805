"""R's randomForest package: classification and regression."""

from parity.port.random_forest.fit import Predictions, RandomForestFit
from parity.port.random_forest.forest import Forest
from parity.port.random_forest.inspection import get_tree, importance
from parity.port.random_forest.model import random_forest

__all__ = ["Forest", "Predictions", "RandomForestFit", "get_tree", "importance", "random_forest"]
