"""The `r` fixture's object and `assert_parity`, against live R."""

import numpy as np
import pandas as pd
import pytest

from parity.errors import FlakyRError, InputError, RError, WorkerError
from parity.harness.bridge import codec
from parity.port import quanteda
from parity.port.base import runif, set_seed
from parity.port.rpart import RpartFit
from parity.testing import R, Tolerance, assert_parity
from parity.testing.oracle.run import current_run

COUNTER = "function() {count <<- get0('count', globalenv(), 'numeric', ifnotfound = 0) + 1; count}"


@pytest.fixture
def r():
    yield R(current_run())
    set_seed(1, sample_kind="Rejection")


def test_r_objects_go_back_whole(r):
    toks = r("quanteda::tokens", ["A b", "b"])
    assert toks.to_list() == [["A", "b"], ["b"]]
    counts = r("quanteda::dfm", toks)
    assert counts.features == ["a", "b"]
    assert r("function(x) class(x$a[[1]])[1]", {"a": [counts]}) == "dfm"
    assert r("quanteda::is.tokens", r("base::list", x=toks)["x"])
    assert_parity("quanteda::dfm", quanteda.dfm, toks, tolower=False)

    table = pd.DataFrame({"y": pd.Categorical(list("aabb")), "x": [1.0, 2, 3, 4]})
    fit = r("rpart::rpart", r("stats::as.formula", "y ~ x"), table, minsplit=2)
    assert isinstance(fit, RpartFit)
    assert list(r("stats::predict", fit, table, type="class")) == list("aabb")


def test_a_changed_value_goes_back_as_it_now_is(r):
    table = r("function() matrix(1:4 / 2, 2, dimnames = list(NULL, c('a', 'b')))")
    assert r("base::is.matrix", table)
    table.iloc[0, 0] = 10.0
    assert r("base::max", table) == 10


def test_what_r_cannot_be_given_is_refused(r):
    with pytest.raises(InputError, match=r"Make it with r\("):
        r("quanteda::dfm", quanteda.tokens("a"))
    with pytest.raises(InputError, match="given twice"):
        r("base::sum", 1, na__rm=True, **{"na.rm": False})


def test_the_stream_carries_on_within_a_test(r):
    r.call("base::set.seed", 5)
    assert [r("stats::runif", 1), r("stats::runif", 1)] == list(runif(2, random_state=5))


def test_a_difference_is_shown():
    with pytest.raises(AssertionError) as caught:
        assert_parity("base::rev", sorted, ["a", "b"])
    assert str(caught.value).startswith("base::rev and sorted: different\n")
    assert "R       " in str(caught.value)


def test_what_cannot_be_compared_fails():
    with pytest.raises(AssertionError, match="not compared"):
        assert_parity("stats::as.formula", str, "y ~ x")


def test_the_stream_is_compared_where_python_used_ours():
    assert_parity("stats::runif", runif, 3, seed=9, sample_kind="Rounding")
    assert_parity("function() length(runif(1))", lambda: 1)
    with pytest.raises(AssertionError, match="random stream"):
        assert_parity("stats::runif", lambda n: runif(n + 1)[:n], 3)


def test_keywords_take_each_side_s_spelling():
    function = "function(na.rm, tuneLength, A) c(na.rm, tuneLength, A)"
    python = lambda na_rm, tune_length, A: [na_rm, tune_length, A]  # noqa: E731
    assert_parity(function, python, A=3, tuneLength=2, na__rm=1)


def test_positions_and_tolerances_apply_only_when_asked_for():
    with pytest.raises(AssertionError):
        assert_parity("base::order", np.argsort, [3, 1, 2])
    assert_parity("base::order", np.argsort, [3, 1, 2], positions=True)
    near = Tolerance(absolute=0.01, reason="Rounded.")
    assert_parity("base::sqrt", lambda _: 1.41, 2, tolerance=near)
    with pytest.raises(AssertionError):
        assert_parity("base::sqrt", lambda _: 1.4, 2, tolerance=near)
    with pytest.raises(InputError, match="reason"):
        assert_parity("base::sqrt", np.sqrt, 2, tolerance=0.1)


def test_r_s_error_is_its_own():
    with pytest.raises(RError, match="no good"):
        assert_parity("base::stop", str, "no good")


def test_r_that_disagrees_with_itself_is_not_python_s_fault():
    with pytest.raises(FlakyRError, match="disagrees with itself"):
        assert_parity(COUNTER, lambda: -1)
    with pytest.raises(AssertionError):
        assert_parity("function() structure(1, made = Sys.time())", lambda: 2)


def test_two_answers_to_one_call_cannot_be_recorded(r, monkeypatch):
    run = current_run()
    r("base::set.seed", 1)
    monkeypatch.setattr(run, "mode", "record")
    r(COUNTER)
    with pytest.raises(FlakyRError, match="two answers"):
        r(COUNTER)


def test_a_dead_or_interrupted_r_is_replaced(r, monkeypatch):
    formula = r("stats::as.formula", "y ~ x")
    with pytest.raises(WorkerError):
        r("base::quit", "no")
    assert list(r("base::all.vars", formula)) == ["y", "x"]

    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(codec, "read", interrupt)
    with pytest.raises(KeyboardInterrupt):
        r("base::identity", "stale")
    monkeypatch.undo()
    assert r("base::identity", "fresh") == "fresh"
