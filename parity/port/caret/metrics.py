"""Accuracy and Kappa, and their summary over resamples."""

import numpy as np

from parity.port.base.extended import column_mean, extended_sd, extended_sums

METRICS = ("Accuracy", "Kappa")


def agreement(correct: np.ndarray, predicted: np.ndarray, actual: np.ndarray) -> np.ndarray:
    """Accuracy and Kappa, in the last axis, from the totals of each class in the last axis."""
    with np.errstate(divide="ignore", invalid="ignore"):
        size = actual.sum()
        accuracy = correct / size
        chance = extended_sums((predicted / size) * (actual / size), axis=-1)
        return np.stack([accuracy, (accuracy - chance) / (1 - chance)], axis=-1)


def holdout_scores(predictions: np.ndarray, truth: np.ndarray, classes: int) -> np.ndarray:
    """A row of `METRICS` for each row of predicted class codes."""
    totals = np.array([np.bincount(codes, minlength=classes) for codes in predictions])
    return agreement((predictions == truth).sum(1), totals, np.bincount(truth, minlength=classes))


def summarise(scores: np.ndarray) -> dict[str, list[float]]:
    """The mean and SD of `scores[resample, candidate, metric]`, skipping what is missing."""
    present = {
        metric: [values[~np.isnan(values)] for values in scores[:, :, j].T]
        for j, metric in enumerate(METRICS)
    }
    means = {metric: list(map(column_mean, columns)) for metric, columns in present.items()}
    return means | {f"{m}SD": list(map(extended_sd, columns)) for m, columns in present.items()}
