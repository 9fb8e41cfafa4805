import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings

from parity.harness.compare.views import rebuild
from parity.port.base import RandomStream, factor, get_stream, set_seed
from parity.port.caret import VarImp, confusion_matrix, train, train_control, var_imp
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
