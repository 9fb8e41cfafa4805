"""Words that differ: encodings, names, stop lists, token rules and stems."""

import contextlib
import re
import sys
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import reduce

import numpy as np
import Stemmer

from parity.harness.compare.causes.case import Case, Declared, Match
from parity.harness.compare.causes.words import (
    Rewrite,
    after,
    mismatch,
    on_both,
    one_sided,
    rewritten,
    vocabularies,
)
from parity.port.base import make_names
from parity.port.quanteda import stopwords

Words = Sequence[str]
_FEW = 3
_LONGEST_TOKEN = 40

# Each of these leaves alone the tokens of a side that follows it.
_TOKEN_RULES: dict[str, Rewrite] = {
    "keeps punctuation and symbols": re.compile(r"\w+").findall,
    "keeps single characters": lambda word: [word] * (len(word) > 1),
    "keeps numbers": lambda word: [word] * (not word.isdecimal()),
}


def _on_words(
    detector: Callable[[Case, Words, Words], Match | None],
) -> Callable[..., Match | None]:
    def detect(case: Case) -> Match | None:
        found = vocabularies(case)
        if (
            not found
            and case.r.kind == "number"
            and len(case.r.shape) == len(case.python.shape) == 2
        ):
            names = case.r.names[0], case.python.names[0]
            if None not in names and names[0] != names[1]:
                found = vocabularies(case := case.turned())
        return detector(case, *found) if found else None

    return detect


def _helps(
    case: Case, r: Words, python: Words, rewrite: Rewrite, evidence: str, *, one_way: bool = False
) -> Match | None:
    """A match if rewriting both sides, or with `one_way` only Python, leaves fewer odd words."""
    left = after(python, rewrite)
    mended = mismatch(r, python) - mismatch(r if one_way else after(r, rewrite), left)
    if mended <= 0 or not left:
        return None
    undone = (
        case.having(None, rewritten(case.python, rewrite)) if one_way else on_both(case, rewrite)
    )
    changed = ([word for word in side if list(rewrite(word)) != [word]] for side in (r, python))
    detail = one_sided(r, python) if one_way else one_sided(*changed)
    return Match(evidence, undone, detail, weak=mended < _FEW)


def _redecoded(word: str) -> list[str]:
    if not word.isascii():
        for wrong, right in (("cp1252", "utf-8"), ("latin-1", "utf-8"), ("latin-1", "cp1252")):
            with contextlib.suppress(UnicodeError):
                word = word.encode(wrong).decode(right)
                break
    return [unicodedata.normalize("NFC", word.replace("\ufeff", ""))]


def _encoding(case: Case, r: Words, python: Words) -> Match | None:
    evidence = "Strings agree once decoded again, normalised and rid of a byte-order mark."
    return _helps(case, r, python, _redecoded, evidence)


def _byte_lengths(case: Case) -> Match | None:
    if not case.dense_numbers or len(case.r.shape) != 1:
        return None
    for source in case.past.vectors:
        if source.type == "character" and len(source) == case.r.shape[0]:
            texts = [text or "" for text in source.data]
            lengths = [list(map(len, texts)), [len(t.encode(errors="replace")) for t in texts]]
            for side, sides in (("Python", case.sides), ("R", case.sides[::-1])):
                if np.array_equal(lengths, [grid.values for grid in sides]):
                    evidence = f"{side} counts the bytes of each text, and not its characters."
                    return Match(evidence, case.mended(), weak=len(case.differing[0]) < _FEW)
    return None


def _joiner(case: Case, r: Words, python: Words) -> Match | None:
    if any(" " in word for word in r):
        return None
    evidence = "R joins the words of an n-gram with _ and Python with a space."
    return _helps(case, r, python, lambda word: [word.replace(" ", "_")], evidence, one_way=True)


def _syntactic_names(case: Case, r: Words, python: Words) -> Match | None:
    if make_names(r[:100]) != r[:100] or make_names(r) != r:
        return None
    valid = dict(zip(python, make_names(python, unique=True), strict=True))
    evidence = "R's names are Python's after make.names."
    return _helps(case, r, python, lambda word: [valid[word]], evidence, one_way=True)


def _are_tokens(case: Case, r: Words, python: Words) -> bool:
    """Whether the words may come from a tokenizer, and are not whole texts or labels."""
    if case.r.kind != "text":
        return True
    distinct = (len(r), len(python)) == (case.r.values.size, case.python.values.size)
    return distinct and max(word.count(" ") for word in r) < _FEW


def _is_glob(word: str) -> bool:
    """A pattern such as ``win*``, which is neither a token nor a stem."""
    return word.endswith("*") and word[:-1].isalnum()


def _stop_lists() -> Iterator[tuple[str, frozenset[str]]]:
    yield "quanteda's", frozenset(stopwords())
    # A port that used scikit-learn's list has loaded it.
    if module := sys.modules.get("sklearn.feature_extraction.text"):
        yield "scikit-learn's", module.ENGLISH_STOP_WORDS


