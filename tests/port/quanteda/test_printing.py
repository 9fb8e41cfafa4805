import string

import pytest

from parity.port.quanteda import dfm, dfm_tfidf, dfm_weight, tokens

CORPORA = {
    "none": [],
    "empty": [""],
    "one": ["a"],
    "one more": [" ".join(string.ascii_lowercase[:13]), *"abcdef"],
    "escapes": ['é " \\ 日本\n\tx\x01', ""],
    "wide": ["abcdefghijkl " * 13, "a" * 30 + " " + "b" * 45 + " ccc d d", "e " * 1500],
    "many": [f"w{i} the" for i in range(1200)],
    "tiny weights": ["a " * 20000 + "b", "a c"],
}


def printed(r, code, texts):
    return r.eval(f"library(quanteda); capture.output(print({code}))", texts=texts).data


@pytest.mark.parametrize("texts", CORPORA.values(), ids=CORPORA)
def test_printouts_are_those_of_r(r, texts):
    words = tokens(texts, remove_separators=len(texts) != 2 or texts[1] != "")
    r_words = "tokens(texts, remove_separators = length(texts) != 2 || texts[2] != '')"
    results = {
        r_words: words,
        f"dfm({r_words})": dfm(words),
        f"dfm_tfidf(dfm({r_words}))": dfm_tfidf(dfm(words)),
        f"dfm_weight(dfm({r_words}), 'prop')": dfm_weight(dfm(words), "prop"),
    }
    for code, result in results.items():
        assert repr(result).split("\n") == printed(r, code, texts), code
