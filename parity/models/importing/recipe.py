"""The text steps of an imported fit, from quanteda's calls and the training counts."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import TypeAdapter, ValidationError

from parity.data.table import listed, shown
from parity.errors import InputError, UnsupportedError
from parity.harness.bridge import from_r
from parity.harness.bridge.robject import RObject
from parity.harness.compare.views import rebuild
from parity.models.columns import Columns
from parity.models.importing.reader import Reader, full_path
from parity.models.steps import Lower, Ngrams, Select, Split, Stem
from parity.models.text import Text, Words
from parity.port.base import make_names
from parity.port.quanteda import Dfm, dfm_match, docfreq

_SELECTIONS = {"select": {}, "remove": {"selection": "remove"}, "keep": {"selection": "keep"}}
_STEPS: dict[str, tuple[type, dict[str, Any]]] = {
    "tokens_ngrams": (Ngrams, {}),
    **{f"{on}_tolower": (Lower, {}) for on in ("tokens", "dfm")},
    **{f"{on}_wordstem": (Stem, {}) for on in ("tokens", "dfm")},
    **{
        f"{on}_{v}": (Select, fixed) for on in ("tokens", "dfm") for v, fixed in _SELECTIONS.items()
    },
}
_WEIGHTINGS = {"dfm_weight": {"scheme"}, "dfm_tfidf": {"scheme_tf", "scheme_df", "base"}}
_SCHEMES = ("count", "prop", "boolean", "logcount")
_VECTORS = ("pattern", "n", "skip")
_TRIALS, _TERMS_A_TRIAL = 200, 10
_TRIAL_TEXT = "It's WELL-known: {}, the 2nd of 1,000 £5 offers at www.a.example #1 @you!"


def text_steps(reader: Reader, code: str, path: Path) -> Text:
    """The way from texts to the weights of the training terms. R must count them as it does."""
    calls = [
        _call(call) for call in reader.ask("--steps", "steps <- read_steps(code)", code=code).data
    ]
    weighting = calls.pop() if calls and calls[-1][0] in _WEIGHTINGS else None
    is_old = reader.ask("--steps", "packageVersion('quanteda') < '4'").scalar
    words = _words(calls, is_old)
    counts = rebuild(reader.ask(path, "read_counts(path)", path=full_path(path)))
    if (counts.scheme_tf, counts.scheme_df) != ("count", "unary"):
        raise InputError(
            f"{path} is weighted; save the counts, and end --steps with the weighting."
        )
    if len(set(counts.features)) < len(counts.features):
        raise InputError(f"{path} has a feature twice; save the counts before they are renamed.")
    text = Text(words=words, terms=counts.features)
    _require_same_counts(reader, text, len(calls))
    return _weighted(text, counts, *weighting) if weighting else text


def among_terms(columns: Columns, terms: list[str], path: Path) -> Columns:
    """The fit's columns as terms: all by their own names, or all as `make_names` leaves them."""
    if columns.factors:
        name = shown(columns.names[columns.factors[0].column])
        raise InputError(f"The fit's column {name} is a factor, which no text step makes.")
    lost: list[list[str]] = []
    for names in (terms, make_names(terms, unique=True)):
        places = {name: place for place, name in enumerate(names)}
        lost.append([shown(name) for name in columns.names if name not in places])
        if not lost[-1]:
            return replace(columns, terms=np.array([places[name] for name in columns.names]))
    raise InputError(
        f"The fit has columns that are not features of {path}: {listed(min(lost, key=len))}. "
        "Give the dfm that it was trained on, or import it without --steps."
    )


def _call(call: RObject) -> tuple[str, dict[str, Any]]:
    name, arguments = call["name"].scalar, {}
    if len(call["arguments"]) and not from_r.has_keys(call["arguments"]):
        raise InputError(f"--steps: name the arguments of {name}.")
    for key, value in call["arguments"].items():
        if value.type == "list" or value.classes or (len(value) > 1 and key not in _VECTORS):
            raise UnsupportedError(f"--steps: this {key} of {name} is not supported.")
        values = list(from_r.vector(value).tolist()) if len(value) else []
        arguments[key] = values if key in _VECTORS else next(iter(values), None)
    return name, arguments


