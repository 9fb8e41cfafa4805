"""caret: splits, scores, pre-processing, sampling, and what train adds to the cost of its fits."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn import metrics, model_selection
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import resample

from benchmarks.corpora import SEED, Corpora, Labelled
from benchmarks.measure import Case, InR
from parity.estimators import CaretFolds
from parity.harness.compare import Verdict, compare
from parity.harness.compare.view import Positions
from parity.port import caret
from parity.port.rpart import rpart_control

_SEEDED = f"loadNamespace('caret'); set.seed({SEED}, sample.kind = 'Rejection')"


def cases(corpora: Corpora) -> Iterator[Case]:
    many = round(1_000_000 * corpora.scale)
    yield from _splits(_labels(corpora.spam, many))
    yield from _splits(_labels(corpora.banking77, many))
    yield _confusion(corpora.banking77.labels)
    yield _confusion(_labels(corpora.sib200, 5 * many))
    yield _roc(_labels(corpora.spam, many))
    yield _pre_processing(corpora.spam)
    yield from _sampling(_labels(corpora.sib200, many), _labels(corpora.spam, many // 2))
    yield _stumps(corpora.spam.labels, repeats=10)
    yield _stumps(_labels(corpora.spam, many // 10), repeats=1)
    yield _classifier(corpora.banking77)


def _labels(corpus: Labelled, size: int) -> pd.Categorical:
    """As uneven as the corpus's own."""
    return corpus.labels[np.random.default_rng(0).integers(len(corpus.labels), size=size)]


def _named(work: str, y: pd.Categorical) -> str:
    return f"{work}, {len(y):,} rows in {len(y.categories)} classes"


def _as_positions(theirs: Any, ours: Any) -> Verdict:
    return compare(Positions(theirs), ours).verdict


def _splits(y: pd.Categorical) -> Iterator[Case]:
    shuffled = model_selection.StratifiedShuffleSplit(5, train_size=0.7, random_state=SEED)
    yield Case(
        _named("createDataPartition, 5 times", y),
        lambda _: caret.create_data_partition(y, 5, 0.7, random_state=SEED),
        InR("caret::createDataPartition(y, 5, 0.7)", {"y": y}, _SEEDED),
        {"scikit-learn": lambda _: list(shuffled.split(y.codes, y.codes))},
        judge=_as_positions,
    )
    folds = model_selection.RepeatedStratifiedKFold(n_splits=5, n_repeats=2, random_state=SEED)
    ours = CaretFolds(5, 2, random_state=SEED)
    yield Case(
        _named("createMultiFolds, 5 by 2", y),
        lambda _: caret.create_multi_folds(y, 5, 2, random_state=SEED),
        InR("caret::createMultiFolds(y, 5, 2)", {"y": y}, _SEEDED),
        {"scikit-learn": lambda _: list(folds.split(y.codes, y.codes))},
        {"CaretFolds": lambda _: list(ours.split(y.codes, y))},
        _as_positions,
    )
    if len(y.categories) == 2:  # it takes no notice of the classes
        yield Case(
            f"createResample, 10 times, {len(y):,} rows",
            lambda _: caret.create_resample(y, random_state=SEED),
            InR("caret::createResample(y)", {"y": y}, _SEEDED),
            {"scikit-learn": lambda _: [resample(np.arange(len(y))) for _ in range(10)]},
            judge=_as_positions,
        )


def _guesses(y: pd.Categorical) -> pd.Categorical:
    """Right four times in five, and otherwise by luck."""
    generator, rows = np.random.default_rng(1), np.arange(len(y))
    return y[np.where(generator.random(len(y)) < 0.8, rows, generator.permutation(rows))]


def _confusion(y: pd.Categorical) -> Case:
    guesses = _guesses(y)
    return Case(
        _named("confusionMatrix", y),
        lambda _: caret.confusion_matrix(guesses, y),
        InR("caret::confusionMatrix(guesses, y)", {"guesses": guesses, "y": y}, _SEEDED),
        {"scikit-learn": lambda _: metrics.confusion_matrix(y.codes, guesses.codes)},
    )


def _roc(y: pd.Categorical) -> Case:
    levels, guesses = list(y.categories), _guesses(y)
    first = (np.random.default_rng(2).random(len(y)) + (guesses.codes == 0)) / 2
    data = pd.DataFrame({"pred": guesses, "obs": y, levels[0]: first})
    return Case(
        _named("twoClassSummary", y),
        lambda _: caret.two_class_summary(data, levels),
        InR("caret::twoClassSummary(data, levels(data$obs))", {"data": data}, _SEEDED),
        {"scikit-learn": lambda _: metrics.roc_auc_score(y.codes == 0, first)},
    )


