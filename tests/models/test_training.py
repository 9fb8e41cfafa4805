import numpy as np
import pandas as pd
import pytest
from distributed import LocalCluster

from parity import models
from parity.data import read_messages
from parity.errors import InputError
from parity.harness.bridge.from_r import shaped
from parity.harness.compare.rules import RULES
from parity.models.learners import COMPLEXITIES
from parity.port.quanteda import tokenizer

KINDS = ["rf", "rpart", "nb", "glmnet"]
ODD = ["", " ", "#tag\u0301 free prize", "see www.a.example", "\ue001 a\0b \ud800", "你好" * 50]
ODD.append("a" + "\u0301" * 2000)
COUNTS = """
library(quanteda)
count <- function(texts) {
  tokens(texts, remove_punct = TRUE, remove_numbers = TRUE, remove_symbols = TRUE,
         split_hyphens = TRUE) |>
    tokens_tolower() |> tokens_remove(stopwords()) |> tokens_wordstem() |> tokens_ngrams(1:2) |>
    dfm()
}
set.seed(5)
labels <- factor(labels)
rows <- as.vector(caret::createDataPartition(labels, p = 0.7, list = FALSE))
y <- labels[rows]
counts <- count(texts[rows])
terms <- featnames(counts)[sort(order(-colSums(counts))[1:300])]
counts <- dfm_match(count(texts), terms)
weights <- dfm_weight(dfm_weight(counts, "prop"), weights = docfreq(counts[rows, ], "inverse"),
                      force = TRUE)
"""


def same(a, b):
    pd.testing.assert_frame_equal(a, b, check_exact=True)


def in_r(r, messages, code, **values):
    return r.eval(COUNTS + code, texts=messages.texts, labels=messages.labels, **values)


@pytest.mark.parametrize("kind", KINDS)
def test_a_saved_model_predicts_as_the_original(trained, reloaded, messages, kind):
    model, texts = trained(kind).model, [*messages.texts, *ODD]
    same(reloaded(model).predict(texts), model.predict(texts))


@pytest.mark.parametrize("kind", KINDS)
def test_a_prediction_depends_on_nothing_but_its_text(trained, messages, monkeypatch, kind):
    model, texts = trained(kind).model, pd.Series([*ODD, *messages.texts], dtype=object)
    together = model.predict(texts)
    same(pd.concat([model.predict(texts[i : i + 1]) for i in range(40)]), together[:40])
    same(model.predict(texts[::-1])[::-1], together)
    monkeypatch.setattr(tokenizer, "CACHE_FROM", 0)
    monkeypatch.setattr("parity.models.model._ROWS_AT_ONCE", 333)
    same(model.predict(texts), together)


def test_a_tie_in_a_forest_goes_to_the_first_class(messages):
    model = models.train(messages.texts, messages.labels, vectors=4, trees=2).model
    tied = model.predict(messages.texts).query("p_ham == p_spam")
    assert len(tied) > 10
    assert set(tied["label"]) == {"ham"}


@pytest.mark.parametrize("kind", KINDS)
def test_the_scores_are_those_of_the_saved_model_on_unseen_rows(trained, messages, kind):
    training = trained(kind)
    assert sorted([*training.train_rows, *training.held_out_rows]) == [*range(len(messages.texts))]
    truth = np.take(messages.labels, training.held_out_rows)
    found = training.model.predict(np.take(messages.texts, training.held_out_rows))["label"]
    assert training.accuracy == np.mean(found == truth) > np.mean(truth == "ham")
    assert training.scores.loc["spam", "recall"] == np.mean(found[truth == "spam"] == "spam")
    assert f"the {len(training.train_rows)} training rows" in training.model.origin


