from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from parity.harness import twins
from parity.harness.bridge import codec
from parity.harness.compare import compare
from parity.harness.options import Options
from parity.harness.recording.record import record
from parity.port import quanteda as q

SCRIPT = """\
library(quanteda); quanteda_options(threads = 1)
d <- data.frame(text = c("Cats run.", "Dogs ran; dogs run", "", "A cat and dogs"), n = 1:4)
corp <- corpus(d)
docvars(corp, "label") <- factor(c("u", "v", "u", "u"), c("v", "w", "u"))
corp$odd <- corp$n %% 2 == 1
summary(corp)
least <- 2; n <- 0
some <- corpus_subset(corp, n >= least & !(label %in% c("v", "w")))
set.seed(2); drawn <- corpus_subset(corp, runif(4) < 0.7)
those <- function(...) corpus_subset(corp, ...); passed <- those(n > 1)
each <- corpus_sample(corp, 1, by = label)
toks <- tokens_remove(tokens(corp), c(stopwords("en"), "ran"))
x <- dfm(toks, verbose = FALSE)
rows <- c(1, 4)
test <- x[-rows, ]
corner <- x[1:3, c("run", "dogs")]
grouped <- dfm_group(x, label, fill = TRUE)
top <- topfeatures(x, 2, groups = paste(label, odd))
both <- rbind(x[rows, ], test, test)
wide <- cbind(x, length = ntoken(x))
dense <- as.matrix(x); totals <- colSums(x); first <- head(x, 2)
weighted <- dfm_weight(x, weights = c(run = 2))
mark <- compiler::cmpfun(function(k) { docvars(k)$seen <- TRUE; k }); marked <- mark(corp)
texts <- as.character(corp); present <- x > 0; x
for (i in 1:202) corp[1]
joined <- c(corp[1], corp[2])
described <- summary(corp)
piped <- x %>% head(2) %>% colSums()
applied <- sapply(list(x), as.matrix); reduced <- Reduce(rbind, list(x, test))
quanteda_options(language_stemmer = "german")
"""

OLD_SCRIPT = """\
library(quanteda)
texts <- c("Running dogs, a:b The runs 12 new", "York: the cats run New York", "msg@150p a cat")
corp <- corpus(texts, docvars = data.frame(y = c("v", "v", "u")))
keys <- dictionary(list(Pet = c("dogs", "cat"), Go = "running", NY = "new york", None = "zz"))
stems <- dfm(texts, remove = stopwords("english"), stem = TRUE, remove_punct = TRUE)
a <- dfm(corp, ngrams = 1:2, remove_number = TRUE)
a <- dfm(corp, FALSE, select = "^r", valuetype = "regex", case_insensitive = FALSE)
a <- dfm(corp, dictionary = keys, groups = corp$y, remove = "go")
a <- dfm(corp, thesaurus = keys, stem = TRUE)
toks <- tokens(corp)
a <- dfm(toks, remove = c("the", "a"), stem = TRUE)
a <- dfm(toks, remove_punct = TRUE, remove_number = TRUE)
a <- dfm(toks, remove_number = TRUE)
a <- dfm(dfm(toks), stem = TRUE, remove = "run", groups = corp$y)
a <- as.data.frame(dfm_group(dfm(toks), y))
"""


def by_place(ran):
    checks = ran.report["checks"]
    return {(check["r"]["line"], check["name"].partition("::")[2]): check for check in checks}


def suggested(check, **variables):
    *steps, last = check["python"]["code"].split("\n")
    exec("\n".join(steps), variables)
    return eval(last, variables)


@pytest.fixture(scope="module")
def audited(run_parity, tmp_path_factory):
    return run_parity(tmp_path_factory.mktemp("audit"), "audit", "a.R", files={"a.R": SCRIPT})


@pytest.fixture(scope="module")
def unwatched(audited):
    return {a.name: a.value for a in record(audited.out.parent / "a.R", Options()).assignments}


