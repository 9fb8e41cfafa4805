import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from sklearn.tree import DecisionTreeClassifier

from parity.harness.compare.views import rebuild
from parity.port.base import RandomStream, factor, get_stream, set_seed
from parity.port.caret import VarImp, confusion_matrix, expand_grid, train, train_control, var_imp
from parity.testing.calls.caret import confusion_matrix_calls


def printed(r, code, **values):
    return r.eval(f"capture.output(print({code}))", **values).data


def data(rows, columns, classes):
    generator = np.random.default_rng(rows)
    x = generator.normal(size=(rows, columns))
    ranks = (x[:, :4].sum(1) + generator.normal(size=rows)).argsort().argsort()
    return x, factor(ranks * classes // rows, labels=["ham", "日本", "a b"][:classes])


@pytest.mark.parametrize(
    ("shape", "method", "control", "options", "r_options"),
    [
        ((150, 4, 3), "rpart", ("boot", 5), {}, ""),
        ((120, 120, 2), "rpart", ("cv", 6), {"tune_length": 1}, ", tuneLength = 1"),
        (
            (99, 25, 2),
            "rpart",
            ("repeatedcv", 4, 2),
            {"metric": "Kappa", "maximize": False, "tune_grid": {"cp": [1e-9, 1 / 3]}},
            ", metric = 'Kappa', maximize = FALSE, tuneGrid = data.frame(cp = c(1e-9, 1 / 3))",
        ),
        ((60, 25, 2), "rf", ("cv", 2), {"ntree": 3}, ", ntree = 3"),
        (
            (60, 3, 2),
            "rf",
            ("cv", 2),
            {"ntree": 9, "importance": True},
            ", ntree = 9, importance = TRUE",
        ),
        (
            (60, 25, 3),
            "rf",
            ("cv", 2),
            {"ntree": 9, "importance": True},
            ", ntree = 9, importance = TRUE",
        ),
    ],
)
def test_fits_and_importances_print_as_in_r(r, shape, method, control, options, r_options):
    x, y = data(*shape)
    code = f"""set.seed(1, sample.kind = "Rejection")
        fit <- caret::train(as.data.frame(x), y, method,
                            trControl = do.call(caret::trainControl, control){r_options})
        importance <- caret::varImp(fit)
        list(fit, capture.output(print(fit)), capture.output(print(importance)), .Random.seed)"""
    r_fit, fit_text, importance_text, seed = r.eval(
        code, x=x, y=y, method=method, control=control
    ).data
    set_seed(1, sample_kind="Rejection")
    fit = train(x, y, method, tr_control=train_control(*control), **options)
    assert str(fit).split("\n") == fit_text.data
    assert str(rebuild(r_fit)).split("\n") == fit_text.data
    assert str(var_imp(fit)).split("\n") == importance_text.data
    assert repr(var_imp(fit)).startswith(f"{method} variable importance")
    np.testing.assert_array_equal(get_stream().random_seed, seed.array)


@pytest.mark.parametrize(
    ("control", "options"),
    [
        ("'LGOCV', 2, p = 2 / 3, sampling = 'down', selectionFunction = 'oneSE'", "'rpart'"),
        ("'cv', 2, sampling = 'up', selectionFunction = 'tolerance'", "'rpart', 'center'"),
        ("'cv', 2, classProbs = TRUE, summaryFunction = caret::twoClassSummary", "'rpart'"),
        ("'LOOCV', returnData = FALSE", "'rpart', c('scale', 'center')"),
        ("'none'", "'rpart'"),
        ("'oob'", "'rf', ntree = 3"),
    ],
)
def test_each_setting_prints_as_in_r(r, control, options):
    x, y = data(20, 3, 2)
    code = f"""set.seed(1); x <- as.data.frame(x); levels(y) <- c("a", "b")
        fit <- caret::train(x, y, {options}, trControl = caret::trainControl({control}))
        list(fit, capture.output(print(fit)))"""
    fit, text = r.eval(code, x=x, y=y).data
    assert str(rebuild(fit)).split("\n") == text.data


@pytest.mark.parametrize("mixed", [[1], [1.5, 2.0]])
def test_several_parameters_print_as_in_r(r, mixed):
    grid = expand_grid(min_samples_leaf=[1], ccp_alpha=mixed, criterion="gini")
    code = """names <- names(grid)
        model <- list(label = "DecisionTreeClassifier", library = NULL, type = "Classification",
          parameters = data.frame(parameter = names, class = "numeric", label = names),
          grid = identity, prob = NULL, sort = identity, fit = function(...) list(),
          predict = function(modelFit, newdata, submodels) rep("ham", nrow(newdata)))
        capture.output(caret::train(as.data.frame(x), y, model, tuneGrid = grid,
                                    trControl = caret::trainControl("cv", 2)))"""
    x, y = data(20, 3, 2)
    expected = r.eval(code, x=x, y=y, grid=grid).data
    fit = train(x, y, DecisionTreeClassifier(), tune_grid=grid, tr_control=train_control("cv", 2))
    assert str(fit).split("\n") == expected


def test_pre_processing_and_resamples_print_as_in_r(r):
    x, y = data(40, 3, 2)
    code = """x <- data.frame(x, kind = y); control <- caret::trainControl("cv", 3)
        fits <- lapply(list(one = 1:2, other = 2:3), function(j) {
          caret::train(x[j], y, "rpart", trControl = control)
        })
        both <- caret::resamples(fits)
        lapply(list(caret::preProcess(x), both, summary(both)), function(value) {
          list(value, capture.output(print(value)))
        })"""
    for value, text in (pair.data for pair in r.eval(code, x=x, y=y).data):
        lines = text.data[4:] if "Call:" in text.data else text.data
        assert str(rebuild(value)).split("\n") == [x for x in lines if not x.startswith("Time")]


@pytest.mark.parametrize("columns", [["Overall"], ["a", "b"], ["a", "b", "c"]])
def test_tied_and_missing_importances_print_as_in_r(r, columns):
    values = np.random.default_rng(1).choice([0, 0, 1 / 3, 100, np.nan], (24, len(columns)))
    table = pd.DataFrame(values, [f"v{i}" for i in range(24)], columns)
    code = """loadNamespace("caret"); set.seed(5)
        x <- structure(list(importance = table, model = "rf", calledFrom = "varImp"),
                       class = "varImp.train")
        list(capture.output(print(x)), runif(1))"""
    text, following = r.eval(code, table=table).data
    stream = RandomStream(5)
    assert VarImp(table, "rf").to_text(random_state=stream).split("\n") == text.data
    assert stream.uniforms(1)[0] == following.scalar


def test_confusion_matrices_print_as_in_r(r):
    @settings(max_examples=150)
    @given(confusion_matrix_calls())
    def agrees(call):
        expected = printed(r, "result", result=call)
        assert str(confusion_matrix(*call.args, **call.kwargs)).split("\n") == expected

    agrees()


@pytest.mark.parametrize("code", ["table(y, y)", "table(y, rev(y))", "matrix(c(9, 1, 20, 3), 2)"])
def test_the_sides_of_a_given_table_print_as_in_r(r, code):
    result = r.eval(f"caret::confusionMatrix({code})", y=data(20, 3, 2)[1])
    ours = confusion_matrix(rebuild(result).table)
    assert str(ours).split("\n") == printed(r, "result", result=result)


@pytest.mark.parametrize(
    "counts",
    [
        (3371, 117, 7, 406),
        (900, 0, 90, 10),
        (900, 9, 9, 900),
        (0, 80, 0, 0),
        (100001, 99999, 100000, 100000),
        (9, 1, 90, 900),
        (900, 30, 45, 900),
    ],
)
def test_small_p_values_print_as_in_r(r, counts):
    predicted, truth = (factor(np.repeat(c, counts), [0, 1]) for c in ([0, 1, 0, 1], [0, 0, 1, 1]))
    result = r.eval("caret::confusionMatrix(a, b)", a=predicted, b=truth)
    expected = printed(r, "result", result=result)
    assert str(confusion_matrix(predicted, truth)).split("\n") == expected
    assert str(rebuild(result)).split("\n") == expected
