"""The views of quanteda's tokens and document-feature matrices."""

from typing import Any

import numpy as np

from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.compare.view import View, has_class
from parity.harness.compare.views.quanteda_documents import (
    document_names,
    python_variables,
    r_variables,
    rebuilt_variables,
)
from parity.port.base.matrix import NamedMatrix, as_matrix
from parity.port.quanteda import Dfm, Tokens
from parity.port.quanteda.coded import Coded, offsets_of


def _r_tokens(value: RObject) -> dict[str, Any]:
    types, meta = list(value.attr("types").data), value.attr("meta")["object"]
    strings = np.array(["", *types], object)  # code 0 is a pad
    documents = (strings[document.array.astype(int)].tolist() for document in value.data)
    return {
        "documents": dict(zip(document_names(value), documents, strict=True)),
        "types": np.array(types, object),
        "concatenator": meta["concatenator"].scalar,
        "ngram": meta["ngram"].array,
        **r_variables(value),
    }


def _python_tokens(tokens: Tokens) -> dict[str, Any]:
    return {
        "documents": dict(zip(tokens.documents, tokens, strict=True)),
        "types": np.array(tokens.types, object),
        "concatenator": tokens.concatenator,
        "ngram": np.array(tokens.ngram),
        **python_variables(tokens),
    }


def _rebuild_tokens(value: RObject) -> Tokens:
    strings, meta = ["", *value.attr("types").data], value.attr("meta")["object"]
    codes = np.concatenate([np.empty(0), *(document.array for document in value.data)])
    offsets = offsets_of(np.array([len(document) for document in value.data], np.int64))
    coded = Coded(strings, codes.astype(np.int32), offsets).renamed(strings)
    keyed = meta["what"].data == ["dictionary"]
    ngram = tuple(meta["ngram"].array.astype(int).tolist())
    return Tokens(
        coded if keyed else coded.compacted(),
        document_names(value),
        meta["concatenator"].scalar,
        ngram,
        strings == ["", ""],
        keyed,
        **rebuilt_variables(value),
    )


def _r_dfm(value: RObject) -> dict[str, Any]:
    documents, features = (list(names or ()) for names in from_r.axis_names(value))
    meta = value.attr("@meta")["object"]
    return {
        "matrix": NamedMatrix(from_r.cells(value), documents, features),
        "scheme_tf": meta["weight_tf"]["scheme"].scalar,
        "scheme_df": meta["weight_df"]["scheme"].scalar,
        "concatenator": meta["concatenator"].scalar,
        "ngram": meta["ngram"].array,
        **r_variables(value),
    }


def _python_dfm(dfm: Dfm) -> dict[str, Any]:
    return {
        "matrix": as_matrix(dfm),
        "scheme_tf": dfm.scheme_tf,
        "scheme_df": dfm.scheme_df,
        "concatenator": dfm.concatenator,
        "ngram": np.array(dfm.ngram),
        **python_variables(dfm),
    }


def _rebuild_dfm(value: RObject) -> Dfm:
    fields = _r_dfm(value)
    matrix = fields["matrix"]
    return Dfm(
        matrix.values,
        matrix.rows,
        matrix.columns,
        fields["scheme_tf"],
        fields["scheme_df"],
        fields["concatenator"],
        tuple(fields["ngram"].astype(int).tolist()),
        **rebuilt_variables(value),
    )


VIEWS = (
    View("tokens", has_class("tokens"), Tokens, _rebuild_tokens, _r_tokens, _python_tokens),
    View("dfm", has_class("dfm"), Dfm, _rebuild_dfm, _r_dfm, _python_dfm),
)
