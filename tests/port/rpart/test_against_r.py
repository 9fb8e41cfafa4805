"""Cases that the twins' properties would rarely draw."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, reject, settings

from parity.errors import RError
from parity.harness.bridge.to_r import Call
from parity.harness.compare import Verdict, compare
from parity.harness.compare.views import rebuild
from parity.port.base import RandomStream, factor
from parity.port.quanteda import dfm, dfm_tfidf, dfm_trim, dfm_weight, tokens
from parity.port.rpart import prune, rpart
from parity.testing.calls.rpart import rpart_calls
from parity.testing.twins import assert_twins_agree


def rpart_call(table, **options):
    return Call("rpart::rpart", Call("stats::as.formula", "y ~ ."), table, **options)


def noisy_table(rows=120, classes=3, seed=0):
    generator = np.random.default_rng(seed)
    table = pd.DataFrame(generator.integers(-2, 4, (rows, 4)) / 2, columns=list("abcd"))
    signal = table["a"] - table["c"] + generator.normal(size=rows)
    return table.assign(y=factor(pd.qcut(signal, classes, labels=False)))


@settings(max_examples=40)
@given(rpart_calls())
def test_printout_is_rs(r, call):
    try:
        fit, lines = r.eval("list(fit, capture.output(print(fit)))", fit=call).data
    except RError:
        reject()
    assert repr(rebuild(fit)).split("\n") == lines.data


def test_printout_of_the_ports_own_tree(r):
    table = noisy_table()
    table.loc[3, "y"] = None
    lines = r.eval("capture.output(print(fit))", fit=rpart_call(table, xval=0)).data
    assert str(rpart(table.iloc[:, :-1], table["y"], xval=0)).split("\n") == lines


@pytest.mark.parametrize("classes", [2, 3])
def test_deep_tree_with_many_small_nodes(r, classes):
    table = noisy_table(1500, classes)
    table.loc[::9, "b"] = np.nan
    assert assert_twins_agree(r, rpart_call(table, minsplit=2, cp=0, xval=2))


def test_pruning_at_each_cp_of_the_table(r):
    call = rpart_call(noisy_table(), minsplit=4, cp=0)
    steps = rebuild(r.call(call)).cptable["CP"]
    assert len(steps) > 4
    for cp in steps:
        assert assert_twins_agree(r, Call("rpart::prune", call, cp=cp))


def test_weights_keep_a_row_with_no_predictors(r):
    table = noisy_table()
    table.iloc[5, :-1] = np.nan
    assert assert_twins_agree(r, rpart_call(table))
    assert assert_twins_agree(r, rpart_call(table, weights=np.ones(len(table))))


def test_xval_groups_may_include_the_dropped_rows(r):
    table = noisy_table()
    table.loc[[5, 8], "y"] = None
    for count in (len(table), len(table) - 2):
        assert assert_twins_agree(r, rpart_call(table, xval=np.arange(count) % 4 + 1))


@pytest.mark.parametrize("usesurrogate", [0, 1])
def test_xval_without_a_last_resort_when_no_row_needs_one(r, usesurrogate):
    table = noisy_table().assign(d=[np.nan] * 115 + [1, 2, 3, 4, 5])
    assert assert_twins_agree(r, rpart_call(table, usesurrogate=usesurrogate))


@pytest.mark.parametrize("cp", [0, -1])
def test_midpoint_that_rounds_to_the_lower_value(r, cp):
    values = np.repeat([1, np.nextafter(1, 2)], 3)
    table = pd.DataFrame({"a": values, "y": factor(list("aaabbb"))})
    assert assert_twins_agree(r, rpart_call(table, minsplit=2, cp=cp, xval=0))


@pytest.mark.parametrize("z", [20, np.nan])
def test_weightless_row_of_a_level_that_its_node_lacks_stays_there(r, z):
    table = pd.DataFrame(
        {
            "f": factor([*"aaaaaabbbbc", None]),
            "z": [1, 2, 3, 4, 5, 8, 6, 7, 9, 10, z, z],
            "y": factor(list("ppppppqqqqpp")),
        }
    )
    call = rpart_call(table, weights=np.repeat([1, 0], [10, 2]), minsplit=2, xval=0)
    assert assert_twins_agree(r, call)


def test_level_on_an_ordered_factors_cut_goes_with_those_below(r):
    levels = ["low", "unseen", "high"]
    table = pd.DataFrame({"o": factor(["low", "high"] * 9, levels, ordered=True), "y": [1, 5] * 9})
    new = pd.DataFrame({"o": factor(levels, levels, ordered=True)})
    assert assert_twins_agree(r, Call("stats::predict", rpart_call(table, minsplit=2), new))


@pytest.mark.parametrize(("classes", "levels"), [(0, 300), (2, 300), (3, 14)])
def test_factor_of_many_levels(r, classes, levels):
    generator = np.random.default_rng(0)
    table = noisy_table(1500, classes or 9).assign(f=factor(generator.integers(levels, size=1500)))
    table = table if classes else table.assign(y=table["y"].cat.codes / 10)
    assert assert_twins_agree(r, rpart_call(table, minsplit=6, cp=0, xval=2))


@pytest.mark.parametrize("y", [np.ones(120), np.arange(120) * 1e-170, np.arange(120) * 1e34])
def test_responses_that_are_constant_or_extreme(r, y):
    table = noisy_table().assign(f=factor(np.arange(120) // 9), y=y)
    assert assert_twins_agree(r, rpart_call(table, cp=0))


@pytest.mark.parametrize("low", [0, 0.1])
def test_negative_cp_reaches_nodes_with_nothing_to_explain(r, low):
    table = noisy_table().assign(y=lambda table: np.where(table["a"] > 0, 0.7, low))
    assert assert_twins_agree(r, rpart_call(table, cp=-1, minsplit=4))


def test_regression_on_a_factor_takes_its_codes(r):
    call = rpart_call(noisy_table(), method="anova", parms={"split": "gini"})
    with pytest.warns(UserWarning, match="no notice of parms"):
        assert assert_twins_agree(r, call)


def test_text_predictor_loses_a_level_with_its_only_row(r):
    table = pd.DataFrame({"t": list("abbccc"), "y": [np.nan, 1, 1, 2, 2, 3]})
    assert assert_twins_agree(r, rpart_call(table, minsplit=2))


def test_negative_cp_with_xval(r):
    for seed in range(5):
        assert assert_twins_agree(r, rpart_call(noisy_table(30, seed=seed), minsplit=3, cp=-1))


@pytest.mark.parametrize(
    ("y", "answered"),
    [("a", True), ("aaa", False), ("bbb", True), ("acacac", True), ("ababab", True)],
)
def test_absent_classes(r, y, answered):
    table = pd.DataFrame({"a": np.arange(len(y)), "y": factor(list(y), levels=list("abc"))})
    call = rpart_call(table, minsplit=2)
    assert assert_twins_agree(r, Call("stats::predict", call, type="class")) == answered
    assert assert_twins_agree(r, Call("stats::predict", call, type="prob")) == ("c" in y)


@pytest.mark.parametrize("y", [[10, 2, 2.5] * 9, ["b", "B", "a"] * 9, [True, False, False] * 9])
def test_classes_that_are_not_a_factor(r, y):
    table = pd.DataFrame({"a": np.arange(27) % 6, "y": y})
    assert assert_twins_agree(r, rpart_call(table, method="class", minsplit=4))


def test_text_classes_lose_a_level_with_its_only_row(r):
    table = pd.DataFrame({"a": [np.nan, 1, 2, 3, 4], "y": list("abbcc")})
    assert assert_twins_agree(r, rpart_call(table, minsplit=2))


@pytest.mark.parametrize("scales", [(1e-9, 1e9), (1e-170, 1e-170), (1e140, 1e140), (0, 0)])
def test_weights_too_extreme_to_screen(r, scales):
    weights = np.random.default_rng(0).choice(scales, 120)
    assert assert_twins_agree(r, rpart_call(noisy_table(), weights=weights, minsplit=4, cp=0))


def test_control_overrides_keywords_with_a_warning(r):
    with pytest.warns(UserWarning, match="control overrides minsplit"):
        assert assert_twins_agree(r, rpart_call(noisy_table(), minsplit=2, control={"cp": 0.0}))


@pytest.mark.parametrize(
    ("corpus", "rows", "weigh"),
    [
        ("sib200_11lang.csv", slice(700), dfm_tfidf),
        ("banking77.csv", slice(0, None, 12), dfm_weight),
    ],
)
def test_many_classes_of_real_text(r, shared, corpus, rows, weigh):
    texts = pd.read_csv(shared / "data" / corpus)[rows]
    counts = weigh(dfm_trim(dfm(tokens(texts["text"])), min_termfreq=5))
    y = factor(texts["label"])
    r.eval("set.seed(5, sample.kind = 'Rejection')")
    code = "rpart::rpart(y ~ ., as.data.frame(x), cp = 0, xval = 2)"
    expected = r.eval(code, x=counts.matrix.toarray(), y=y)
    fit = rpart(counts.matrix, y, cp=0, xval=2, random_state=RandomStream(5))
    assert len(fit.frame) > 20
    assert compare(expected, fit).verdict is Verdict.IDENTICAL
    assert compare(expected, prune(fit, fit.cptable["CP"].iloc[-2])).verdict is Verdict.DIFFERENT
