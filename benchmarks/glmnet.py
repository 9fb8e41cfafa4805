"""glmnet: paths, cross-validation, predictions and caret's method."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import scale

from benchmarks.corpora import SEED, Corpora, Labelled
from benchmarks.measure import Case, InR
from parity.harness.twins.twin import snake_case
from parity.port.caret import train, train_control
from parity.port.glmnet import cv_glmnet, glmnet

_SETUP = f"library(glmnet); set.seed({SEED}, sample.kind = 'Rejection')"
_SHORT = {"nlambda": 20, "lambda.min.ratio": 0.02}


def cases(corpora: Corpora) -> Iterator[Case]:
    spam, many = corpora.spam, corpora.generated(100_000)
    counts, more = spam.counts().matrix, many.counts(2).matrix
    yield _path(spam, counts, {})
    yield _path(many, more, _SHORT)
    # R's lasso does not converge on 77 classes, but a mostly ridge penalty does.
    banking = corpora.banking77
    yield _path(banking, banking.counts(2).matrix, _SHORT | {"nlambda": 30, "alpha": 0.1})
    yield _search(spam, counts, {"nfolds": 10})
    yield _search(spam, counts, {"nfolds": 5, "alpha": 0, "type.measure": "auc"})
    yield _search(spam, spam.counts(3).matrix.toarray(), _SHORT | {"nfolds": 5})
    yield _search(corpora.sib200, corpora.sib200.counts(3).matrix, _SHORT | {"nfolds": 3})
    yield _prediction(many, more)
    yield _tuning(spam)


def _family(corpus: Labelled) -> dict[str, str]:
    return {"family": "binomial" if len(corpus.labels.categories) == 2 else "multinomial"}


def _in_r(function: str, x: Any, corpus: Labelled, options: dict[str, Any]) -> InR:
    code = f"do.call({function}, c(alist(x, y), options))"
    return InR(code, {"x": x, "y": corpus.labels, "options": options}, _SETUP)


def _keywords(options: dict[str, Any]) -> dict[str, Any]:
    return {snake_case(name): value for name, value in options.items()}


def _title(function: str, corpus: Labelled, x: Any, options: dict[str, Any]) -> str:
    kind = "dense" if isinstance(x, np.ndarray) else "sparse"
    penalty = {1: "lasso", 0: "ridge"}.get(options.get("alpha", 1), "elastic net")
    return f"{function}, {penalty}, {corpus.name}, {kind} {x.shape[0]:,} x {x.shape[1]:,}"


def _liblinear(x: Any, corpus: Labelled, options: dict[str, Any]) -> tuple[Any, Any, np.ndarray]:
    """scikit-learn's nearest model, the scaled predictors, and glmnet's lambdas as costs."""
    path = {name: value for name, value in options.items() if name in ("alpha", *_SHORT)}
    lambdas = glmnet(x, corpus.labels, "binomial", **_keywords(path)).lambda_
    model = LogisticRegression(l1_ratio=options.get("alpha", 1), solver="liblinear")
    scaled = scale(sparse.csr_array(x, dtype=float), with_mean=False)
    return model, scaled, 1 / (lambdas * x.shape[0])


def _path(corpus: Labelled, x: Any, options: dict[str, Any]) -> Case:
    options, peers = options | _family(corpus), {}
    if options["family"] == "binomial":
        model, scaled, costs = _liblinear(x, corpus, options)
        peers["liblinear"] = lambda _: [
            model.set_params(C=cost).fit(scaled, corpus.labels.codes).coef_ for cost in costs
        ]
    return Case(
        _title("glmnet", corpus, x, options),
        lambda _: glmnet(x, corpus.labels, **_keywords(options)),
        _in_r("glmnet", x, corpus, options),
        peers,
    )


def _search(corpus: Labelled, x: Any, options: dict[str, Any]) -> Case:
    options, peers = options | _family(corpus), {}
    # liblinear starts each fit afresh, and would take minutes over a whole path on every fold.
    if options["family"] == "binomial" and "nlambda" in options:
        model, scaled, costs = _liblinear(x, corpus, options)
        search = GridSearchCV(model, {"C": costs}, cv=options["nfolds"], scoring="neg_log_loss")
        peers["liblinear"] = lambda cores: search.set_params(n_jobs=cores).fit(
            scaled, corpus.labels.codes
        )
    keywords = _keywords(options)
    return Case(
        _title("cv.glmnet", corpus, x, options),
        lambda cores: cv_glmnet(x, corpus.labels, n_jobs=cores, random_state=SEED, **keywords),
        _in_r("cv.glmnet", x, corpus, options),
        peers,
    )


def _prediction(corpus: Labelled, x: Any) -> Case:
    rows = min(5000, x.shape[0])
    values = {"x": x, "y": corpus.labels[:rows], "rows": rows}
    fit = glmnet(x[:rows], corpus.labels[:rows], "binomial")
    setup = f"{_SETUP}; fit <- glmnet(x[1:rows, ], y, 'binomial')"
    return Case(
        f"predict, {len(fit.lambda_)} lambdas, {corpus.name}",
        lambda _: fit.predict(x, type="response"),
        InR("predict(fit, x, type = 'response')", values, setup),
    )


def _tuning(corpus: Labelled) -> Case:
    # With rarer words the classes separate, and the path that sets the grid can take minutes.
    counts = corpus.counts(40)
    values = {"x": counts.matrix, "names": list(counts.features), "y": corpus.labels}
    control = train_control("cv", 5)
    return Case(
        f"train, glmnet, {corpus.name}, 5 folds of 9 candidates",
        lambda cores: train(
            counts, corpus.labels, "glmnet", tr_control=control, n_jobs=cores, random_state=SEED
        ),
        InR(
            "train(x, y, 'glmnet', trControl = trainControl('cv', 5))",
            values,
            f"library(caret); colnames(x) <- names; {_SETUP}",
        ),
    )
