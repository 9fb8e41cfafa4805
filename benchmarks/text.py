"""Texts to tokens, the operations on tokens, and the whole way from texts to TF-IDF."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.pipeline import make_pipeline

from benchmarks.corpora import Corpora
from benchmarks.measure import Case, InR
from parity.estimators import QuantedaTfidf, QuantedaVectorizer
from parity.port import quanteda as q

_CLEAN: dict[str, Any] = dict.fromkeys(
    ("remove_punct", "remove_numbers", "remove_symbols", "split_hyphens"), True
)
# Under the C locale, R's "word3" has other rules.
_SETUP = "library(quanteda); quanteda_options(threads = cores); stringi::stri_locale_set('en_US')"
_ONE_THREAD = _SETUP.replace("cores", "1")
_R_TOKENS = "do.call(tokens, c(list(texts, xptr = TRUE), options))"
_BATCH = 1000


def cases(corpora: Corpora) -> Iterator[Case]:
    many = corpora.generated(100_000)
    for corpus in (corpora.spam, corpora.banking77, corpora.sib200):
        yield _counts(corpus.name, corpus.texts, **_CLEAN)
    long = corpora.long().texts[::5]
    yield _counts(f"{len(long)} long documents", long, **_CLEAN)
    yield _counts("Chinese and Japanese", _without_spaces(corpora), **_CLEAN)
    yield from _other_tokenizers(many.texts[: len(many.texts) * 3 // 4])
    yield from _operations(many.name, many.texts)
    yield _batches(many.texts[: len(many.texts) // 4])
    yield _tfidf(many.name, many.texts, in_r=True)
    most = corpora.generated(1_000_000)
    yield _tfidf(most.name, most.texts, in_r=False)


def _counts(
    name: str, texts: list[str], peer: dict[str, Any] | None = None, **options: Any
) -> Case:
    """CountVectorizer finds other tokens, by a simpler rule, and cannot cut Chinese into words."""
    return Case(
        f"tokens and dfm, {name}",
        lambda _: q.dfm(q.tokens(texts, **options)),
        InR(f"dfm({_R_TOKENS})", {"texts": texts, "options": options}, _ONE_THREAD),
        {"CountVectorizer": lambda _: CountVectorizer(**(peer or {})).fit_transform(texts)},
    )


def _other_tokenizers(texts: list[str]) -> Iterator[Case]:
    name = f"{len(texts):,} documents"
    yield _counts(f"word3, {name}", texts, what="word3", **_CLEAN)
    options = {"remove_separators": False, "remove_url": True, "split_tags": True, "padding": True}
    yield _counts(f"other options, {name}", texts, None, **options)
    yield _counts(f"character, {name}", texts, {"analyzer": "char"}, what="character")
    yield _counts(f"fastestword, {name}", texts, {"analyzer": str.split}, what="fastestword")


def _tfidf(name: str, texts: list[str], in_r: bool) -> Case:
    values = {"texts": texts, "options": _CLEAN}
    pipeline = make_pipeline(QuantedaVectorizer(**_CLEAN), QuantedaTfidf())
    return Case(
        f"texts to TF-IDF, {name}",
        lambda _: q.dfm_tfidf(q.dfm(q.tokens(texts, **_CLEAN))),
        InR(f"dfm_tfidf(dfm({_R_TOKENS}))", values, _SETUP) if in_r else None,
        {"TfidfVectorizer": lambda _: TfidfVectorizer().fit_transform(texts)},
        {"estimators": lambda _: pipeline.fit_transform(texts)} if in_r else {},
    )


def _batches(texts: list[str]) -> Case:
    """What a deployed model does to its input."""
    batches = [texts[start : start + _BATCH] for start in range(0, len(texts), _BATCH)]
    stems = f"tokens_wordstem(tokens_remove(tokens_tolower({_R_TOKENS}), stopwords()))"

    def port(batch: list[str]) -> q.Dfm:
        words = q.tokens_tolower(q.tokens(batch, **_CLEAN))
        return q.dfm(q.tokens_wordstem(q.tokens_remove(words, q.stopwords())))

    values = {"batches": batches, "options": _CLEAN}
    return Case(
        f"texts to stems, {len(texts):,} documents in batches of {_BATCH:,}",
        lambda _: list(map(port, batches)),
        InR(f"lapply(batches, function(texts) dfm({stems}))", values, _ONE_THREAD),
    )


def _operations(name: str, texts: list[str]) -> Iterator[Case]:
    words = q.tokens(texts, **_CLEAN)
    common = [word for word in q.types(q.tokens_tolower(words))[:6000] if word.isalpha()]
    pairs = list(map(" ".join, pairwise(common)))
    values = [*common[::3], *(f"{word[:5]}*" for word in common[1::9]), *pairs[::3]]
    entries = {f"key{i}": values[i::20] for i in range(20)}
    keys, lemmas = q.dictionary(entries), q.char_wordstem(common)
    regexes = ["^[0-9]", "ing$", r"(\w)\1{2}", "^https?:", "^[@#]", "^.{1,2}$", "^un.+ed$"]
    given = {"common": common, "pairs": pairs, "entries": entries, "lemmas": lemmas}
    given |= {"regexes": regexes, "texts": texts, "options": _CLEAN}
    # R tokenizes once, for all the rows.
    setup = f"{_ONE_THREAD}; if (!exists('.words')) .words <<- as.tokens({_R_TOKENS}); x <- .words"

    def case(work: str, code: str, port: Callable[[], q.Tokens]) -> Case:
        return Case(f"{work}, {name}", lambda _: port(), InR(code, given, setup))

    yield case(
        "lower case, stop words and stems",
        "tokens_wordstem(tokens_remove(tokens_tolower(x), stopwords()))",
        lambda: q.tokens_wordstem(q.tokens_remove(q.tokens_tolower(words), q.stopwords())),
    )
    yield case("n-grams", "tokens_ngrams(x, 1:2)", lambda: q.tokens_ngrams(words, [1, 2]))
    yield case(
        f"{len(regexes)} regular expressions",
        "tokens_remove(x, regexes, valuetype = 'regex')",
        lambda: q.tokens_remove(words, regexes, "regex"),
    )
    yield case(
        f"replace {len(common):,} words",
        "tokens_replace(x, common, lemmas, 'fixed')",
        lambda: q.tokens_replace(words, common, lemmas, "fixed"),
    )
    yield case(
        f"compound {len(pairs):,} phrases",
        "tokens_compound(x, phrase(pairs))",
        lambda: q.tokens_compound(words, q.phrase(pairs)),
    )
    yield case(
        f"look up {len(values):,} values",
        "tokens_lookup(x, dictionary(entries))",
        lambda: q.tokens_lookup(words, keys),
    )


def _without_spaces(corpora: Corpora) -> list[str]:
    """Documents of two halves of sentences, so that few repeat."""
    texts = [
        text for text in corpora.sib200.texts if any("\u4e00" <= char <= "\u9fff" for char in text)
    ]
    size = (round(60_000 * corpora.scale), 2)
    pairs = np.random.default_rng(0).integers(len(texts), size=size).tolist()
    return [texts[a][: len(texts[a]) // 2] + texts[b][len(texts[b]) // 2 :] for a, b in pairs]
