"""quanteda: texts to tokens, and tokens to a weighted document-feature matrix."""

from parity.port.quanteda.containers import Corpus, Dfm, Tokens
from parity.port.quanteda.counting import dfm, dfm_match
from parity.port.quanteda.dictionaries import Dictionary, dictionary, phrase
from parity.port.quanteda.lookup import tokens_lookup
from parity.port.quanteda.ngrams import tokens_ngrams, tokens_skipgrams
from parity.port.quanteda.rewriting import tokens_compound, tokens_replace
from parity.port.quanteda.selection import tokens_keep, tokens_remove, tokens_select
from parity.port.quanteda.sizes import featnames, ndoc, nfeat
from parity.port.quanteda.stop_lists import stopwords
from parity.port.quanteda.strings import char_tolower, char_toupper, char_wordstem
from parity.port.quanteda.tokenizer import as_tokens, tokens, types
from parity.port.quanteda.transform import tokens_tolower, tokens_toupper, tokens_wordstem
from parity.port.quanteda.trim import dfm_trim
from parity.port.quanteda.weighting import dfm_tfidf, dfm_weight, docfreq

__all__ = [
    "Corpus",
    "Dfm",
    "Dictionary",
    "Tokens",
    "as_tokens",
    "char_tolower",
    "char_toupper",
    "char_wordstem",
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
    "tokens_compound",
    "tokens_keep",
    "tokens_lookup",
    "tokens_ngrams",
    "tokens_remove",
    "tokens_replace",
    "tokens_select",
    "tokens_skipgrams",
    "tokens_tolower",
    "tokens_toupper",
    "tokens_wordstem",
    "types",
]
