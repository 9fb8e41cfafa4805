"""quanteda: texts to tokens, and tokens to a weighted document-feature matrix."""

from parity.port.quanteda.containers import Corpus, Dfm, Tokens
from parity.port.quanteda.counting import dfm, dfm_match
from parity.port.quanteda.dictionaries import Dictionary, dictionary, phrase
from parity.port.quanteda.ngrams import tokens_ngrams
from parity.port.quanteda.selection import tokens_keep, tokens_remove, tokens_select
from parity.port.quanteda.sizes import featnames, ndoc, nfeat
from parity.port.quanteda.stop_lists import stopwords
from parity.port.quanteda.tokenizer import tokens
from parity.port.quanteda.transform import tokens_tolower, tokens_wordstem
from parity.port.quanteda.trim import dfm_trim
from parity.port.quanteda.weighting import dfm_tfidf, dfm_weight, docfreq

__all__ = [
    "Corpus",
    "Dfm",
    "Dictionary",
    "Tokens",
    "dfm",
    "dfm_match",
    "dfm_tfidf",
    "dfm_trim",
    "dfm_weight",
    "dictionary",
    "docfreq",
    "featnames",
    "ndoc",
    "nfeat",
    "phrase",
    "stopwords",
    "tokens",
    "tokens_keep",
    "tokens_ngrams",
    "tokens_remove",
    "tokens_select",
    "tokens_tolower",
    "tokens_wordstem",
]
