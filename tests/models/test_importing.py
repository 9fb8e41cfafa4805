import io

import numpy as np
import pandas as pd
import pytest

from parity import models
from parity.errors import InputError, ParityError, UnsupportedError
from parity.harness.bridge.from_r import shaped
from parity.harness.compare.rules import RULES
from parity.models.importing import import_fit
from parity.models.tree import Tree

DATA = """
library(caret); library(rpart); library(randomForest)
set.seed(3)
made <- function(n) {
  d <- data.frame(x = rnorm(n), z = runif(n) * 100, k = sample(0:3, n, TRUE),
                  f = factor(sample(c("u", "v", "w", "x y"), n, TRUE)),
                  o = ordered(sample(c("lo", "mid", "hi"), n, TRUE), c("lo", "mid", "hi")),
                  s = sample(c("p", "q"), n, TRUE), l = runif(n) > 0.5, flat = 1)
  d$value <- d$x + d$z / 50 + (d$f == "v") + as.integer(d$o) / 2 + d$l + (d$s == "p") + rnorm(n)
  d$two <- factor(ifelse(d$value > 3, "yes", "no"), c("yes", "no"))
  d$three <- cut(d$value, c(-Inf, 2.5, 4, Inf), c("low", "middle", "high"))
  d
}
d <- made(200); new <- made(120)
tr <- function(...) train(..., trControl = trainControl("none"))
both <- c("center", "scale"); cp <- data.frame(cp = 0.001); mtry <- data.frame(mtry = 2)
lambda <- data.frame(alpha = 0.5, lambda = 0.0123)
"""
HOLES = "new$x[1:30] <- NA; new$f[20:50] <- NA;"
FITS = {
    "rpart": f"{HOLES} rpart(three ~ x + z + k + f + o + s + l, d, cp = 0, minsplit = 5)",
    "rpart with a prior": "rpart(two ~ . - value - three, d, parms = list(prior = c(0.9, 0.1)))",
    "rpart without surrogates": f"{HOLES} rpart(two ~ x + f + z, d, usesurrogate = 0)",
    "rpart stump": "rpart(two ~ flat, d)",
    "rpart regression": f"{HOLES} rpart(value ~ x + z + f + o, d, cp = 0.001)",
    "forest": "randomForest(three ~ x + z + f + l, d, ntree = 31, proximity = TRUE)",
    "forest of x and y": "randomForest(d[1:5], d$two, ntree = 31, cutoff = c(0.3, 0.7))",
    "forest regression": "randomForest(value ~ x + z + f, d, ntree = 11)",
    "caret rpart": "tr(three ~ x + f + o + s + l, d, 'rpart', tuneGrid = cp, preProcess = both)",
    "caret rpart of x and y": "tr(d[1:5], d$two, 'rpart', tuneGrid = cp, preProcess = 'scale')",
    "caret rf": "tr(two ~ x + f + o + l + flat, d, 'rf', ntree = 31, preProcess = c('zv', both))",
    "caret rf of x and y": "tr(d[c(1:5, 8)], d$three, 'rf', ntree = 9, preProcess = c('zv', both))",
    "caret rf regression": "tr(value ~ x + f, d, 'rf', ntree = 11, tuneGrid = mtry)",
    "caret glmnet": "tr(two ~ x + z + f + o, d, 'glmnet', tuneGrid = lambda, preProcess = both)",
    "caret glmnet of three": "tr(d[1:3], d$three, 'glmnet', tuneGrid = lambda)",
    "caret glmnet regression": "tr(value ~ x + z + s, d, 'glmnet', tuneGrid = lambda)",
    "caret glm": "tr(two ~ x + z + f + o + s + l + flat, d, 'glm', preProcess = 'center')",
    "caret glm of x and y": "tr(d[1:7], d$two, 'glm', preProcess = both)",
    "caret glm regression": "tr(value ~ x + f - 1, d, 'glm')",
}
SAVE_NEW = """
write.csv(new, file.path(folder, "new.csv"))
new[1:3] <- read.csv(file.path(folder, "new.csv"))[2:4]
"""
ANSWERS = """
saveRDS(fit, file.path(folder, "fit.rds"))
if (is.numeric(usual <- predict(fit, new)) && !is.matrix(usual)) list(cells = cbind(usual)) else {
  labels <- if (is.matrix(usual)) predict(fit, new, type = "class") else usual
  list(cells = as.matrix(predict(fit, new, type = "prob")), labels = as.character(labels))
}
"""


