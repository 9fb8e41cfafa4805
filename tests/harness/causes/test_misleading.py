"""Differences that look like a cause, and are not."""

SCRIPT = """
    y <- factor(rep(c("a", "b"), c(181, 30)))
    rows <- c(1L, 3L)
    picked <- c(10, 20, 30)[rows]
    set.seed(48743)
    folds <- caret::createMultiFolds(y, k = 3, times = 4)
    library(quanteda)
    text <- c("I am only saying this because he was very sure", "any ors and ams does it")
    words <- tokens_wordstem(tokens_remove(tokens_tolower(tokens(text)), stopwords()))
"""
PORT = """
    from parity.port.caret import create_multi_folds
    from parity.port.quanteda import *
    y = ["a"] * 181 + ["b"] * 30
    rows, picked = [0, 2], [10, 31]
    folds = create_multi_folds(y, k=3, times=4)
    text = ["I am only saying this because he was very sure", "any ors and ams does it"]
    words = tokens_remove(tokens_wordstem(tokens_tolower(tokens(text))), stopwords())
"""


def test_no_fault_is_put_down_to_the_wrong_thing(run_parity, tmp_path):
    ran = run_parity(tmp_path, "check", "a.R", "a.py", files={"a.R": SCRIPT, "a.py": PORT})
    assert ran.checks["rows"]["causes"] == ["one-based"]
    assert ran.checks["picked"]["downstream_of"] is None
    assert "random-stream" in ran.checks["folds"]["causes"]
    assert "split-rounding" not in ran.checks["folds"]["causes"]
    assert ran.verdicts["words"] == "different"
    assert "only Python removes" not in str(ran.checks["words"]["explanations"])
