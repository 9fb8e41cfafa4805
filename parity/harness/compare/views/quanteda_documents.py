"""The view of quanteda's corpus, and the docvars that it shares with tokens and a dfm."""

from typing import Any

import numpy as np
import pandas as pd

from parity.errors import UnsupportedError
from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject, named_list, strings
from parity.harness.bridge.to_r import to_r
from parity.harness.compare.view import IfKept, View, has_class
from parity.port.quanteda import Corpus, docid
from parity.port.quanteda.documents import Documents, Origins
from parity.port.quanteda.variables import RESERVED


def document_names(value: RObject) -> list[str]:
    return list(_all_variables(value)["docname_"].data)


def r_variables(value: RObject) -> dict[str, Any]:
    """A port that starts from bare texts has neither field, and is not held to them."""
    table, origins = _docvars(value), _origins(value)
    ids = origins and from_r.vector(_all_variables(value)["docid_"]).remove_unused_categories()
    return {
        "docvars": IfKept(table, "" if table is None else "docvars"),
        "docid": IfKept(ids, "" if ids is None else "docid"),
        "segid": IfKept(origins and origins.segids, ""),
    }


def python_variables(x: Documents) -> dict[str, Any]:
    plain = x.origins is None or _are_plain(x.origins, x.documents)
    ids, segids = (None, None) if plain else (docid(x), x.docids.segids)
    return {"docvars": x.docvars, "docid": ids, "segid": segids}


def rebuilt_variables(value: RObject) -> dict[str, Any]:
    table = _docvars(value)
    return {"docvars": None if table is None else from_r.table(table), "origins": _origins(value)}


def _all_variables(value: RObject) -> RObject:
    return value.attr("@docvars" if "dfm" in value.classes else "docvars")


def _docvars(value: RObject) -> RObject | None:
    """The user's variables, less any that have no form in Python, such as lists."""
    everything = _all_variables(value)
    rows = len(everything["docname_"])
    columns = {
        name: column
        for name, column in everything.items()
        if name not in RESERVED and len(column) == rows and _is_vector(column)
    }
    attrs = {"class": strings("data.frame"), "row.names": to_r([None, -rows])}
    return named_list(columns, **attrs) if columns else None


def _is_vector(column: RObject) -> bool:
    try:
        from_r.vector(column)
    except UnsupportedError:
        return False
    return column.type not in ("complex", "raw")


def _origins(value: RObject) -> Origins | None:
    ids = _all_variables(value)["docid_"]
    if "factor" not in ids.classes or np.any(ids.array < 1):
        return None
    segments = _all_variables(value)["segid_"].array.astype(np.int64)
    origins = Origins(list(ids.attr("levels").data), ids.array.astype(np.int64) - 1, segments)
    return None if _are_plain(origins, document_names(value)) else origins


def _are_plain(origins: Origins, names: list[str]) -> bool:
    """Whether they say no more than the names do."""
    in_order = bool(np.all(np.diff(origins.codes) > 0))
    return in_order and [origins.names[code] for code in origins.codes.tolist()] == names


def _r_corpus(value: RObject) -> dict[str, Any]:
    return {
        "texts": RObject("character", value.data, {"names": strings(*document_names(value))}),
        **r_variables(value),
    }


def _python_corpus(corpus: Corpus) -> dict[str, Any]:
    return {
        "texts": pd.Series(corpus.texts, corpus.documents, object),
        **python_variables(corpus),
    }


def _rebuild_corpus(value: RObject) -> Corpus:
    return Corpus(list(value.data), document_names(value), **rebuilt_variables(value))


def _is_corpus(value: RObject) -> bool:
    return has_class("corpus")(value) and value.type == "character"


VIEWS = (View("corpus", _is_corpus, Corpus, _rebuild_corpus, _r_corpus, _python_corpus),)