def _words(calls: list[tuple[str, dict[str, Any]]], is_old: bool) -> Words:
    names = [name for name, _ in calls]
    for name in names:
        if name not in ("tokens", "dfm", *_STEPS):
            raise UnsupportedError(
                f"--steps: {name} is not supported here. After tokens, use {', '.join(_STEPS)} and "
                f"dfm, and end with {' or '.join(_WEIGHTINGS)}; --dfm stands for any trimming."
            )
    if names[:1] != ["tokens"] or names.count("tokens") != 1 or names.count("dfm") != 1:
        raise InputError("--steps must begin with tokens(), and call that and dfm() once each.")
    what = calls[0][1].get("what", "word")
    what = {"word": "word3" if is_old else "word", "word4": "word", "word2": "word3"}.get(
        what, what
    )
    split, steps = _made(Split, "tokens", calls[0][1] | {"what": what}), []
    for name, arguments in calls[1:]:
        if name == "dfm":
            _require_among(name, arguments, {"tolower"})
            steps += [Lower()] * bool(arguments.get("tolower", True))
        else:
            kind, fixed = _STEPS[name]
            steps.append(_made(kind, name, arguments | fixed))
    return _made(Words, "pipeline", {"split": split, "steps": steps})


def _made(kind: type, name: str, arguments: dict[str, Any]) -> Any:
    _require_among(name, arguments, set(kind.__annotations__) - {"step"})
    try:
        return TypeAdapter(kind).validate_python(arguments)
    except ValidationError as error:
        first = error.errors()[0]
        where = f"{name}'s {first['loc'][0]}" if first["loc"] else name
        raise UnsupportedError(f"--steps: this {where} is not supported. {first['msg']}") from None


def _require_among(name: str, arguments: dict[str, Any], supported: set[str]) -> None:
    if others := sorted(arguments.keys() - supported):
        raise UnsupportedError(
            f"--steps: {name}'s {others[0]} is not supported; use {', '.join(sorted(supported))}."
        )


def _weighted(text: Text, counts: Dfm, name: str, arguments: dict[str, Any]) -> Text:
    _require_among(name, arguments, _WEIGHTINGS[name])
    scheme = arguments.get("scheme_tf", arguments.get("scheme", "count"))
    base = arguments.get("base", 10)
    if scheme not in _SCHEMES or (scheme == "logcount" and base != 10):
        raise UnsupportedError(
            f"--steps: {name}'s scheme {scheme!r} is not supported; "
            f"use one of {', '.join(_SCHEMES)} (in base 10)."
        )
    if name == "dfm_weight":
        return replace(text, scheme=scheme)
    idf = docfreq(counts, arguments.get("scheme_df", "inverse"), base).to_numpy(np.float64)
    if not np.isfinite(idf).all():
        raise InputError("--dfm has a feature in no document, so it has no IDF; trim it first.")
    return replace(text, scheme=scheme, idf=idf)


def _require_same_counts(reader: Reader, text: Text, steps: int) -> None:
    picks = np.random.default_rng(0).integers(len(text.terms), size=(_TRIALS, _TERMS_A_TRIAL))
    texts = [_TRIAL_TEXT.format(" ".join(text.terms[j] for j in row)) for row in picks]
    ours = text.words.count(texts)
    terms = sorted({*ours.features, *(text.terms[j] for j in picks.ravel())})
    code = "count_terms(steps[seq_len(count)], texts, terms)"
    theirs = from_r.shaped(reader.ask("--steps", code, count=steps, texts=texts, terms=terms))
    differ = np.any(theirs != dfm_match(ours, terms).matrix.toarray(), axis=0)
    if differ.any():
        raise UnsupportedError(
            f"--steps: this R counts {shown(terms[differ.argmax()])} differently from parity, "
            "so nothing was saved. `parity audit` on the script shows at which step."
        )
