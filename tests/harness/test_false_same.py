"""Ways in which a difference, or a result that nobody compared, could slip through as `same`."""

import pytest

FILES = {
    "a.R": """
        library(data.table)
        dt <- data.table(a = c(3, 1, 2))
        dt[, a := a * 100]
        frame <- data.frame(old = 1)
        setnames(frame, "old", "new")
        misspelt <- 0.5
        pasted <- c("a", "b")
        resized <- c(0.1, 0.2, 0.3)
        raw <- 1
        nothing <- raw * 2
        mixed <- data.frame(label = c("a", "b"), probability = c(0.1, 0.9))
        two_labels <- data.frame(x = c("a", "b"), y = c("a", "b"))
        spoilt <- 1
        if (TRUE) { w <- 1:3; total <- sum(w); w <- w / 7 }
        { score <- 0.93; average <- mean(list(score = 1)$score) }
        shown <- 0.5
        source("report.R")
        written <- 0.7
        finish <- function() { utils::write.csv(written, "final.csv"); 1 }
        done <- finish()
        gaps <- diff(as.Date(c("2020-01-01", "2020-01-05")))
        latest <- as.POSIXct("2020-01-01", tz = "UTC")
        for (best in 1:10) if (best > 2) break
        start <- Sys.time()
        elapsed <- Sys.time() - start
        seconds <- as.numeric(elapsed)
        keyed <- table(c(1, 1, 2))
        graded <- factor(c("a", "b"), ordered = TRUE)
        centred <- scale(c(1, 3), scale = FALSE)
        parts <- svd(diag(2:1))
    """,
    "report.R": "print(shown)\ndigits <- 3\n",
    "a.py": """
        import numpy as np, pandas as pd
        from parity import checkpoint
        dt, frame = pd.DataFrame({"a": [3, 1, 2]}), pd.DataFrame({"old": [1]})
        pasted, resized, nothing = ["x", "y"], [55, 66], None
        mixed = pd.DataFrame({"label": ["a", "a"], "probability": [0.9, 0.9]})
        two_labels = pd.DataFrame({"x": ["a", "a"], "y": ["a", "a"]})
        spoilt = checkpoint("spoilt", 1.001)
        spoilt *= 1000
        total, average, digits, done, gaps, latest, best = 6, 1, 3, 1, 999, 1999, 99
        keyed, graded, centred = pd.Series({0: 2, 1: 1}), pd.Categorical(["a", "b"]), [-1, 1]
        parts = np.linalg.svd(np.diag([2 + 1e-7, 1]))
    """,
    "pyproject.toml": """
        [tool.parity]
        tolerances.parts = { relative = 1e-12, reason = "Strict." }
        waivers.misspelt = { reason = "Close.", bound = 0.002 }
        waivers.pasted = { reason = "Not ported.", missing = true }
        waivers.resized = { reason = "Not ported." }
        waivers.nothing = { reason = "Not ported." }
        waivers.mixed = { reason = "One label.", bound = 1 }
        waivers.two_labels = { reason = "One label.", bound = 1 }
        waivers.spoilt = { reason = "Close.", bound = 0.01 }
    """,
}


@pytest.fixture(scope="module")
def ran(run_parity, tmp_path_factory):
    return run_parity(tmp_path_factory.mktemp("sly"), "check", "a.R", "a.py", files=FILES)


@pytest.mark.parametrize(
    "name",
    [
        *("dt", "frame"),  # changed in place
        *("pasted", "resized", "nothing", "mixed", "two_labels", "spoilt"),  # past their waivers
        *("gaps", "latest", "best"),  # times and a counter that are results
        *("keyed", "graded"),
    ],
)
def test_it_is_different(ran, name):
    assert ran.verdicts[name] == "different"


@pytest.mark.parametrize("name", ["misspelt", "w", "score", "shown", "written", "parts"])
def test_it_is_not_compared(ran, name):
    assert ran.verdicts[name] == "not_compared"


def test_what_is_passed_over_is_said(ran):
    assert "start (time), elapsed (time), seconds (time)" in ran.output
    assert ran.information("files")[0].endswith(": final.csv")
    assert ran.checks["centred"]["unchecked"] == ["other attributes"]


def test_a_waived_check_vouches_for_nothing(run_parity, tmp_path):
    files = {
        "a.R": 'x <- 1\nraw <- "a"\nlabel <- toupper(raw)\n',
        "a.py": 'x, label = 1, "B"\n',
        "pyproject.toml": '[tool.parity.waivers]\nlabel = { reason = "Renamed." }\n',
    }
    ran = run_parity(tmp_path, "check", "a.R", "a.py", files=files)
    assert ran.verdicts == {"x": "identical", "raw": "not_compared", "label": "waived"}


def test_an_audit_misses_no_way_of_calling(run_parity, tmp_path):
    script = """
        library(quanteda); library(rpart)
        words <- stopwords("en")
        german <- quanteda:::tokens_wordstem(tokens("a"), "german")
        pruned <- prune.rpart(rpart(Species ~ ., iris), 0.3)
    """
    ran = run_parity(tmp_path, "audit", "a.R", files={"a.R": script})
    assert ran.verdicts == {
        "quanteda::stopwords": "identical",
        "quanteda::tokens": "identical",
        "quanteda::tokens_wordstem": "not_compared",
        "rpart::rpart": "identical",
        "rpart::prune.rpart": "not_compared",
    }


def test_a_new_file_in_a_listed_folder_makes_a_recording_stale(run_parity, tmp_path):
    script = 'total <- sum(sapply(list.files("parts", full.names = TRUE), scan))'
    files = {"a.R": script, "a.py": "total = 1", "parts/1.txt": "1"}
    assert run_parity(tmp_path, "record", "a.R", "-o", "kept", files=files).status == 0
    ran = run_parity(tmp_path, "check", "kept", "a.py", files={"parts/2.txt": "2"})
    assert "stale: parts/*.txt changed" in ran.output


@pytest.mark.parametrize(
    ("port", "status"),
    [
        ("x = 9\nx = 2\n", 2),
        ("x = checkpoint('x', 9)\nx = 2\n", 1),
        ("x = checkpoint('x', 1)\nx = 2\n", 0),
    ],
)
def test_a_value_that_was_saved_and_then_overwritten_must_be_compared(
    run_parity, tmp_path, port, status
):
    script = 'x <- 1\nwrite.csv(x, "x.csv")\nx <- 2\nunused <- 0\nunused <- 3\n'
    files = {"a.R": script, "a.py": f"from parity import checkpoint\n{port}unused = 3\n"}
    ran = run_parity(tmp_path, "check", "a.R", "a.py", files=files)
    assert ran.status == status, ran.output
    assert ("R overwrites it on line 3" in ran.output) == (status == 2)