def test_what_has_a_twin_is_identical_and_the_rest_is_named(audited):
    verdicts = {place: check["verdict"] for place, check in by_place(audited).items()}
    others = {place for place, verdict in verdicts.items() if verdict != "identical"}
    assert others == {(25, "["), (26, "c"), (27, "summary"), (30, "quanteda_options")}
    assert "first 200 calls" in by_place(audited)[25, "["]["reason"]
    assert verdicts.keys() >= {
        *[(4, "docvars<-"), (5, "docvars<-"), (23, "docvars<-"), (11, "corpus_sample")],
        *[(8, "corpus_subset"), (9, "corpus_subset"), (10, "corpus_subset"), (13, "dfm")],
        *[(15, "["), (16, "["), (17, "dfm_group"), (18, "topfeatures"), (19, "rbind")],
        *[(20, "cbind"), (21, "as.matrix"), (21, "colSums"), (21, "head"), (22, "dfm_weight")],
        *[(28, "head"), (28, "colSums"), (29, "as.matrix"), (29, "rbind")],
    }
    assert not [place for place in verdicts if place[0] == 24], "printing indexes, but unwatched"
    assert (audited.report["problems"], audited.information("ignored_argument")) == ([], [])
    noted = " ".join(audited.information("outside"))
    for words in ("summary", "as.character", "`>`"):
        assert words in noted


def test_watching_changes_no_value(audited, unwatched):
    def bits(value):
        holder = "@meta" if "dfm" in value.classes else "meta"  # which names the scratch folder
        attrs = {name: attr for name, attr in value.attrs.items() if name != holder}
        return codec.write(type(value)(value.type, value.data, attrs), for_r=False)

    watched = record(audited.out.parent / "a.R", Options(), calls=True)
    values = {a.name: bits(a.value) for a in watched.assignments if a.name != "described"}
    assert values == {name: bits(v) for name, v in unwatched.items() if name != "described"}


def test_the_suggested_calls_give_the_results_of_r(audited, unwatched):
    texts = ["Cats run.", "Dogs ran; dogs run", "", "A cat and dogs"]
    label = pd.Categorical([*"uvuu"], [*"vwu"])
    corp = q.corpus(texts, docvars={"n": [1, 2, 3, 4], "label": label, "odd": [True, False]})
    x = q.dfm(q.tokens_remove(q.tokens(corp), [*q.stopwords("en"), "ran"]))
    known = {"corp": corp, "x": x, "least": 2, "rows": np.array([0, 3])}
    places = {
        "some": (8, "corpus_subset"),
        "toks": (12, "tokens_remove"),
        "test": (15, "["),
        "corner": (16, "["),
        "grouped": (17, "dfm_group"),
        "wide": (20, "cbind"),
        "dense": (21, "as.matrix"),
        "first": (21, "head"),
        "weighted": (22, "dfm_weight"),
    }
    for name, place in places.items():
        ours = suggested(by_place(audited)[place], **known)
        assert compare(unwatched[name], ours).verdict == "identical", name


def test_a_twin_that_loses_the_docvars_is_caught(run_parity, tmp_path, monkeypatch):
    def forgetful(x):
        return replace(q.dfm(x), docvars=None)

    faulty = [replace(t, python=forgetful) if t.python is q.dfm else t for t in twins.all_twins()]
    monkeypatch.setattr(twins, "all_twins", lambda: faulty)
    script = """
        library(quanteda)
        toks <- tokens(corpus("a b", docvars = data.frame(y = 1)))
        x <- dfm(toks)
    """
    run_parity(tmp_path, "record", "a.R", "-o", "a.zip", files={"a.R": script})
    assert run_parity(tmp_path, "audit", "a.zip").verdicts["quanteda::dfm"] == "different"


def test_the_dfm_of_quanteda_3_is_replayed_as_the_modern_calls(run_parity, tmp_path):
    ran = run_parity(tmp_path, "audit", "a.R", "--r", "quanteda3", files={"a.R": OLD_SCRIPT})
    assert ran.status == 0, ran.output
    checks = by_place(ran)
    assert {line for line, name in checks if name == "dfm"} == {*range(5, 10), *range(11, 16)}
    assert checks[5, "dfm"]["python"]["code"].split("\n")[1:] == [
        "toks = tokens(texts, remove_punct=True, what='word3')",
        "toks = tokens_tolower(toks)",
        "toks = tokens_remove(toks, pattern=stopwords('english'))",
        "toks = tokens_wordstem(toks)",
        "dfm(toks, tolower=False)",
    ]
    ignored = " ".join(ran.information("ignored_argument"))
    assert "ngrams" in ignored
    assert "valuetype" not in ignored
