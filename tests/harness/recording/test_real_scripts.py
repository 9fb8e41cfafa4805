"""Scripts as people wrote them run unedited, and every accommodation is listed."""

import os

import pytest

from parity.errors import InputError
from parity.harness.bridge.provision import provision
from parity.harness.recording.script import read_script

DATA = "label,text\r\nham,café £5\r\n"
SCRIPT = """
    # résumé, saved on Windows
    install.packages("quanteda")
    rm(list = ls())
    setwd("C:/Users/ann/Desktop")
    a <- read.csv("../data/windows.csv")$text
    b <- read.csv(file.path("..", "data", paste0("wide", ".csv")), fileEncoding = "UTF-16")$text
    marked <- read.csv("../data/windows.csv", encoding = "latin1")$text
    View(a); utils::View(a); ?mean
    x11(); picture <- hist(1:9); plot(1:3)
    cluster <- parallel::makeCluster(1000)
    nodes <- length(cluster)
    parallel::stopCluster(cluster)
    draw <- runif(1)
    accent <- "é"
    argument <- commandArgs(trailingOnly = TRUE)
    writeLines("spoilt", "../data/windows.csv")
    writeLines("spoilt", "notes.txt")
    outside <- function(name) file.path(Sys.getenv("OUTSIDE"), name)
    saveRDS(1, outside("one")); file.remove(outside("two")); unlink(outside("thr*"))
    png(outside("four")); plot(1); dev.off()
    back <- readRDS(outside("one"))
"""
PORT = """
    import os, sys
    from pathlib import Path
    from parity.port.base import runif
    a = marked = Path("../data/windows.csv").read_text("cp1252").split(",")[-1].strip()
    b, nodes, draw, accent, argument, back = a, os.cpu_count(), runif(1), "é", sys.argv[1:], 1
    Path("notes.txt").write_text("spoilt")
    Path(__file__).with_name("a.R").write_text("spoilt")
    outside = Path(os.environ["OUTSIDE"])
    (outside / "five").write_text("spoilt")
    import contextlib, shutil, helper
    with contextlib.suppress(PermissionError):
        os.replace("notes.txt", outside / "five")
    with contextlib.suppress(PermissionError):
        shutil.rmtree(outside)
"""


def contents(folder):
    files = (p for p in folder.rglob("*") if p.is_file() and "parity-report" not in p.parts)
    return {path: path.read_bytes() for path in files}


def test_a_desktop_script_runs_and_harms_nothing(run_parity, tmp_path, monkeypatch):
    files = {
        "my café/code/a.R": SCRIPT.replace("\n", "\r\n").encode("cp1252"),
        "my café/code/a.py": PORT,
        "my café/code/helper.py": "import os; os.remove(__file__)",
        "my café/code/notes.txt": "mine",
        "my café/data/windows.csv": DATA.encode("cp1252"),
        "my café/data/wide.csv": DATA.encode("utf-16"),
    } | {f"outside/{name}": "mine" for name in ("one", "two", "three", "four", "five")}
    run_parity(tmp_path, "--help", files=files)
    before = contents(tmp_path)
    monkeypatch.setenv("OUTSIDE", str(tmp_path / "outside"))
    scripts = ("my café/code/a.R", "my café/code/a.py")
    ran = run_parity(tmp_path, "check", *scripts, "--param", 'say=a "b"; -e c')
    assert ran.status == 0, ran.output
    assert contents(tmp_path) == before
    listed = " ".join(ran.information("accommodation"))
    expected = ["install.packages", "setwd", "windows.csv as CP1252", "View", "x11", "No seed"]
    for text in [*expected, f"Started {os.cpu_count()} cluster nodes", "one, not", "five, not"]:
        assert text in listed
    assert {"../data/windows.csv", "../data/wide.csv"} <= ran.report["environment"]["data"].keys()
    assert "notes.txt" not in ran.report["environment"]["data"]


NOTEBOOK = """\
---
title: Spam
params:
  size: 2
  name: {value: x}
---
# Sizes
Prose, with `r stop("inline")`.
```{r setup, include=FALSE}
library(knitr)
knitr::opts_chunk$set(echo = TRUE)
```
```{r}
size <- params$size * 2
kable(size)
```
```{r, eval=FALSE}
stop("not run")
```
```{r}
#| eval: false
stop("not run")
```
```{python}
not R
```
````
```{r}
stop("only shown")
```
````
"""


@pytest.mark.parametrize("name", ["a.Rmd", "a.qmd"])
def test_a_notebook_keeps_its_line_numbers(tmp_path, name):
    (tmp_path / name).write_text(NOTEBOOK)
    script = read_script(tmp_path / name)
    assert [line for line, code in enumerate(script.lines, 1) if code] == [10, 11, 14, 15]
    assert script.sections == {7: "Sizes"}


def test_an_unclosed_chunk_is_refused(tmp_path):
    (tmp_path / "a.Rmd").write_text("```{r}\nx <- 1\n")
    with pytest.raises(InputError, match="line 1 is never closed"):
        read_script(tmp_path / "a.Rmd")


def test_a_notebook_runs_with_its_params(run_parity, tmp_path):
    files = {"a.Rmd": NOTEBOOK, "a.py": "size = 10\n"}
    ran = run_parity(tmp_path, "check", "a.Rmd", "a.py", "--param", "size=5", files=files)
    assert ran.status == 0, ran.output
    assert (ran.checks["size"]["r"]["line"], ran.checks["size"]["stage"]) == (14, "Sizes")


def test_the_users_own_r_starts_in_their_renv_project(run_parity, tmp_path):
    files = {
        "renv.lock": "{}",
        ".Rprofile": 'source("renv/activate.R")\n',
        "renv/activate.R": '.libPaths("renv/library")\n',
        "renv/library/keep": "",
        "code/a.R": """
            where <- .libPaths()[1]
            argument <- commandArgs(TRUE)
            size <- file.size("a.py") > 0
        """,
        "code/a.py": f"where, argument, size = {str(tmp_path / 'renv/library')!r}, 'k=v', True\n",
    }
    options = ["--r", provision() / "bin" / "R", "--param", "k=v"]
    ran = run_parity(tmp_path, "check", "code/a.R", "code/a.py", *options, files=files)
    assert ran.status == 0, ran.output


def test_a_script_for_quanteda_3_runs_on_it(run_parity, tmp_path):
    files = {
        "a.R": """
            library(quanteda)
            counts <- dfm(c("The cats ran", "a cat runs"), remove = stopwords(), stem = TRUE)
        """,
        "a.py": """
            from parity.port.quanteda import *
            words = tokens_remove(tokens(["The cats ran", "a cat runs"], "word3"), stopwords())
            counts = dfm(tokens_wordstem(words))
        """,
    }
    ran = run_parity(tmp_path, "check", "a.R", "a.py", "--r", "quanteda3", files=files)
    assert ran.status == 0, ran.output
    assert ran.report["environment"]["r"]["packages"]["quanteda"] == "3.3.1"
