"""The tables in which the workflows show their predictions."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike


def confusion_table(predicted: ArrayLike, truth: pd.Categorical) -> pd.DataFrame:
    """A square table of counts. A prediction that is no class gets its row and column last."""
    names = np.asarray(predicted, object)
    outcomes = truth.categories.union(pd.unique(names), sort=False)
    counts = np.zeros((len(outcomes), len(outcomes)), int)
    np.add.at(counts, (outcomes.get_indexer(names), truth.codes), 1)
    return pd.DataFrame(counts, outcomes.rename("predicted"), outcomes.rename("truth"))


def mistakes(messages: pd.DataFrame, predicted: ArrayLike) -> pd.DataFrame:
    """The label, prediction and text of each message that was misclassified."""
    table = messages.assign(predicted=np.asarray(predicted, object))
    return table.loc[table["label"] != table["predicted"], ["label", "predicted", "text"]]


def print_mistakes(misclassified: pd.DataFrame, most: int = 50) -> None:
    print(f"Misclassified: {len(misclassified)}")
    for label, predicted, text in misclassified.head(most).itertuples(index=False):
        print(f"  {label} -> {predicted}: {' '.join(text.split())}")
    if len(misclassified) > most:
        print(f"  and {len(misclassified) - most} more")
