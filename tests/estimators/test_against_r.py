import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from parity.data import read_messages
from parity.errors import InputError, UnsupportedError
from parity.estimators import (
    CaretFolds,
    IrlbaSVD,
    QuantedaTfidf,
    QuantedaVectorizer,
    RForestClassifier,
    RpartClassifier,
)
from parity.harness.bridge.from_r import from_r
from parity.harness.compare import Verdict, compare
from parity.port.base import RandomStream
from parity.port.quanteda import dfm, stopwords, tokens
from parity.workflows import BUNDLED_CORPUS

MESSAGES = read_messages(BUNDLED_CORPUS)
TEXTS, NEW = list(MESSAGES.texts[:300]), list(MESSAGES.texts[300:400])
# R sorts these as "ham", "Long", "Spam", and scikit-learn as "Long", "Spam", "ham".
LABELS = [
    "Spam" if label == "spam" else "Long" if len(text) > 70 else "ham"
    for label, text in zip(MESSAGES.labels, TEXTS, strict=False)
]
COUNT = """
count <- function(x) quanteda::dfm(quanteda::tokens_ngrams(quanteda::tokens_wordstem(
  quanteda::tokens_remove(quanteda::tokens_tolower(quanteda::tokens(x, remove_punct = TRUE)),
                          quanteda::stopwords())), 1:2))
counts <- quanteda::dfm_trim(count(texts), min_docfreq = 3)
later <- quanteda::dfm_match(count(new), quanteda::featnames(counts))
"""


def vectorizer():
    return QuantedaVectorizer(
        remove_punct=True, remove=stopwords(), stem="english", ngrams=(1, 2), min_docfreq=3
    )


def in_r(r, code):
    return r.eval(f"{COUNT}y <- factor(y); {code}", texts=TEXTS, new=NEW, y=LABELS).data


def test_counts_and_weights_are_quantedas(r):
    features, counts, weights, later = in_r(
        r,
        """
        idf <- quanteda::docfreq(counts, "inverse")
        later <- quanteda::dfm_weight(quanteda::dfm_weight(later, "prop"), weights = idf)
        cells <- lapply(list(counts, quanteda::dfm_tfidf(counts, "prop"), later), as.matrix)
        c(list(colnames(counts)), lapply(cells, unname))
        """,
    )
    steps = make_pipeline(vectorizer(), QuantedaTfidf(scheme_tf="prop"))
    found = [vectorizer().fit_transform(TEXTS), steps.fit_transform(TEXTS), steps.transform(NEW)]
    assert list(steps.get_feature_names_out()) == list(features.data)
    for theirs, ours in zip((counts, weights, later), found, strict=True):
        assert compare(theirs, ours).verdict == Verdict.IDENTICAL


def test_the_svd_is_irlbas_up_to_sign(r):
    d, v = in_r(r, "set.seed(1); irlba::irlba(t(as.matrix(counts)), 4, tol = 1e-12)[c('d', 'v')]")
    counts, svd = vectorizer().fit_transform(TEXTS), IrlbaSVD(4, random_state=1)
    rows = svd.fit_transform(counts)
    np.testing.assert_allclose(svd.singular_values_, d.array, rtol=1e-6)
    np.testing.assert_allclose(np.abs(rows.T @ np.asarray(from_r(v))), np.eye(4), atol=1e-6)
    np.testing.assert_allclose(svd.transform(counts), rows, atol=1e-12)


@pytest.mark.parametrize(
    ("classifier", "fit", "kind"),
    [
        (RpartClassifier(cp=0.002, random_state=7), "rpart::rpart(y ~ ., x, cp = 0.002)", "class"),
        (
            RForestClassifier(4, random_state=7),
            "randomForest::randomForest(x, y, ntree = 4)",
            "response",
        ),
    ],
    ids=["rpart", "forest with tied votes"],
)
def test_a_pickled_pipeline_predicts_as_r_does(r, classifier, fit, kind):
    classes, shares = in_r(
        r,
        f"""
        x <- as.data.frame(unname(as.matrix(counts)))
        later <- as.data.frame(unname(as.matrix(later)))
        set.seed(7); fit <- {fit}
        list(as.character(predict(fit, later, type = "{kind}")),
             unname(unclass(predict(fit, later, type = "prob"))[, c("Long", "Spam", "ham")]))
        """,
    )
    model = pickle.loads(pickle.dumps(make_pipeline(vectorizer(), classifier).fit(TEXTS, LABELS)))
    assert list(model.classes_) == ["Long", "Spam", "ham"]
    assert compare(shares, model.predict_proba(NEW)).verdict == Verdict.IDENTICAL
    assert list(model.predict(NEW)) == list(model.predict(NEW)) == list(classes.data)


