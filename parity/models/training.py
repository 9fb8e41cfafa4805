"""Fit the LSA workflow's pipeline to labelled texts, and score it on some that it never saw."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from parity.data.table import shown
from parity.errors import InputError
from parity.models.learners import LEARNERS, Lesson
from parity.models.model import MOST_CLASSES, Model, as_texts
from parity.models.steps import Lower, Ngrams, Select, Split, Stem, Step
from parity.models.text import Text, Words
from parity.port.base import factor, get_stream
from parity.port.base.random import RandomState
from parity.port.flags import checks_flags
from parity.port.quanteda import Dfm, dfm_match, stopwords
from parity.port.quanteda.stemming import CODES, LANGUAGES
from parity.port.quanteda.stop_lists import NAMES

TRAINING_SHARE = 0.7


@dataclass(frozen=True, eq=False)
class Training:
    """A model, and how a model of the `train_rows` did on the `held_out_rows`.

    `scores` has each class's precision, recall, F1 and number of held-out rows.
    """

    model: Model
    train_rows: np.ndarray
    held_out_rows: np.ndarray
    accuracy: float
    kappa: float
    scores: pd.DataFrame


@checks_flags
def train(
    texts: Any,
    labels: Any,
    model: str = "rf",
    *,
    language: str = "english",
    features: int = 10_000,
    vectors: int | None = None,
    trees: int | None = None,
    all_rows: bool = False,
    scheduler: str | None = None,
    random_state: RandomState = 32984,
    show: Callable[[str], None] = lambda _: None,
) -> Training:
    """Fit "rf", "rpart", "nb" or "glmnet" to 70% of each class, and score it on the rest.

    The arguments are the options of ``parity train``. With `all_rows`, the model is then fitted
    again, to every row. `show` is told what is happening.
    """
    from parity.port.caret import create_data_partition

    settings = _settings(model, features, vectors=vectors, trees=trees, scheduler=scheduler)
    words, stream = _words(language), get_stream(random_state)
    texts = np.array(as_texts(texts), object)
    labels = _classes(labels, len(texts))

    def fit(rows: np.ndarray, which: str) -> Model:
        show("Counting the words")
        chosen = texts[rows].tolist()
        counts = _commonest(words.count(chosen), features)
        text = Text(words=words, terms=counts.features)
        lesson = Lesson(chosen, labels[rows], text, counts, stream, show)
        learned = LEARNERS[model][0](replace(lesson, **settings))
        return Model(
            origin=f"{learned.description} of {len(text.terms):,} terms, fitted to {which}",
            classes=list(labels.categories),
            text=learned.text,
            predictor=learned.predictor,
        )

    rows = create_data_partition(labels, p=TRAINING_SHARE, list=False, random_state=stream)
    held_out = np.delete(np.arange(len(labels)), rows)
    if not len(held_out):
        raise InputError("There are too few rows to hold any out; a class needs four.")
    fitted = fit(rows, f"the {len(rows):,} training rows of {len(labels):,}")
    scores = _scores(fitted.predict(texts[held_out])["label"].array, labels[held_out])
    if all_rows:
        fitted = fit(np.arange(len(labels)), f"all {len(labels):,} rows")
    return Training(fitted, rows, held_out, *scores)


def _settings(model: str, features: int, **given: Any) -> dict[str, Any]:
    if model not in LEARNERS:
        raise InputError(f"There is no model {model!r}; choose from {', '.join(LEARNERS)}.")
    settings = {name: value for name, value in given.items() if value is not None}
    if unused := [name for name in settings if name not in LEARNERS[model][1]]:
        raise InputError(f"--{unused[0]} does not apply to the model {model}; leave it out.")
    for name, value in {"features": features or 2, **settings}.items():
        least = 2 if name == "features" else 1
        if name != "scheduler" and not (isinstance(value, int) and least <= value < 2**31):
            raise InputError(f"--{name} must be a whole number of at least {least}, not {value!r}.")
    return settings


def _words(language: str) -> Words:
    steps: list[Step] = [Lower()]
    if language != "none":
        if (name := LANGUAGES.get(language.lower())) is None:
            raise InputError(f"--language is none or one of {', '.join(CODES)}, not {language!r}.")
        if name in NAMES:
            steps.append(Select(pattern=stopwords(name), selection="remove"))
        steps.append(Stem(language=name))
    split = Split(remove_punct=True, remove_numbers=True, remove_symbols=True, split_hyphens=True)
    return Words(split=split, steps=[*steps, Ngrams(n=[1, 2])])


def _classes(labels: Any, count: int) -> pd.Categorical:
    classes = factor(labels)
    if len(classes) != count or np.any(classes.codes < 0):
        raise InputError(f"Give a label to each of the {count:,} texts.")
    sizes = classes.value_counts()
    if not 2 <= len(sizes) <= MOST_CLASSES:
        raise InputError(f"There must be from 2 to {MOST_CLASSES:,} classes, not {len(sizes):,}.")
    if sizes.min() < 2:
        raise InputError(f"A class needs at least 2 rows, unlike {shown(sizes.idxmin())}.")
    return classes


def _commonest(counts: Dfm, most: int) -> Dfm:
    """Of terms that are equally common, those that came first. 0 keeps them all."""
    if len(counts.features) < 2:
        raise InputError("The texts hold almost nothing but stop words, numbers and punctuation.")
    order = np.argsort(-counts.matrix.sum(axis=0), kind="stable")
    return dfm_match(counts, [counts.features[j] for j in np.sort(order[: most or None])])


def _scores(predicted: pd.Categorical, truth: pd.Categorical) -> tuple[float, float, pd.DataFrame]:
    """A share of no rows is missing."""
    from parity.port.caret.metrics import class_scores

    classes = len(truth.categories)
    hits, called, actual = (
        np.bincount(codes, minlength=classes).astype(float)
        for codes in (truth.codes[predicted == truth], predicted.codes, truth.codes)
    )
    accuracy, kappa = class_scores(predicted.codes, truth.codes, classes)
    with np.errstate(invalid="ignore"):
        scores = {
            "precision": hits / called,
            "recall": hits / actual,
            "F1": 2 * hits / (called + actual),
            "rows": actual.astype(np.int64),
        }
    return float(accuracy), float(kappa), pd.DataFrame(scores, truth.categories)
