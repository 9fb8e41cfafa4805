"""Twins of quanteda's functions on a document-feature matrix."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from parity.errors import UnsupportedError
from parity.harness.bridge import from_r
from parity.harness.bridge.robject import NA_INTEGER, RObject
from parity.harness.compare.views import rebuild
from parity.harness.twins.quanteda_documents import per_document, texts_or_object
from parity.harness.twins.quanteda_tokens import patterns
from parity.harness.twins.twin import DOTS, Twin
from parity.port import quanteda
from parity.port.base.matrix import NamedMatrix

_TRIM = (
    *("x", "min_termfreq", "max_termfreq", "termfreq_type"),
    *("min_docfreq", "max_docfreq", "docfreq_type", "sparsity"),
)
_DOCFREQ = ("smoothing", "k", "threshold")
_MATCHING = ("valuetype", "case_insensitive", "min_nchar", "max_nchar", "padding")
_LOOKUP = ("levels", "exclusive", "valuetype", "case_insensitive", "capkeys", "nomatch")


def _features(value: RObject) -> Any:
    if "dfm" in value.classes:
        raise UnsupportedError("A dfm as pattern is not supported; use dfm_match().")
    return patterns(value)


def _parts(value: RObject) -> list[Any]:
    """What is to be bound. If any has a tag, cbind() names the second by its own, even if blank."""
    parts = list(map(rebuild, value.data))
    tags = value.names or []
    if len(parts) > 1 and any(tags) and len(from_r.shape(value.data[1])) == 1:
        parts[1] = pd.Series(from_r.vector(value.data[1]), name=tags[1])
    return parts


def _cells(value: RObject) -> Any:
    """as.dfm() names rows by a table's numbers, which a DataFrame of R's would lose."""
    if "data.frame" in value.classes:
        table, rows = from_r.table(value), value.attr("row.names")
        numbered = rows.type == "integer" and NA_INTEGER not in rows.array
        return table.set_axis(rows.array.astype(str)) if numbered else table
    cells = rebuild(value)
    if isinstance(cells, pd.DataFrame) and from_r.is_matrix(value):
        documents, features = from_r.axis_names(value)
        return NamedMatrix(cells.to_numpy(float), documents, features)
    return cells


def _twin(python: Callable[..., Any], *arguments: str, r: str = "", **more: Any) -> Twin:
    name = r.partition("::")[2].replace(".", "_") if more.get("fixed") else python.__name__
    return Twin(
        r or f"quanteda::{python.__name__}",
        python,
        arguments,
        f"quanteda.{name}_calls",
        convert={
            "x": _cells if python is quanteda.as_dfm else texts_or_object,
            "pattern": _features,
            "groups": per_document,
            DOTS: _parts,
        },
        **{"examples": 12, **more},
    )


def _selector(python: Callable[..., Any], *dots: str, examples: int = 8) -> Twin:
    return _twin(python, "x", *dots, dots=dots, examples=examples)


TWINS = (
    _twin(quanteda.dfm, "x", "tolower", "remove_padding", examples=20),
    _twin(quanteda.dfm_trim, *_TRIM, examples=25),
    _twin(quanteda.dfm_weight, "x", "scheme", "weights", "base", "k", "force", examples=25),
    _twin(quanteda.docfreq, "x", "scheme", "base", *_DOCFREQ, examples=20),
    _twin(
        quanteda.dfm_tfidf, "x", "scheme_tf", "scheme_df", "base", "force", *_DOCFREQ, examples=25
    ),
    _twin(quanteda.dfm_match, "x", "features"),
    _selector(quanteda.dfm_select, "pattern", "selection", *_MATCHING, examples=25),
    _selector(quanteda.dfm_keep, "pattern", *_MATCHING),
    _selector(quanteda.dfm_remove, "pattern", *_MATCHING),
    _twin(quanteda.dfm_lookup, "x", "dictionary", *_LOOKUP, examples=25),
    _twin(quanteda.dfm_wordstem, "x", "language"),
    _twin(quanteda.dfm_tolower, "x", "keep_acronyms", examples=6),
    _twin(quanteda.dfm_compress, "x", "margin"),
    _twin(quanteda.dfm_group, "x", "groups", "fill", "force", examples=25),
    _twin(quanteda.dfm_sort, "x", "decreasing", "margin"),
    _twin(quanteda.topfeatures, "x", "n", "decreasing", "scheme", "groups"),
    _twin(quanteda.ntoken, "x", "remove_padding"),
    _twin(quanteda.ntype, "x", "remove_padding"),
    _twin(quanteda.featfreq, "x", examples=5),
    _twin(quanteda.col_sums, "x", r="quanteda::colSums", examples=5),
    _twin(quanteda.row_sums, "x", r="quanteda::rowSums", examples=5),
    _twin(quanteda.col_means, "x", r="quanteda::colMeans", examples=5),
    _twin(quanteda.row_means, "x", r="quanteda::rowMeans", examples=5),
    _twin(quanteda.featnames, "x", examples=5),
    _twin(quanteda.nfeat, "x", examples=5),
    _twin(quanteda.ndoc, "x", examples=5),
    _twin(quanteda.convert, "x", "to", "docid_field", examples=20),
    _twin(quanteda.convert, "x", r="base::as.matrix", on="dfm", fixed={"to": "matrix"}, examples=5),
    _twin(quanteda.as_dfm, "x", r="quanteda::as.dfm", examples=8),
    _twin(quanteda.rbind, DOTS, r="base::rbind", on="dfm"),
    _twin(quanteda.cbind, DOTS, r="base::cbind", on="dfm"),
)