def saved_fit(r, folder, code, then="saveRDS(fit, file.path(folder, 'fit.rds'))"):
    return r.eval(f"{DATA}\nfit <- {{ {code} }}\n{then}", folder=str(folder))


def assert_agrees(ours, theirs, *, exactly=True):
    cells, expected = ours.drop(columns="label", errors="ignore"), shaped(theirs["cells"])
    bound = 0 if exactly else RULES["rounding"].absolute
    np.testing.assert_allclose(cells.to_numpy(float), expected, rtol=0, atol=bound)
    if "label" in ours:
        ranked = np.sort(expected)
        clear = ranked[:, -1] > ranked[:, -2]
        assert list(ours["label"][clear]) == list(np.array(theirs["labels"].data)[clear])


@pytest.mark.parametrize("name", FITS)
def test_an_imported_fit_predicts_as_it_does_in_r(r, tmp_path, reloaded, predictions, name):
    theirs = saved_fit(r, tmp_path, FITS[name], SAVE_NEW + ANSWERS)
    imported = import_fit(tmp_path / "fit.rds", r=r)
    is_exact = "glm" not in name.split()
    assert "identical" in imported.agreement or not is_exact
    assert_agrees(
        predictions(reloaded(imported.model), tmp_path / "new.csv"), theirs, exactly=is_exact
    )


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("lm(value ~ x, d)", "class lm"),
        ("list(rpart(two ~ x, d))", "class list"),
        ("tr(two ~ x, d, 'knn', tuneLength = 1)", "method 'knn'"),
        ("tr(two ~ x + z, d, 'glm', preProcess = 'pca')", "preProcess's 'pca'"),
        ("tr(two ~ x, d, 'glm', family = binomial('probit'))", "binomial probit"),
        ("tr(two ~ x * z, d, 'glm')", "term x:z"),
        ("rpart(two ~ log(z), d)", r"term log\(z\)"),
        ("rpart(k ~ x, d, method = 'poisson')", "poisson"),
        ("randomForest(two ~ x + o, d, ntree = 3)", "ordered column 'o'"),
        ("randomForest(two ~ x + s, d, ntree = 3)", "character column 's'"),
        ("randomForest(two ~ x, d, ntree = 3, keep.forest = FALSE)", "keep.forest"),
        ("rpart(three ~ x, d[d$three != 'high', ])", "droplevels"),
        (
            "train(z ~ x, d, 'glm', trControl = trainControl('none', predictionBounds = c(0, NA)))",
            "predictionBounds",
        ),
        ("d$day <- Sys.Date() + d$k; rpart(two ~ day, d)", "Column 'day'"),
    ],
)
def test_what_is_not_imported_is_named(r, tmp_path, code, cause):
    saved_fit(r, tmp_path, code)
    with pytest.raises(ParityError, match=rf"fit\.rds: .*{cause}"):
        import_fit(tmp_path / "fit.rds", r=r)


def test_a_fit_that_predicts_in_its_own_way_is_caught_by_the_trial(r, tmp_path):
    own = "fit$modelInfo$predict <- function(modelFit, newdata, ...) rep('no', nrow(newdata))"
    saved_fit(r, tmp_path, f"fit <- tr(two ~ x, d, 'rpart', tuneGrid = cp); {own}; fit")
    with pytest.raises(UnsupportedError, match="predicts differently in R"):
        import_fit(tmp_path / "fit.rds", r=r)


@pytest.mark.parametrize(
    "code",
    [
        "randomForest(three ~ x + z, d, ntree = 4)",
        "randomForest(d[1:3], d$two, ntree = 4, cutoff = c(0.25, 0.75))",
        "tr(three ~ x + f, d, 'rf', ntree = 2, tuneGrid = mtry)",
    ],
)
def test_with_a_seed_tied_votes_are_drawn_as_in_r(r, run_parity, tmp_path, monkeypatch, code):
    then = (
        "saveRDS(fit, file.path(folder, 'fit.rds')); set.seed(8); as.character(predict(fit, new))"
    )
    theirs = saved_fit(r, tmp_path, code, SAVE_NEW + then).data
    imported = import_fit(tmp_path / "fit.rds", r=r)
    assert "--seed" in imported.agreement
    monkeypatch.setattr("parity.models.model._ROWS_AT_ONCE", 50)
    table = pd.read_csv(tmp_path / "new.csv")
    assert list(imported.model.predict(table, random_state=8)["label"]) == theirs
    assert list(imported.model.predict(table)["label"]) != theirs
    models.save(imported.model, tmp_path / "m")
    run_parity(tmp_path, "predict", "m", "new.csv", "--seed", 8, "-o", "out.csv")
    assert list(pd.read_csv(tmp_path / "out.csv")["label"]) == theirs