def test_a_grid_search_scores_as_train_does(r):
    (accuracies,) = in_r(
        r,
        """
        x <- as.data.frame(unname(as.matrix(counts))); set.seed(3)
        list(caret::train(x, y, "rpart", tuneGrid = data.frame(cp = 0.01),
                          trControl = caret::trainControl("repeatedcv", 3, 2))$results$Accuracy)
        """,
    )
    folds = CaretFolds(3, 2, drawn_by="train", random_state=3)
    search = GridSearchCV(RpartClassifier(xval=0), {"cp": [0.01, 0.9]}, cv=folds)
    search.fit(vectorizer().fit_transform(TEXTS), LABELS)
    assert search.best_params_ == {"cp": 0.01}
    assert search.best_score_ == pytest.approx(accuracies.scalar, abs=1e-15)


@pytest.mark.parametrize(
    ("y", "as_in_r"),
    [
        (LABELS, "y"),
        (pd.Categorical(LABELS, ["Spam", "ham", "Long"]), "y"),
        ([len(label) for label in LABELS], "factor(y)"),
        ([len(text) / 3 for text in TEXTS], "y"),
        (["a", "a", "b", "b", "c", "c"], "y"),
    ],
    ids=["text", "levels in their own order", "whole numbers", "other numbers", "empty folds"],
)
def test_the_folds_are_carets(r, y, as_in_r):
    expected = r.eval(f"set.seed(4); caret::createMultiFolds({as_in_r}, 5, 2)", y=y).data
    folds = CaretFolds(5, 2, random_state=RandomStream(4))
    assert folds.get_n_splits(y, y) == len(expected)
    for theirs, (rows, held_out) in zip(expected, folds.split(y, y), strict=True):
        assert list(rows + 1) == list(theirs.array)
        assert sorted([*rows, *held_out]) == list(range(len(y)))


def test_a_search_may_tune_the_text_steps():
    steps = make_pipeline(vectorizer(), QuantedaTfidf(), IrlbaSVD(3), RForestClassifier(5))
    grid = {"quantedavectorizer__ngrams": [1, (1, 2)]}
    search = GridSearchCV(steps, grid, cv=CaretFolds(2), error_score="raise")
    search.fit(pd.Series(TEXTS, ["repeated"] * len(TEXTS)), LABELS)
    assert set(search.predict(NEW)) == set(LABELS)


def test_a_dfm_brings_its_feature_names():
    counts = dfm(tokens(TEXTS))
    tree = RpartClassifier().fit(counts, LABELS)
    assert list(tree.feature_names_in_) == counts.features
    assert (
        counts.features[tree.feature_importances_.argmax()]
        == tree.model_.variable_importance.index[0]
    )
    with pytest.raises(ValueError, match="feature names should match"):
        tree.predict(dfm(tokens(NEW)))


def test_what_cannot_be_done_is_refused():
    with pytest.raises(InputError, match="single text"):
        QuantedaVectorizer().fit("one text")
    with pytest.raises(InputError, match="stopwords"):
        QuantedaVectorizer(remove="english").fit(TEXTS)
    with pytest.raises(UnsupportedError, match="groups"):
        next(CaretFolds().split(TEXTS, LABELS, groups=LABELS))


def test_a_word_that_no_training_row_has_counts_for_nothing(r):
    """As when the texts are counted once, before they are cut into folds."""
    seen, new = np.array([[1.0, 0, 0], [1, 2, 0], [0, 1, 0]]), np.ones((1, 3))
    idf = r.eval("quanteda::docfreq(quanteda::as.dfm(x), 'inverse')", x=seen).array
    assert np.isinf(idf[2])
    assert QuantedaTfidf().fit(seen).transform(new).toarray().tolist() == [[*idf[:2], 0]]