def test_the_split_terms_weights_and_vectors_are_r_s(r, trained, reloaded, messages):
    training = trained("rf")
    text = reloaded(training.model).text
    code = (
        "list(rows = rows, terms = terms, weights = as.matrix(weights), d = svd(weights[rows, ])$d)"
    )
    theirs = in_r(r, messages, code)
    assert np.array_equal(theirs["rows"].array - 1, training.train_rows)
    assert theirs["terms"].data == text.terms
    ours = text.weigh(text.words.count(messages.texts)).toarray()
    assert np.array_equal(shaped(theirs["weights"]), ours)
    np.testing.assert_allclose(text.lsa.d, theirs["d"].array[:8], rtol=1e-6)


TUNE = """
set.seed(5); caret::createDataPartition(labels, p = 0.7)
irlba::irlba(t(as.matrix(weights[rows, ])), nv = 8, maxit = 600)
colnames(x) <- colnames(new) <- paste0("V", 1:10)
tuned <- function(...) caret::train(x, y, trControl = caret::trainControl("cv", 3), ...)
"""
FITS = {
    "rpart": "fit <- tuned(method = 'rpart', tuneGrid = data.frame(cp = cp))",
    "rf": """
        best <- tuned(method = 'rf', tuneGrid = data.frame(mtry = c(1, 3, 6)), ntree = 20)$bestTune
        fit <- randomForest::randomForest(x, y, ntree = 20, mtry = best$mtry)
    """,
}


@pytest.mark.parametrize("kind", FITS)
def test_saved_trees_are_those_that_r_grows_on_the_same_numbers(
    r, reloaded, messages, monkeypatch, kind
):
    seen, tuned = [], models.learners._tuned
    monkeypatch.setattr(
        models.learners, "_tuned", lambda *a, **k: seen.append(a[1]) or tuned(*a, **k)
    )
    settings = {"features": 300, "vectors": 8, "trees": 20 if kind == "rf" else None}
    model = models.train(messages.texts, messages.labels, kind, random_state=5, **settings).model
    model = reloaded(model)
    code = f"{TUNE}\n{FITS[kind]}\nas.matrix(predict(fit, new, type = 'prob'))"
    new = model.text.apply(messages.texts)
    theirs = in_r(r, messages, code, x=seen[0], new=new, cp=list(map(float, COMPLEXITIES)))
    assert np.array_equal(shaped(theirs), model.predict(messages.texts).iloc[:, 1:])


def test_saved_naive_bayes_is_the_formula_on_r_s_counts(r, trained, reloaded, messages):
    """The pinned R lacks quanteda.textmodels."""
    code = """
        x <- as.matrix(counts)
        totals <- rowsum(x[rows, ], y) + 1
        scores <- t(log(totals / rowSums(totals)) %*% t(x) + log(c(table(y)) / length(y)))
        odds <- exp(scores - apply(scores, 1, max))
        odds / rowSums(odds)
    """
    ours = reloaded(trained("nb").model).predict(messages.texts).iloc[:, 1:]
    theirs = shaped(in_r(r, messages, code))
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=RULES["rounding"].absolute)


def test_the_saved_elastic_net_is_r_s(r, trained, reloaded, messages):
    code = """
        x <- as(weights, "dgCMatrix")
        fit <- glmnet::cv.glmnet(x[rows, ], y, family = "binomial", alpha = 0.1, nlambda = 30,
                                 lambda.min.ratio = 0.003, foldid = caret::createFolds(y, 3, FALSE))
        predict(fit, x, s = "lambda.min", type = "response")
    """
    ours = reloaded(trained("glmnet").model).predict(messages.texts)["p_spam"]
    assert np.array_equal(in_r(r, messages, code).array, ours)


def test_only_a_forest_takes_a_seed_to_predict(trained):
    with pytest.raises(InputError, match="leave out --seed"):
        trained("nb").model.predict("a text", random_state=1)


def test_the_same_seed_gives_the_same_file(messages, tmp_path):
    def saved(seed):
        options = {"vectors": 4, "trees": 5, "features": 100, "random_state": seed}
        models.save(models.train(messages.texts, messages.labels, **options).model, tmp_path / "m")
        return (tmp_path / "m").read_bytes()

    assert saved(1) == saved(1) != saved(2)