def test_a_leaf_with_no_class_gives_no_vote_to_another_row(r, tmp_path):
    code = """
        fit <- randomForest(two ~ x + f, d, ntree = 9)
        fit$forest$nodepred[which(fit$forest$nodestatus[, 1] == -1)[1:8], 1] <- 0L
        fit
    """
    saved_fit(r, tmp_path, code)
    model = import_fit(tmp_path / "fit.rds", r=r).model
    table = pd.DataFrame({"x": np.linspace(-2, 2, 40), "f": ["u", "v", "w", "x y"] * 10})
    assert set(model.predictor.votes(model.columns.apply(model.values_of(table))).sum(1)) == {8, 9}
    assert model.predict(table[::-1])[::-1].equals(model.predict(table))


@pytest.fixture(scope="module")
def forest(r, tmp_path_factory):
    folder = tmp_path_factory.mktemp("forest")
    code = "names(d)[1] <- 'X2nd'; randomForest(two ~ X2nd + f + l, d, ntree = 5)"
    saved_fit(r, folder, code)
    return import_fit(folder / "fit.rds", r=r).model


@pytest.mark.parametrize(
    "content",
    [
        "l,other,f,2nd\nTRUE,a,v,0.5\nFALSE,b,x y,-1\n",
        "Export\n\nx2nd ; F;L\n0.5;v;1\n-1;x y;0\n",
        '{"X2nd": 0.5, "f": "v", "l": true}\n{"f": "x y", "l": false, "X2nd": -1}\n',
    ],
)
def test_columns_are_found_by_name(forest, predictions, content):
    table = pd.DataFrame({"X2nd": [0.5, -1], "f": ["v", "x y"], "l": [True, False]})
    found = predictions(forest, io.BytesIO(content.encode()))
    assert found.to_numpy().tolist() == forest.predict(table).to_numpy().tolist()


def test_a_row_with_a_missing_value_keeps_its_place(forest):
    out, rows = io.BytesIO(), b"X2nd,f,l\nNA,v,1\n1,v,1\n1,,1\nInf,v,1\n"
    assert "3 left blank" in str(models.predict_file(forest, io.BytesIO(rows), out))
    assert [line == b",," for line in out.getvalue().split()] == [False, True, False, True, True]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("X2nd,f,l\n1,v,1\n1,q,1\n", r"'q' in column 'f' \(line 3\) is none of the levels"),
        ("X2nd;f;l\n1;v;1\n1,5;v;1\n", r"'1,5' in column 'X2nd' \(line 3\) is not a number"),
        ("X2nd,l\n1,1\n", "lacks 'f'"),
        ("X2nd,f,l\n1,v\n", "too few cells in line 2"),
        ("Win a prize\nSee you\n", "--steps and --dfm"),
    ],
)
def test_a_table_that_does_not_fit(forest, predictions, content, cause):
    with pytest.raises(InputError, match=cause):
        predictions(forest, io.BytesIO(content.encode()))


TEXT_FIT = """
library(quanteda)
count <- function(texts) eval(str2lang(paste("texts |>", counting)))
counts <- dfm_trim(count(texts[1:300]), min_docfreq = 4)
saveRDS(counts, file.path(folder, "counts.rds"))
table <- function(texts) {
  x <- dfm_match(count(texts), featnames(counts))
  idf <- docfreq(counts, "inverse")
  if (weighted) x <- dfm_weight(dfm_weight(x, "prop"), weights = idf, force = TRUE)
  data.frame(as.matrix(x), check.names = renamed)
}
x <- table(texts[1:300]); y <- factor(labels[1:300]); new <- table(texts[-(1:300)])
"""
CLEANING = "tokens(remove_punct = TRUE) |> tokens_remove(stopwords('en'), min_nchar = 2) |> "


