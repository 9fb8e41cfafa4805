"""R's caret: splits, resampled tuning, confusion matrices and variable importance."""

from parity.port.caret.comparison import Resamples, ResamplesSummary, resamples
from parity.port.caret.confusion import ConfusionMatrix, confusion_matrix
from parity.port.caret.control import TrainControl, train_control
from parity.port.caret.fit import TrainFit, get_train_perf
from parity.port.caret.grids import expand_grid
from parity.port.caret.importance import VarImp, var_imp
from parity.port.caret.preprocess import PreProcess, pre_process
from parity.port.caret.sampling import down_sample, up_sample
from parity.port.caret.splits import (
    create_data_partition,
    create_folds,
    create_multi_folds,
    create_resample,
)
from parity.port.caret.summaries import default_summary, post_resample, two_class_summary
from parity.port.caret.tuning import train

__all__ = [
    "ConfusionMatrix",
    "PreProcess",
    "Resamples",
    "ResamplesSummary",
    "TrainControl",
    "TrainFit",
    "VarImp",
    "confusion_matrix",
    "create_data_partition",
    "create_folds",
    "create_multi_folds",
    "create_resample",
    "default_summary",
    "down_sample",
    "expand_grid",
    "get_train_perf",
    "post_resample",
    "pre_process",
    "resamples",
    "train",
    "train_control",
    "two_class_summary",
    "up_sample",
    "var_imp",
]