def test_a_cluster_gives_the_same_model(trained, messages):
    unseen = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    where = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    options = {"features": 300, "vectors": 8, "trees": 20, "random_state": 5}
    with LocalCluster(n_workers=1, processes=False, scheduler_kwargs=unseen, **where) as cluster:
        address = cluster.scheduler_address
        model = models.train(messages.texts, messages.labels, scheduler=address, **options).model
        assert cluster.scheduler.n_tasks >= 3
    same(model.predict(messages.texts), trained("rf").model.predict(messages.texts))


def test_all_rows(trained, messages):
    options = {"features": 300, "random_state": 5, "all_rows": True}
    training = models.train(messages.texts, messages.labels, "nb", **options)
    assert training.accuracy == trained("nb").accuracy
    assert training.model.predictor.priors[0] == messages.labels.count("ham") / 1000
    assert "all 1,000 rows" in training.model.origin


@pytest.mark.parametrize("kind", KINDS)
def test_a_few_rows_in_three_classes_and_another_language(kind):
    sentences = {"a": "die Häuser und {}", "b": "的 猫 喜欢 鱼 {}", "c": "Katzen laufen {}"}
    rows = [(c, text.format(word)) for c, text in sentences.items() for word in "pqrstuvw"]
    labels, texts = zip(*rows, strict=True)
    model = models.train(texts * 3, labels * 3, kind, language="de").model
    assert {"haus", "katz_lauf"} <= set(model.text.terms)
    assert "und" not in model.text.terms
    assert list(model.predict(["ein Haus p", "猫 喜欢 鱼 q"])["label"]) == ["a", "b"]


@pytest.mark.parametrize("kind", KINDS)
def test_the_smallest_corpus_is_learned_or_refused_in_plain_words(kind):
    texts = ["win cash", "win prize", "free cash", "free prize", "see mum", "see dad"]
    try:
        assert len(models.train(texts, [*"aaaabb"], kind).model.predict(texts)) == 6
    except InputError as error:
        assert "rows of each class" in str(error)  # noqa: PT017


def test_many_classes(shared):
    data = read_messages(shared / "data" / "banking77.csv")
    training = models.train(data.texts[::3], data.labels[::3], "nb")
    assert len(training.model.classes) == 77
    assert training.accuracy > 0.4


def test_explanations_are_each_word_s_part_of_the_log_odds(trained):
    model = trained("nb").model
    (words,) = model.explain("free prize free")
    with_words, without = model.predict(["free prize free", ""]).iloc[:, 1:].to_numpy()
    shift = np.log(with_words[1] / with_words[0]) - np.log(without[1] / without[0])
    assert [word for word, _ in words][:2] == ["free", "prize"]
    assert sum(weight for _, weight in words) == pytest.approx(shift)
    assert model.explain(["", "qqq"]) == [[], []]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"model": "svm"}, "no model 'svm'"),
        ({"trees": 5}, "--trees does not apply"),
        ({"scheduler": "somewhere"}, "--scheduler does not apply"),
        ({"model": "rf", "trees": 0}, "--trees must be"),
        ({"features": -1}, "--features must be"),
        ({"language": "klingon"}, "--language is none or one of"),
        ({"labels": [*"aaaabbb"]}, "a label to each"),
        ({"labels": [*"aaaaaaab"]}, "at least 2 rows, unlike 'b'"),
        ({"labels": [*"aabbccdd"]}, "too few rows"),
        ({"texts": ["the"] * 8}, "nothing but stop words"),
        ({"texts": [1] * 8}, "not a string"),
        ({"model": "rf", "texts": ["cat dog"] * 8}, "the same words"),
    ],
)
def test_refusals(changes, cause):
    given = {"texts": [f"cat dog{c}" for c in "abcdefgh"], "labels": [*"aaaabbbb"], "model": "nb"}
    with pytest.raises(InputError, match=cause):
        models.train(**given | changes)