@pytest.mark.parametrize(
    ("counting", "weighted", "renamed", "code"),
    [
        ("tokens() |> dfm()", False, True, "rpart(y ~ ., cbind(x, y), cp = 0, minsplit = 4)"),
        (
            CLEANING + "tokens_wordstem() |> tokens_ngrams(1:2) |> dfm()",
            True,
            False,
            "randomForest(x[-(1:5)], y, ntree = 11)",
        ),
        (
            "tokens(remove_num = TRUE) %>% dfm() %>% dfm_remove('a*') %>% dfm_wordstem()",
            True,
            True,
            "tr(y ~ ., cbind(x, y), 'glmnet', tuneGrid = lambda, preProcess = both)",
        ),
    ],
)
def test_a_fit_on_words_predicts_from_texts(
    r, tmp_path, reloaded, messages, counting, weighted, renamed, code
):
    theirs = r.eval(
        "\n".join([DATA, TEXT_FIT, f"fit <- {code}", ANSWERS]),
        folder=str(tmp_path),
        texts=messages.texts[:500],
        labels=messages.labels,
        counting=counting,
        weighted=weighted,
        renamed=renamed,
    )
    steps = counting + " |> dfm_tfidf(scheme_tf = 'prop')" * weighted
    imported = import_fit(tmp_path / "fit.rds", steps=steps, dfm=tmp_path / "counts.rds", r=r)
    assert_agrees(reloaded(imported.model).predict(messages.texts[300:500]), theirs)


@pytest.fixture(scope="module")
def words(r, tmp_path_factory):
    folder = tmp_path_factory.mktemp("words")
    code = """
        counts <- quanteda::dfm(quanteda::tokens(rep(c("win cash", "see you"), 15)))
        keep <- function(x, name) saveRDS(x, file.path(folder, name))
        keep(counts, "counts.rds"); keep(quanteda::dfm_tfidf(counts), "weighted.rds")
        keep(counts[, 2:4], "fewer.rds")
        rpart(y ~ ., data.frame(as.matrix(counts), y = factor(rep(c("spam", "ham"), 15))))
    """
    saved_fit(r, folder, code)
    return folder


@pytest.mark.parametrize(
    ("steps", "dfm", "cause"),
    [
        ("tokens() |> dfm()", None, "both --steps and --dfm"),
        ("tokens() |> dfm()", "weighted.rds", "is weighted"),
        ("tokens() |> dfm()", "fewer.rds", "not features of .*'win'"),
        ("tokens() |> dfm()", "fit.rds", "not quanteda's dfm"),
        ("tokens(", "counts.rds", "joined by"),
        ("dfm()", "counts.rds", "begin with tokens"),
        ("dfm_tfidf()", "counts.rds", "begin with tokens"),
        ("tokens() |> toupper() |> dfm()", "counts.rds", "toupper is not"),
        ("tokens() |> dfm() |> dfm_trim(2)", "counts.rds", "dfm_trim is not supported"),
        ("tokens(remove_twitter = TRUE) |> dfm()", "counts.rds", "remove_twitter is not"),
        ("tokens('sentence') |> dfm()", "counts.rds", "tokens's what"),
        ("tokens() |> tokens_remove(phrase('a b')) |> dfm()", "counts.rds", "pattern of"),
        ("tokens() |> dfm() |> dfm_weight('propmax')", "counts.rds", "'propmax' is not"),
    ],
)
def test_text_steps_are_never_guessed(r, words, steps, dfm, cause):
    with pytest.raises(ParityError, match=cause):
        import_fit(words / "fit.rds", steps=steps, dfm=dfm and words / dfm, r=r)


def test_the_command_with_another_r(r, run_parity, words):
    rscript = r.eval("file.path(R.home('bin'), 'Rscript')").scalar
    ran = run_parity(words, "import", "fit.rds", "-o", "new/fit.model", "--r", rscript)
    assert (ran.status, "identical to R's" in ran.output) == (0, True)
    assert isinstance(models.load(words / "new" / "fit.model").predictor, Tree)
    assert "no R is there" in run_parity(words, "import", "fit.rds", "-o", "m", "--r", "no").output


def test_a_file_that_is_no_rds(r, tmp_path):
    (tmp_path / "fit.rds").write_text("label,text\n")
    with pytest.raises(InputError, match="saveRDS"):
        import_fit(tmp_path / "fit.rds", r=r)
