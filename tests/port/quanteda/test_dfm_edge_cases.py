"""The smallest case of each oddity of a dfm and of docvars, against live R."""

import numpy as np
import pandas as pd
import pytest

from parity.harness.bridge.to_r import Call
from parity.harness.compare import compare
from parity.port import quanteda as q
from parity.port.errors import UnsupportedError
from parity.testing.twins import assert_twins_agree

pytestmark = pytest.mark.filterwarnings("ignore:As in R")


def call(name, *args, **kwargs):
    return Call(name if "::" in name else f"quanteda::{name}", *args, **kwargs)


def counts(*texts):
    return call("dfm", call("tokens", list(texts)), tolower=False)


def row(features, values):
    return call("as.dfm", pd.DataFrame([values], ["d"], features, float))


def keys(**entries):
    return call("dictionary", entries)


def set_fields(size, fields, value):
    return call("docvars<-", call("corpus", ["a"] * size), fields, value=value)


def labelled(value, x=None):
    return call("docvars<-", x or counts("a"), "z", value=value)


def each(cases):
    return pytest.mark.parametrize("case", cases.values(), ids=cases)


AB, NO_FEATURES = counts("a b"), counts("")
NO_DOCUMENTS = call("dfm_subset", counts("dog dogs Dog"), False)
LATE_PAD = call("dfm_match", counts("a b b"), ["a", "", "b"])
SAME_NAMES = call("base::rbind", AB, AB)
NUMBERED = call("base::[", AB, [1, 1], True)
NAMED_AS_NUMBERED = call("base::rbind", NUMBERED, call("docnames<-", AB, value="text1.1"))
WITH_NAN = call("dfm_weight", counts("", "a b"), "propmax")
NEGATIVE = row(["a", "b", "c"], [-4, 6, 1])
MINUS_ZERO = call("dfm_tfidf", counts("a", "a b A"), base=0.5)
NO_GROUP = pd.Categorical([None], ["u"])
ROUGH_NAMES = ["e\u0301", "\ufeffa"]
TWO = counts("a", "b")

