"""Pairing, coverage, checkpoints and waivers. Many cases share a run, as each run starts R."""

import pytest

SCRIPT = """
    set.seed(7)
    train.size <- 3
    base <- c(1, 2, 3)
    scaled <- base * 2
    printed <- 5
    print(printed)
    saved <- 6
    saveRDS(saved, "saved.rds")
    shadowed <- 7
    table <- 8
    half <- function(shadowed) shadowed / 2 + 0 * sum(table(1))
    halved <- half(4)
    through <- 2
    apply_it <- function() through
    applied <- apply_it()
    for (i in 1:2) { shown <- i; print(shown); step <- i * 2; total <- step + 1 }
    reused <- 1
    early <- reused + 1
    reused <- 99
    gone <- 1
    rm(gone)
    started <- Sys.time()
    draw <- runif(1)
    wrong <- 1
    after <- wrong + 1
    apart <- "x"
    a.b <- 1
    rows <- c(1L, 3L)
    close <- 1
    drifted <- 1
    grown <- 1
    unbounded <- 1
    dropped <- 1
    awkward <- 1
    guesses <- c("a", "b", "b")
"""
PORT = """
    from parity.port.base import runif, set_seed
    set_seed(7)
    trainSize = 3
    scaled = [2, 4, 6]
    halved, applied, total, early, i, started = 2, 2, 5, 2, 0, 0
    draw = runif(1)
    wrong = 2
    after = wrong + 1
    apart = "y"
    a_b = aB = 1
    kept = [0, 2]
    close = 1 + 1e-9
    drifted, grown, unbounded = 1.05, 1.2, 1.01
    awkward = type("Awkward", (), {"__array__": lambda *_, **__: 1 / 0})()
    guesses = ["a", "a", "b"]
"""
SETTINGS = """
    [tool.parity]
    pairs.rows = { python = "kept", positions = true }
    tolerances.close = { absolute = 1e-6, reason = "Summed in another order." }
    unlike.guesses = "Another algorithm."
    waivers.drifted = { reason = "Known.", bound = 0.1 }
    waivers.grown = { reason = "Known.", bound = 0.1 }
    waivers.unbounded = { reason = "Known." }
    waivers.dropped = { reason = "Only for a slide." }
"""


@pytest.fixture(scope="module")
def mixed(run_parity, tmp_path_factory):
    files = {"a.R": SCRIPT, "a.py": PORT, "pyproject.toml": SETTINGS}
    return run_parity(tmp_path_factory.mktemp("mixed"), "check", "a.R", "a.py", files=files)


def test_a_difference_exits_1_and_leads_the_report(mixed):
    assert (mixed.status, mixed.report["verdict"]) == (1, "different")
    assert "First difference: wrong (R line 25, Python line 8)" in mixed.output
    assert mixed.checks["wrong"]["findings"][0]["cells"] == [
        {"where": "element 1", "r": "1", "python": "2"}
    ]


def test_only_what_follows_from_a_difference_is_downstream(mixed):
    assert mixed.checks["after"]["downstream_of"] == "wrong"
    assert mixed.checks["apart"]["downstream_of"] is None


def test_names_pair_across_spellings_unless_ambiguous(mixed):
    assert mixed.verdicts["train.size"] == mixed.verdicts["rows"] == "identical"
    assert mixed.verdicts["a.b"] == "not_compared"
    assert "Python's a_b, Python's aB" in mixed.checks["a.b"]["reason"]


def test_feeding_a_compared_variable_is_the_only_excuse(mixed):
    missing = {name for name, verdict in mixed.verdicts.items() if verdict == "not_compared"}
    assert missing == {"printed", "saved", "shadowed", "table", "shown", "reused", "gone"} | {
        "a.b",
        "awkward",
    }
    assert mixed.information("feeding") == [
        "Checked only through the variables that they feed: base, through, step."
    ]


def test_a_value_that_cannot_be_read_costs_only_its_own_check(mixed):
    assert "ZeroDivisionError" in mixed.checks["awkward"]["reason"]
    assert mixed.report["problems"] == []


def test_times_functions_and_counters_are_exempt(mixed):
    assert not {"started", "half", "i"} & mixed.checks.keys()


def test_the_random_stream_is_compared(mixed):
    assert mixed.verdicts["draw"] == mixed.verdicts[".Random.seed"] == "identical"


def test_a_users_tolerance_is_named(mixed):
    assert mixed.verdicts["close"] == "equivalent"
    assert mixed.checks["close"]["rules"][0]["reason"] == "Summed in another order."


def test_a_waiver_stays_visible_and_fails_when_the_gap_grows(mixed):
    assert mixed.verdicts["drifted"] == mixed.verdicts["dropped"] == "waived"
    assert "Only for a slide." in mixed.output
    assert mixed.verdicts["grown"] == mixed.verdicts["unbounded"] == "different"
    assert "past the waiver's bound" in mixed.checks["grown"]["reason"]
    assert "needs a bound" in mixed.checks["unbounded"]["reason"]