def _stop_words(case: Case, r: Words, python: Words) -> Match | None:
    removed: set[str] = set()
    found = []
    for name, listed in _stop_lists() if _are_tokens(case, r, python) else ():
        theirs, ours = len(listed.intersection(r)), len(listed.intersection(python))
        # A few stems, or pieces of words, look like stop words on the side that removed them.
        if 5 * min(theirs, ours) < max(theirs, ours):
            removed |= listed
            remover, kept = ("R", python) if theirs < ours else ("Python", r)
            if {"the", "to", "and", "you", "is"}.isdisjoint(kept):  # only stems are left
                found.append(f"both sides remove {name} stop words, but not at the same step")
            else:
                found.append(f"only {remover} removes {name} stop words")
    evidence = f"It seems that {', and '.join(found)}."
    return _helps(case, r, python, lambda w: [w] * (w not in removed), evidence) if found else None


def _tokenizer(case: Case, r: Words, python: Words) -> Match | None:
    rules, found = [], []
    for name, rule in _TOKEN_RULES.items() if _are_tokens(case, r, python) else ():
        theirs, ours = (
            any(w and rule(w) != [w] and not _is_glob(w) for w in side) for side in (r, python)
        )
        if theirs != ours:
            rules.append(rule)
            found.append(f"{'R' if theirs else 'Python'} {name}")
    if not rules:
        return None
    evidence = f"Only {'; only '.join(found)}."
    return _helps(case, r, python, lambda word: reduce(after, rules, [word]), evidence)


def _case_folding(case: Case, r: Words, python: Words) -> Match | None:
    def folded(word: str) -> list[str]:
        return [word.casefold().replace("i\u0307", "i")]

    if any(all(word == word.lower() for word in side) for side in (r, python)):
        return _helps(case, r, python, folded, "Words agree once their case is folded alike.")
    return None


def _stemmer(case: Case, r: Words, python: Words) -> Match | None:
    if not _are_tokens(case, r, python):
        return None
    stem = Stemmer.Stemmer("english").stemWord
    odd, detail = mismatch(r, python), one_sided(r, python)
    if 2 * mismatch(r, list(map(stem, python))) < odd:
        undone = case.having(python=rewritten(case.python, lambda word: [stem(word)]))
        return Match("R's words are the Snowball stems of Python's.", undone, detail)
    only_r, only_python = (
        {word for word in set(one) - set(other) if not _is_glob(word)}
        for one, other in ((r, python), (python, r))
    )
    paired = _sharing_a_start(only_r, only_python) + _sharing_a_start(only_python, only_r)
    if paired < 0.7 * odd or (paired < 2 * _FEW and "stem" not in case.past.code.lower()):
        return None
    return Match("The words of one side alone begin like those of the other.", detail=detail)


def _sharing_a_start(words: set[str], others: set[str]) -> int:
    """How many words begin as one of the others does, up to the last letter of the shorter."""

    def trunk(word: str) -> str:
        return word[: max(len(word) - 1, 2)]

    def starts(word: str) -> set[str]:
        return {word[:end] for end in range(2, min(len(word), _LONGEST_TOKEN) + 1)}

    trunks, beginnings = set(map(trunk, others)), set().union(*map(starts, others))
    return sum(trunk(word) in beginnings or not trunks.isdisjoint(starts(word)) for word in words)


CAUSES = (
    Declared(
        "encoding",
        "The text was decoded another way, or one side counts bytes and the other characters.",
        "Name the file's encoding on both sides (fileEncoding in R), and count characters.",
        (_on_words(_encoding), _byte_lengths),
    ),
    Declared(
        "renamed-columns",
        "R's make.names rewrote the names, or n-grams are joined another way.",
        "Rename with parity.port.base.make_names(names, unique=True), and join n-grams with _.",
        (_on_words(_joiner), _on_words(_syntactic_names)),
    ),
    Declared(
        "stop-words",
        "quanteda's stop list has 175 words and scikit-learn's 318; they share 119.",
        "Remove parity.port.quanteda.stopwords(), where R does and before stemming.",
        (_on_words(_stop_words),),
    ),
    Declared(
        "tokenizer",
        "The text is cut into tokens by other rules.",
        "Tokenize with parity.port.quanteda.tokens and R's options. scikit-learn's pattern "
        "drops single characters and splits at apostrophes and hyphens.",
        (_on_words(_tokenizer),),
    ),
    Declared(
        "stemmer",
        "Words are stemmed, or their case is folded, another way.",
        "Use tokens_tolower and tokens_wordstem from parity.port.quanteda. Porter's stemmer "
        "and PyStemmer 3 give other stems than R's.",
        (_on_words(_case_folding), _on_words(_stemmer)),
        provable=False,
    ),
)
