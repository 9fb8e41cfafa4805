"""One tree of a forest on the LSA workflow's SVD: randomForest, ranger, scikit-learn, the port."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier

from benchmarks.measure import Row, time_python, time_r
from benchmarks.svd import MAXIT, SEED, VECTORS, bigram_tfidf, training_messages
from parity.harness.bridge.installation import provisioned
from parity.harness.bridge.provision import PINS
from parity.harness.bridge.session import RSession
from parity.harness.compare import compare
from parity.port.base import RandomStream
from parity.port.irlba import irlba
from parity.port.random_forest import RandomForestFit, random_forest

TREES = 500

_R_CODE = "randomForest::randomForest(x, y, ntree = trees, mtry = mtry)"
_RANGER_CODE = """
ranger::ranger(x = x, y = y, num.trees = trees, mtry = mtry, num.threads = 1,
               importance = "impurity", verbose = FALSE)
NULL
"""


def run(r: RSession, data: Path, scale: float) -> Iterator[Row]:
    """`scale` is the share of the training messages, singular vectors and trees that is used.

    Every forest also works out its out-of-bag predictions and Gini importance, as R's does.
    """
    texts, y = training_messages(data, scale)
    k, trees = (max(4, round(size * min(scale, 1))) for size in (VECTORS, TREES))
    vectors = irlba(bigram_tfidf(texts), k, maxit=MAXIT, random_state=SEED).v
    x = pd.DataFrame(vectors).add_prefix("X")
    with RSession(provisioned((*PINS, "r-ranger"))) as ranger:
        ranger.eval("loadNamespace('ranger'); NULL")
        for mtry in (2, k // 2 + 1):
            values = {"x": x, "y": y, "trees": trees, "mtry": mtry}
            r.eval("loadNamespace('randomForest'); set.seed(s, sample.kind = 'Rejection')", s=SEED)
            r_seconds, expected = time_r(r, _R_CODE, **values)
            peers = {
                "ranger": time_r(ranger, _RANGER_CODE, **values)[0] / trees,
                "scikit-learn": time_python(partial(grow_peer, **values), 1)[0] / trees,
            }
            seconds, found = time_python(partial(grow, **values))
            work = f"Forest on the {len(x)} x {k} SVD, mtry {mtry}, a tree"
            verdict = compare(expected, found).verdict
            yield Row(work, r_seconds / trees, peers, seconds / trees, verdict)


def grow(x: pd.DataFrame, y: pd.Categorical, trees: int, mtry: int) -> RandomForestFit:
    return random_forest(x, y, ntree=trees, mtry=mtry, random_state=RandomStream(SEED))


def grow_peer(x: pd.DataFrame, y: pd.Categorical, trees: int, mtry: int) -> np.ndarray:
    forest = RandomForestClassifier(trees, max_features=mtry, oob_score=True, random_state=0)
    return forest.fit(x, y.codes).feature_importances_