def _pre_processing(corpus: Labelled) -> Case:
    counts = corpus.counts(min_docfreq=5).matrix.toarray()
    x = pd.DataFrame(counts).rename(columns=lambda j: f"V{j + 1}")
    return Case(
        f"preProcess and its predict, {corpus.name}, {x.shape[0]:,} by {x.shape[1]:,}",
        lambda _: caret.pre_process(x).predict(x),
        InR("predict(caret::preProcess(x), x)", {"x": x}, _SEEDED),
        {"scikit-learn": lambda _: StandardScaler().fit_transform(x)},
    )


def _numbers(y: pd.Categorical, columns: str) -> pd.DataFrame:
    """Columns that tell something of the class."""
    noise = np.random.default_rng(3).normal(size=(len(y), len(columns)))
    return pd.DataFrame(noise + 2 * y.codes[:, None], columns=list(columns))


def _balanced(x: pd.DataFrame, y: pd.Categorical, size: int, replace: bool) -> pd.DataFrame:
    return x.assign(Class=y).groupby("Class", observed=True).sample(size, replace=replace)


def _sampling(large: pd.Categorical, uneven: pd.Categorical) -> Iterator[Case]:
    x = _numbers(large, "abcde")
    yield Case(
        _named("downSample", large),
        lambda _: caret.down_sample(x, large, random_state=SEED),
        InR("caret::downSample(x, y)", {"x": x, "y": large}, _SEEDED),
        {"pandas": lambda _: _balanced(x, large, np.bincount(large.codes).min(), False)},
    )
    few = _numbers(uneven, "abcde")
    yield Case(
        _named("upSample", uneven),
        lambda _: caret.up_sample(few, uneven, random_state=SEED),
        InR("caret::upSample(x, y)", {"x": few, "y": uneven}, _SEEDED),
        {"pandas": lambda _: _balanced(few, uneven, np.bincount(uneven.codes).max(), True)},
    )


def _stumps(y: pd.Categorical, repeats: int) -> Case:
    """Trees of one split on two columns, so that most of the work is train's own."""
    x, cps = _numbers(y, "ab"), [0, 0.01, 0.1]
    control = caret.train_control(
        "repeatedcv",
        10,
        repeats,
        class_probs=True,
        save_predictions="final",
        summary_function=caret.two_class_summary,
    )
    options = {"tune_grid": {"cp": cps}, "control": rpart_control(maxdepth=1), "random_state": SEED}
    code = """caret::train(x, y, "rpart", metric = "ROC", tuneGrid = data.frame(cp = cps),
        control = rpart::rpart.control(maxdepth = 1), trControl = caret::trainControl(
          "repeatedcv", 10, repeats, classProbs = TRUE, savePredictions = "final",
          summaryFunction = caret::twoClassSummary))"""

    def search(cores: int) -> Any:
        folds = model_selection.RepeatedStratifiedKFold(n_splits=10, n_repeats=repeats)
        stump, grid = DecisionTreeClassifier(max_depth=1), {"ccp_alpha": cps}
        tuned = model_selection.GridSearchCV(stump, grid, scoring="roc_auc", cv=folds, n_jobs=cores)
        return tuned.fit(x, y.codes)

    return Case(
        _named(f"train by ROC, stumps, {10 * repeats} folds", y),
        lambda cores: caret.train(x, y, "rpart", tr_control=control, n_jobs=cores, **options),
        InR(code, {"x": x, "y": y, "cps": cps, "repeats": repeats}, _SEEDED),
        {"scikit-learn": search},
    )


def _classifier(corpus: Labelled) -> Case:
    """Both sides make the same fits, which R has no way to make."""
    x, y, grid = corpus.counts().matrix, corpus.labels, {"alpha": [0.1, 0.5, 1.0]}
    options = {"tune_grid": grid, "tr_control": caret.train_control("cv", 5), "random_state": SEED}

    def search(cores: int) -> Any:
        return model_selection.GridSearchCV(MultinomialNB(), grid, n_jobs=cores).fit(x, y)

    return Case(
        f"train with scikit-learn's MultinomialNB, {corpus.name}",
        lambda cores: caret.train(x, y, MultinomialNB(), n_jobs=cores, **options),
        None,
        {"GridSearchCV": search},
    )