def test_unlike_results_are_only_information(mixed):
    assert "guesses" not in mixed.checks
    assert mixed.information("unlike")[0].startswith("guesses: 1 of 3 values change.")


def test_a_loop_s_earlier_rounds_are_named_as_uncompared(mixed):
    assert mixed.information("loop") == [
        "Compared by the last value that a loop or block gave them: total."
    ]


def test_what_r_writes_out_is_not_excused_by_feeding(run_parity, tmp_path):
    script = """
        guess <- c("a", "b")
        score <- c(0.2, 0.9)
        name <- "out.csv"
        sizes <- c(length(guess), length(score), nchar(name))
        write.csv(file = name, data.frame(guess))
        if (TRUE) score |> format() |> writeLines("scores.txt")
    """
    files = {"a.R": script, "a.py": "guesses, sizes = ['b', 'a'], [2, 2, 7]"}
    ran = run_parity(tmp_path, "check", "a.R", "a.py", files=files)
    assert ran.verdicts == {"guess": "not_compared", "score": "not_compared", "sizes": "identical"}
    assert (ran.status, ran.checks["guess"]["reason"][:15]) == (2, "R writes it out")


def test_a_misspelt_name_is_incomplete_until_its_waiver_is_pasted(run_parity, tmp_path):
    files = {"a.R": "x <- 1\nmy.result <- 2\nprint(my.result)\n", "a.py": "x, my_reslut = 1, 2\n"}
    ran = run_parity(tmp_path, "check", "a.R", "a.py", files=files)
    assert (ran.status, ran.report["verdict"]) == (2, "incomplete")
    assert ran.report["waivers_to_paste"] in ran.output
    pasted = {"pyproject.toml": ran.report["waivers_to_paste"]}
    ran = run_parity(tmp_path, "check", "a.R", "a.py", files=pasted)
    assert (ran.status, ran.verdicts) == (0, {"x": "identical", "my.result": "waived"})


def test_the_random_stream_alone_is_not_enough(run_parity, tmp_path):
    files = {"a.R": "set.seed(1)\n", "a.py": "from parity.port.base import set_seed\nset_seed(1)\n"}
    ran = run_parity(tmp_path, "check", "a.R", "a.py", files=files)
    assert (ran.status, ran.verdicts) == (2, {".Random.seed": "identical"})


CHECKPOINTS_R = """
    x <- matrix(c(1, 2, 3, 4), 2)
    y <- sum(x)
    twice <- 1
    twice <- 2
    for (i in 1:3) fold <- i * 10
    while (i > 0) { deep <- i; i <- i - 1 }
    spoilt <- 1
    words <- list(c("a", "b"), "c")
    joined <- paste(unlist(words), collapse = "")
    column <- c(a = 1L, b = 2L)
"""
CHECKPOINTS_PY = """
    import pandas as pd
    from scipy import sparse
    from parity import checkpoint
    from parity.port.base import runif
    x = checkpoint("x", sparse.csr_matrix([[1, 3], [2, 5]]))
    assert type(x) is sparse.csr_matrix
    y = x.sum()
    checkpoint("twice", 1), checkpoint("twice", 2), checkpoint("twice", 2)
    for fold in (10, 20, 30):
        checkpoint("fold", fold)
    checkpoint("deep", 1)
    spoilt = checkpoint("spoilt", 1)
    spoilt += 1
    checkpoint("unknown", 1)
    words = checkpoint("words", [["a"], ["c"]])
    joined = "".join(sum(words, []))
    column = checkpoint("column", pd.Series([1, 3], ["a", "b"]))
    assert column.to_dict() == {"a": 1, "b": 2} and column.dtype == "int64"
    i = 0
    runif(1)
"""


def test_checkpoints(run_parity, tmp_path):
    files = {"a.R": CHECKPOINTS_R, "a.py": CHECKPOINTS_PY}
    ran = run_parity(tmp_path, "check", "a.R", "a.py", files=files)
    assert ran.report["problems"] == []
    verdicts = {name: [] for name in ran.checks}
    for check in ran.report["checks"]:
        verdicts[check["name"]].append(check["verdict"])
    assert verdicts == {
        "x": ["different"],  # and never again, when the variable holds R's own value
        "y": ["identical"],
        "twice": ["identical", "identical", "not_compared"],
        "fold": ["identical"] * 3,
        "deep": ["not_compared", "not_compared"],
        "i": ["identical"],
        "spoilt": ["identical", "different"],
        "unknown": ["not_compared"],
        "words": ["different"],
        "joined": ["identical"],
        "column": ["different"],
        ".Random.seed": ["different"],
    }
    assert ran.checks["x"]["replaced"]


def test_the_report_tells_of_pairings(mixed):
    assert mixed.information("pairing") == [
        "Compared as positions, so with 1 taken from R's: rows.",
        "Paired by the settings: rows with kept.",
    ]
    assert (
        "rows with kept" in (mixed.out / "report.html").read_text().partition("<h2>Allowances")[2]
    )
