"""quanteda: texts to tokens, and tokens to a weighted document-feature matrix."""

from parity.port.quanteda.binding import cbind, rbind
from parity.port.quanteda.containers import Corpus, Dfm, Tokens
from parity.port.quanteda.conversion import as_dfm, convert
from parity.port.quanteda.corpora import corpus
from parity.port.quanteda.counting import dfm, dfm_match
from parity.port.quanteda.dictionaries import Dictionary, dictionary, phrase
from parity.port.quanteda.features import (
    dfm_keep,
    dfm_remove,
    dfm_select,
    dfm_tolower,
    dfm_wordstem,
)
from parity.port.quanteda.frequencies import (
    col_means,
    col_sums,
    dfm_sort,
    featfreq,
    ntoken,
    ntype,
    row_means,
    row_sums,
    topfeatures,
)
from parity.port.quanteda.grouping import dfm_compress, dfm_group, tokens_group
from parity.port.quanteda.keys import dfm_lookup
from parity.port.quanteda.lookup import tokens_lookup
from parity.port.quanteda.ngrams import tokens_ngrams, tokens_skipgrams
from parity.port.quanteda.rewriting import tokens_compound, tokens_replace
from parity.port.quanteda.selection import tokens_keep, tokens_remove, tokens_select
from parity.port.quanteda.sizes import featnames, ndoc, nfeat
from parity.port.quanteda.stop_lists import stopwords
from parity.port.quanteda.strings import char_tolower, char_toupper, char_wordstem
from parity.port.quanteda.subsets import (
    corpus_sample,
    corpus_subset,
    dfm_sample,
    dfm_subset,
    tokens_sample,
    tokens_subset,
)
from parity.port.quanteda.tokenizer import as_tokens, tokens, types
from parity.port.quanteda.transform import tokens_tolower, tokens_toupper, tokens_wordstem
from parity.port.quanteda.trim import dfm_trim
from parity.port.quanteda.variables import docid, docnames, docvars, with_docnames, with_docvars
from parity.port.quanteda.weighting import dfm_tfidf, dfm_weight, docfreq

__all__ = [
    "Corpus",
    "Dfm",
    "Dictionary",
    "Tokens",
    "as_dfm",
    "as_tokens",
    "cbind",
    "char_tolower",
    "char_toupper",
    "char_wordstem",
    "col_means",
    "col_sums",
    "convert",
    "corpus",
    "corpus_sample",
    "corpus_subset",
    "dfm",
    "dfm_compress",
    "dfm_group",
    "dfm_keep",
    "dfm_lookup",
    "dfm_match",
    "dfm_remove",
    "dfm_sample",
    "dfm_select",
    "dfm_sort",
    "dfm_subset",
    "dfm_tfidf",
    "dfm_tolower",
    "dfm_trim",
    "dfm_weight",
    "dfm_wordstem",
    "dictionary",
    "docfreq",
    "docid",
    "docnames",
    "docvars",
    "featfreq",
    "featnames",
    "ndoc",
    "nfeat",
    "ntoken",
    "ntype",
    "phrase",
    "rbind",
    "row_means",
    "row_sums",
    "stopwords",
    "tokens",
    "tokens_compound",
    "tokens_group",
    "tokens_keep",
    "tokens_lookup",
    "tokens_ngrams",
    "tokens_remove",
    "tokens_replace",
    "tokens_sample",
    "tokens_select",
    "tokens_skipgrams",
    "tokens_subset",
    "tokens_tolower",
    "tokens_toupper",
    "tokens_wordstem",
    "topfeatures",
    "types",
    "with_docnames",
    "with_docvars",
]
