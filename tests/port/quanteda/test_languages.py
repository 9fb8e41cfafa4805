import random

import pandas as pd
import pytest

from parity.port import quanteda as q
from parity.port.quanteda import stemming, stop_lists

SAMPLE_WORDS = """
found <- new.env()
load(system.file("words", paste0(language, ".RData"), package = "SnowballC"), found)
enc2utf8(as.character(as.list(found)[[1]][[1]]))
"""
IN_SIB200 = {
    **{"english": "eng", "german": "deu", "spanish": "spa", "turkish": "tur"},
    **{"russian": "rus", "greek": "ell", "arabic": "arb", "hindi": "hin"},
}


def assert_stems_as_in_r(r, words, language):
    expected = r.eval("SnowballC::wordStem(words, language)", words=words, language=language)
    assert q.char_wordstem(words, language, check_whitespace=False) == expected.data


def test_the_languages_are_those_of_r(r):
    assert list(stemming.CODES) == r.eval("SnowballC::getStemLanguages()").data


@pytest.mark.parametrize("language", stemming.CODES)
def test_stems_of_real_words_and_of_their_halves_mixed(r, language):
    real = [word for word in r.eval(SAMPLE_WORDS, language=language).data if word]
    draw = random.Random(0)
    mixed = [
        draw.choice(real)[: draw.randint(1, 8)] + draw.choice(real)[-draw.randint(1, 8) :]
        for _ in range(3000)
    ]
    assert_stems_as_in_r(r, real + mixed, language)
    for code in stemming.CODES[language].split():
        assert_stems_as_in_r(r, real[::10], code)


def test_stems_of_running_text(r, shared):
    table = pd.read_csv(shared / "data" / "sib200_11lang.csv")
    for language, code in IN_SIB200.items():
        words = q.tokens(table["text"][table["lang"].str.startswith(code)])
        assert_stems_as_in_r(r, q.types(q.tokens_tolower(words)), language)


def test_every_stop_list(r):
    for language in (
        *r.eval("stopwords::stopwords_getlanguages('snowball')").data,
        *stop_lists.NAMES,
    ):
        assert q.stopwords(language) == r.eval("stopwords::stopwords(x)", x=language).data
    smart = r.eval("stopwords::stopwords(source = 'smart')").data
    assert q.stopwords(source="smart") == q.stopwords("SMART") == smart