ANSWERED = {
    "corpus normalizes names": call("corpus", ["a", "b"], ROUGH_NAMES),
    "tokens normalizes names": call("tokens", pd.Series(["a", "b"], ROUGH_NAMES)),
    "group normalizes names": call("dfm_group", TWO, ROUGH_NAMES),
    "a factor of names orders docid": call("docnames<-", TWO, value=pd.Categorical([*"zy"])),
    "a factor in a table does not": call(
        "corpus", pd.DataFrame({"doc_id": pd.Categorical([*"zy"]), "text": "a"})
    ),
    "dates as names": call("docnames<-", TWO, value=call("base::as.Date", [0, 10])),
    "times as names": call("docnames<-", TWO, value=call("base::.POSIXct", [10, 0.25], "UTC")),
    "group rounds docvars": call("dfm_group", labelled([0.3, 0.3000004], TWO), [1, 1]),
    "group rounds docvars apart": call("dfm_group", labelled([4e-7, 6e-7], TWO), [1, 1]),
    "rbind joins ordered levels": call(
        "base::rbind", *(labelled(pd.Categorical([level], ordered=True)) for level in "ua")
    ),
    "rbind of an ordered and a plain factor": call(
        "base::rbind",
        labelled(pd.Categorical(["u"], ordered=True)),
        labelled(pd.Categorical(["a"])),
    ),
    "rbind ignores docvars without rows": call(
        "base::rbind", call("dfm_subset", labelled(NO_GROUP), False), labelled(1.5)
    ),
    "topfeatures rounds n down": call("topfeatures", counts("a b c"), -1.5),
    "topfeatures of all": call("topfeatures", AB, np.inf),
    "as.dfm of numbered rows": call("as.dfm", call("utils::tail", pd.DataFrame({"a": [1, 2]}), 1)),
    "as.dfm of a matrix with column names": call("as.dfm", call("base::cbind", a=1)),
    "lookup adds a pad in its turn": call(
        "dfm_lookup", row(["", "a", "b"], [1e20, -1e20, 1]), keys(k="*")
    ),
    "a bound on length takes a column once": call("dfm_keep", LATE_PAD, ["a", ""], min_nchar=1),
    "sort adds rows before it moves columns": call(
        "dfm_sort", call("as.dfm", np.array([[0, 0, 0.6], [0.1, 0.2, 0.3]])), margin="both"
    ),
    "an empty value matches no pad": call(
        "dfm_lookup", LATE_PAD, keys(k=["", "a"]), exclusive=False
    ),
    "remove_padding takes the first column": call("dfm", LATE_PAD, remove_padding=True),
    "ntype drops the first column": call("ntype", LATE_PAD, remove_padding=True),
    "ntoken counts pads": call("ntoken", row(["", "a"], [1, 2]), remove_padding=True),
    "tolower merges nothing without documents": call("dfm_tolower", NO_DOCUMENTS),
    "wordstem merges nothing without documents": call("dfm_wordstem", NO_DOCUMENTS),
    "compress merges nothing without features": call(
        "dfm_compress", call("base::rbind", NO_FEATURES, NO_FEATURES)
    ),
    "compress keeps docid without features": call("dfm_compress", call("dfm_match", NUMBERED, [])),
    "group fills nothing without documents": call("dfm_group", NO_DOCUMENTS, NO_GROUP[:0], True),
    "cbind stops at an empty second part": call("base::cbind", AB, NO_FEATURES, AB),
    "cbind goes on after an empty third part": call("base::cbind", AB, AB, counts("", ""), AB),
    "cbind of a matrix to shared names": call("base::cbind", SAME_NAMES, np.ones((2, 1))),
    "rbind takes the first of a name": call("base::rbind", row(["a", "b", "a"], [1, 2, 3]), AB),
    "a name like a numbered one is numbered": call("base::[", NAMED_AS_NUMBERED, [1, 3], True),
    "tokens_sample without a group": call("tokens_sample", call("tokens", "a"), by=NO_GROUP),
    "inverseprob has no minus zero": call("docfreq", counts("a", "b"), "inverseprob", base=0.5),
    "tolower keeps a minus zero": call("dfm_tolower", MINUS_ZERO),
    "group keeps a minus zero": call("dfm_group", MINUS_ZERO, [1, 1], force=True),
    "lookup keeps a minus zero": call("dfm_lookup", MINUS_ZERO, keys(k="b"), nomatch="other"),
    "keys equal in capitals share a sum": call("dfm_lookup", AB, keys(k="a", K="b"), capkeys=True),
    "lookup under shared names": call("dfm_lookup", SAME_NAMES, keys(k="a"), nomatch="other"),
    "trim keeps namesakes": call("dfm_trim", row(["a", "A", "a"], [1, 1, 3]), 2),
    "trim keeps other normal forms": call("dfm_trim", row(["e\u0301", "é"], [1, 3]), 2),
    "trim bounds shares by 0 and 1": call("dfm_trim", NEGATIVE, termfreq_type="prop"),
    "trim by rank keeps negative totals": call(
        "dfm_trim", NEGATIVE, termfreq_type="rank", min_docfreq=0
    ),
    "a vector runs on through fields": set_fields(3, ["u", "v"], [1, 2]),
    "a long vector is cut to the fields": set_fields(1, ["u", "v"], [1, 2, 3]),
    "a factor in several fields is text": set_fields(2, ["u", "v"], pd.Categorical(["z", None])),
}

