"""The four kinds of model that `train` fits, each from the counts of its training texts."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from parity.errors import InputError
from parity.models.forest import Forest
from parity.models.linear import Linear, NaiveBayes
from parity.models.text import Lsa, Text
from parity.models.tree import Tree
from parity.port.base import RandomStream
from parity.port.lsa import directions, mean_similarity
from parity.port.quanteda import Dfm, docfreq

FOLDS = 3
TUNING_TREES = 60
COMPLEXITIES = (0, 0.0003, 0.001, 0.003, 0.01, 0.03)
_NOISE = 1e-8  # a singular value this far below the first is rounding error


@dataclass(frozen=True)
class Lesson:
    """What a model learns from, and with which settings. `text` gives the `counts` of `texts`."""

    texts: list[str]
    labels: pd.Categorical
    text: Text
    counts: Dfm
    stream: RandomStream
    show: Callable[[str], None]
    trees: int = 500
    vectors: int = 100
    scheduler: str | None = None


@dataclass(frozen=True)
class Learned:
    text: Text
    predictor: Forest | Tree | NaiveBayes | Linear
    description: str


def naive_bayes(lesson: Lesson) -> Learned:
    from parity.port.textmodels import textmodel_nb

    fit = textmodel_nb(lesson.counts, lesson.labels, prior="docfreq")
    predictor = NaiveBayes(likelihoods=fit.param.to_numpy(), priors=fit.priors.to_numpy())
    return Learned(lesson.text, predictor, "naive Bayes on the counts")


def elastic_net(lesson: Lesson) -> Learned:
    from parity.port.glmnet import cv_glmnet

    text, labels = _tf_idf(lesson), lesson.labels
    if labels.value_counts().min() < FOLDS:
        raise InputError(f"glmnet needs {FOLDS} rows of each class; add rows, or use --model nb.")
    lesson.show(f"Choosing lambda on {FOLDS} folds")
    search = cv_glmnet(
        text.weigh(lesson.counts),
        labels,
        family="binomial" if len(labels.categories) == 2 else "multinomial",
        foldid=_fold_numbers(lesson),
        alpha=0.1,  # nearer the lasso, R's search does not converge on many classes
        nlambda=30,
        lambda_min_ratio=0.003,
    )
    chosen = search.glmnet_fit.coefficients.at(np.array([search.lambda_min]))
    predictor = Linear(link="glmnet", coefficients=chosen.table.toarray())
    return Learned(text, predictor, f"glmnet (lambda {search.lambda_min:.3g}) on the TF-IDF")


def tree(lesson: Lesson) -> Learned:
    text, x = _latent(lesson)
    fit = _tuned(lesson, x, "rpart", {"cp": COMPLEXITIES})
    cp = fit.best_tune["cp"].item()
    return Learned(text, Tree.of(fit.final_model), f"a tree (cp {cp:g}) on {_vectors(x)}")


def forest(lesson: Lesson) -> Learned:
    from parity.port.random_forest import random_forest

    text, x = _latent(lesson)
    usual = math.isqrt(x.shape[1])
    grid = {"mtry": sorted({max(1, usual // 2), usual, 2 * usual})}
    search = _tuned(lesson, x, "rf", grid, ntree=min(lesson.trees, TUNING_TREES))
    mtry = int(search.best_tune["mtry"].item())
    lesson.show(f"Growing {lesson.trees} trees")
    fit = random_forest(x, lesson.labels, ntree=lesson.trees, mtry=mtry, random_state=lesson.stream)
    description = f"a forest ({lesson.trees} trees, mtry {mtry}) on {_vectors(x)}"
    return Learned(text, Forest.of(fit), description)


LEARNERS = {
    "rf": (forest, ("trees", "vectors", "scheduler")),
    "rpart": (tree, ("vectors", "scheduler")),
    "nb": (naive_bayes, ()),
    "glmnet": (elastic_net, ()),
}
"""Each model's learner, and the settings of a `Lesson` that it reads."""


def _tf_idf(lesson: Lesson) -> Text:
    idf = docfreq(lesson.counts, scheme="inverse").to_numpy()
    if not idf.any():
        raise InputError("Every text has the same words; choose another column with --text.")
    return replace(lesson.text, scheme="prop", idf=idf)


def _latent(lesson: Lesson) -> tuple[Text, np.ndarray]:
    """The way to the singular vectors, length and similarity, and those of the training texts."""
    from parity.port.irlba import irlba
    from parity.port.threads import one_thread

    lesson.show("Finding the singular vectors")
    text = _tf_idf(lesson)
    weights = text.weigh(lesson.counts)
    count = max(1, min(lesson.vectors, (min(weights.shape) - 1) // 2))
    svd = irlba(weights.T, nv=count, maxit=600, random_state=lesson.stream)
    real = svd.d > _NOISE * svd.d[0]
    lsa = Lsa(d=svd.d[real], u=np.ascontiguousarray(svd.u[:, real]), centre=np.zeros(real.sum()))
    x = lsa.apply(weights, lesson.texts)
    is_rarest = lesson.labels.codes == np.bincount(lesson.labels.codes).argmin()
    vectors = x[:, : len(lsa.d)]
    with one_thread():  # a training text is left out of its own mean, or it would give its label
        x[:, -1] = mean_similarity(vectors, vectors[is_rarest], is_rarest)
    centre = directions(vectors[is_rarest]).mean(axis=0)
    return replace(text, lsa=replace(lsa, centre=centre)), x


def _vectors(x: np.ndarray) -> str:
    return f"length, similarity and {x.shape[1] - 2} singular vectors of the TF-IDF"


def _fold_numbers(lesson: Lesson) -> np.ndarray:
    from parity.port.caret import create_folds

    return create_folds(lesson.labels, k=FOLDS, list=False, random_state=lesson.stream)


def _tuned(lesson: Lesson, x: np.ndarray, method: str, grid: dict[str, Any], **options: Any) -> Any:
    from parity.port.caret import train, train_control

    lesson.show(f"Choosing {', '.join(grid)} on {FOLDS} folds")
    return train(
        x,
        lesson.labels,
        method,
        tr_control=train_control(method="cv", number=FOLDS),
        tune_grid=grid,
        scheduler=lesson.scheduler,
        random_state=lesson.stream,
        **options,
    )
