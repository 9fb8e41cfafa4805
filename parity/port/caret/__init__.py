"""R's caret: splits, resampled tuning, confusion matrices and variable importance."""

from parity.port.caret.confusion import ConfusionMatrix, confusion_matrix
from parity.port.caret.control import TrainControl, train_control
from parity.port.caret.fit import TrainFit
from parity.port.caret.importance import VarImp, var_imp
from parity.port.caret.splits import (
    create_data_partition,
    create_folds,
    create_multi_folds,
    create_resample,
)
from parity.port.caret.tuning import train

__all__ = [
    "ConfusionMatrix",
    "TrainControl",
    "TrainFit",
    "VarImp",
    "confusion_matrix",
    "create_data_partition",
    "create_folds",
    "create_multi_folds",
    "create_resample",
    "train",
    "train_control",
    "var_imp",
]