REFUSED = {
    "names equal once normalized": call("dfm_group", TWO, ["e\u0301", "é"]),
    "an empty value to count": call("dfm_lookup", AB, keys(k=["", "a"])),
    "two lower bounds": call("dfm_subset", AB, min_ntoken=[1, 2]),
    "dfm_sample without a group": call("dfm_sample", AB, by=NO_GROUP),
    "padding with NaN": call("dfm_keep", WITH_NAN, "a", padding=True),
    "a bound on tokens with NaN": call("dfm_subset", WITH_NAN, min_ntoken=1),
    "shares of Inf": call("dfm_trim", row(["a"], [np.inf]), termfreq_type="prop"),
    "a vector that does not fill the fields": set_fields(2, ["u", "v"], [1, 2, 3]),
    "shared names and weights": call("dfm_weight", SAME_NAMES, weights=pd.Series({"a": 2.0})),
    "shared names and padding": call("dfm_keep", SAME_NAMES, "a", padding=True),
    "shared names and a vector": call("base::cbind", SAME_NAMES, 1),
    "shared names and an unmatched key": call("dfm_lookup", SAME_NAMES, keys(k="a", j="z")),
    "shared names and no key": call("dfm_lookup", SAME_NAMES, keys(k="a"), levels=2),
    "shared names and nothing left": call("dfm_lookup", SAME_NAMES, keys(k="*"), nomatch="other"),
}


@each(ANSWERED)
def test_the_port_answers_as_r_does(r, case):
    assert assert_twins_agree(r, case)


@each(REFUSED)
def test_the_port_refuses_what_r_refuses(r, case):
    assert not assert_twins_agree(r, case)


def test_stored_zeros_are_weighted_as_in_r(r):
    texts = ["a", "a b", "a A"]
    expected = r.eval(
        """library(quanteda)
        x <- dfm_tfidf(dfm(tokens(texts), tolower = FALSE))
        made <- list(dfm_tolower(x), dfm_group(x, c(1, 2, 1), force = TRUE),
                     dfm_lookup(x, dictionary(list(k = "b")), nomatch = "other"),
                     dfm_remove(x, "b", padding = TRUE))
        lapply(made, convert, "tripletlist")""",
        texts=texts,
    )
    x = q.dfm_tfidf(q.dfm(q.tokens(texts), tolower=False))
    made = [
        q.dfm_tolower(x),
        q.dfm_group(x, [1, 2, 1], force=True),
        q.dfm_lookup(x, q.dictionary({"k": "b"}), nomatch="other"),
        q.dfm_remove(x, "b", padding=True),
    ]
    outcome = compare(expected, [q.convert(one, "tripletlist") for one in made])
    assert outcome.verdict == "identical", str(outcome)


def test_filling_with_every_group_missing_is_refused(r):
    broken = r.eval(
        """x <- quanteda::dfm_group(quanteda::dfm(quanteda::tokens("a")), groups, fill = TRUE)
        c(nrow(x), length(rownames(x)))""",
        groups=NO_GROUP,
    )
    assert broken.array.tolist() == [0, 1]
    with pytest.raises(UnsupportedError, match="fill=True"):
        q.dfm_group(q.dfm(q.tokens("a")), NO_GROUP, fill=True)


@pytest.mark.parametrize(
    ("message", "use"),
    [
        ("first column", lambda x: q.dfm(x, remove_padding=True)),
        ("pads of a dfm are counted", lambda x: q.ntoken(x, remove_padding=True)),
        ("first column of each name", lambda x: q.rbind(x, x[:, [0, 0]])),
        ("nothing is bound", lambda x: q.cbind(x, x[:, :0], x)),
    ],
)
def test_oddities_that_mislead_give_a_warning(message, use):
    with pytest.warns(UserWarning, match=message):
        use(q.dfm_match(q.dfm(q.tokens("a")), ["a", ""]))


def test_what_r_would_coerce_or_recycle_is_refused():
    x = q.dfm(q.tokens(["a"] * 4))
    with pytest.raises(UnsupportedError, match="which R recycles"):
        q.cbind(x, [1, 2])
    with pytest.raises(UnsupportedError, match="dates given to several fields"):
        q.with_docvars(x, ["a", "b"], pd.to_datetime(["2020-01-01"]))
    no_texts = pd.Series([None] * 4, dtype=object)
    with pytest.raises(UnsupportedError, match="of the same kind"):
        q.rbind(q.with_docvars(x, "z", no_texts), q.with_docvars(x, "z", 1))
