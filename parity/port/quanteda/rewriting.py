"""Putting new tokens in place of those that match: tokens_replace and tokens_compound."""

import warnings
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, islice, product
from operator import itemgetter

import numpy as np

from parity.port.errors import InputError, UnsupportedError
from parity.port.flags import checks_flags
from parity.port.quanteda.arguments import as_r_string, as_window, refuse_given, require_kind
from parity.port.quanteda.coded import PAD, Coded, lengths_of, take
from parity.port.quanteda.containers import Tokens
from parity.port.quanteda.dictionaries import Dictionary
from parity.port.quanteda.limits import require_few_characters, require_few_tokens
from parity.port.quanteda.patterns import Patterns, as_sequences, match_each
from parity.port.quanteda.sequences import Matches, covered, find_sequences
from parity.port.quanteda.stand_ins import dash_pattern
from parity.port.quanteda.unicode import BYTE_ORDER_MARK, change_each, nfc, unmarked

_CUT = "\ue000"  # R's tokens_split() marks its cuts with this, so it also cuts there


@checks_flags
def tokens_replace(
    x: Tokens,
    pattern: Patterns,
    replacement: Patterns,
    valuetype: str = "glob",
    case_insensitive: bool = True,
    apply_if: None = None,
) -> Tokens:
    """Put each replacement in place of the pattern at its position. Either may be a phrase.

    Of patterns that match the same tokens, the first counts. Overlapping matches all do.
    """
    require_kind(x, Tokens)
    refuse_given(apply_if=apply_if)
    if any(isinstance(given, Dictionary) and not given.is_leaf for given in (pattern, replacement)):
        raise UnsupportedError("pattern and replacement cannot be dictionaries; use tokens_lookup.")
    old = as_sequences(pattern, x.concatenator)
    new = as_sequences(replacement, x.concatenator, "replacement")
    if len(old) != len(new):
        raise InputError(f"Give one replacement for each pattern: {len(old)}, not {len(new)}.")
    new = [[as_r_string(word, "replacement") for word in words] for words in new]
    put = _respelt(new, x.types)
    one_for_one = all(len(words) == 1 for words in (*old, *put))
    change = _types_replaced if one_for_one else _sequences_replaced
    coded = change(x, old, put, valuetype, case_insensitive).compacted()
    # tokens_replace() counts the replacements as types: it tries each pattern on them, so that a
    # malformed one is an error even without tokens, and they decide on `blank_type`.
    if not x.types:
        match_each(["", *chain(*new)][:2], list(chain(*old)), valuetype, case_insensitive)
    blank = len(coded.strings) == 1 and len({*x.types, *chain(*new)}) == 1
    return replace(x, coded=coded, blank_type=blank)


@checks_flags
def tokens_compound(
    x: Tokens,
    pattern: Patterns,
    valuetype: str = "glob",
    concatenator: str | None = None,
    window: int | Sequence[int] = 0,
    case_insensitive: bool = True,
    join: bool = True,
    keep_unigrams: bool = False,
    apply_if: None = None,
) -> Tokens:
    """Make one token of each match of a phrase, and of the `window` of tokens around it.

    A window stops at a pad. With `join`, overlapping matches make a single token. `keep_unigrams`
    leaves the parts before their compound. `concatenator` is by default that of `x`.
    """
    require_kind(x, Tokens)
    refuse_given(apply_if=apply_if)
    glue = x.concatenator if concatenator is None else as_r_string(concatenator, "concatenator")
    before, after = as_window(window)
    coded, sequences = x.coded, as_sequences(pattern, x.concatenator)
    pads = {"", BYTE_ORDER_MARK} if case_insensitive and valuetype != "regex" else {""}
    if not pads.isdisjoint(chain(*sequences)):
        raise UnsupportedError("pattern holds '', but a pad cannot be part of a compound.")
    if not before and not after:
        sequences = [words for words in sequences if len(words) > 1]
    found = find_sequences(x, sequences, valuetype, case_insensitive).longest_first()
    wide = _widened(found, coded, before, after)
    starts, stops, anchors = _joined(wide) if join else _apart(found, wide)
    dropped = covered(starts, stops, len(coded.codes)) & (not keep_unigrams)
    compounds = _compounds(coded, starts, stops, glue)
    return x.recoded(coded.spliced(dropped, anchors, compounds).compacted())


def cut_at_dashes(coded: Coded) -> Coded:
    """Make each dash a token. The types that were cut stay, unused."""
    dashed = list(filter(dash_pattern().search, coded.strings))
    marked = (dash_pattern().sub(rf"{_CUT}\1{_CUT}", string) for string in unmarked(dashed))
    pieces = _respelt([[*filter(None, string.split(_CUT))] for string in marked], coded.strings)
    first: dict[str, list[str]] = {}
    cut = {
        string: first.setdefault(normal, words)
        for string, normal, words in zip(dashed, change_each(dashed, nfc, 0), pieces, strict=True)
    }
    lists = [cut.get(string, [string]) for string in coded.strings]
    return Coded.of([*lists, dashed]).joined(coded.codes, coded.offsets)


def _respelt(new: list[list[str]], types: list[str]) -> list[list[str]]:
    """The replacements as R's tokens_replace() reads them.

    It lists each once for every known Unicode form of its words, which shifts those that follow.
    """
    strings = [*types, *chain(*new)]
    normal = change_each(strings, nfc, 0)
    if normal == strings:
        return new
    normal_of, forms = dict(zip(strings, normal, strict=True)), defaultdict(list)
    for string, key in normal_of.items():
        forms[key].append(string)
    listed = (product(*(forms[normal_of[word]] for word in reversed(words))) for words in new)
    read = [list(reversed(words)) for words in islice(chain.from_iterable(listed), len(new))]
    if read != new:
        warnings.warn(
            "As in R, tokens are mixed up, because a new one also occurs in another Unicode form. "
            "Put all of them in NFC first.",
            stacklevel=4,
        )
    return read


def _types_replaced(
    x: Tokens, old: list[list[str]], new: list[list[str]], valuetype: str, ignore_case: bool
) -> Coded:
    strings = ["", *x.types]
    matches = match_each(strings, [word for (word,) in old], valuetype, ignore_case)
    for (word,), codes in zip(reversed(new), reversed(matches), strict=True):
        for code in codes:
            strings[code] = word
    return x.coded.renamed(strings)


def _sequences_replaced(
    x: Tokens, old: list[list[str]], new: list[list[str]], valuetype: str, ignore_case: bool
) -> Coded:
    found = find_sequences(x, old, valuetype, ignore_case)
    found = found.sorted_by(found.starts, found.starts - found.stops, found.numbers)
    found = found[found.opens_span()]
    put = Coded.of(new).taken(found.numbers)
    anchors = np.repeat(found.starts, np.diff(put.offsets))
    return x.coded.spliced(covered(found.starts, found.stops, len(x.coded.codes)), anchors, put)


def _widened(found: Matches, coded: Coded, before: int, after: int) -> Matches:
    if not before and not after:
        return found
    pads = np.flatnonzero(coded.codes == PAD)
    firsts, ends = (np.sort(np.append(coded.offsets, edges)) for edges in (pads + 1, pads))
    first = firsts[np.searchsorted(firsts, found.starts, "right") - 1]
    end = ends[np.searchsorted(ends, found.stops)]
    starts, stops = np.maximum(found.starts - before, first), np.minimum(found.stops + after, end)
    return Matches(starts, stops, found.numbers)


def _joined(wide: Matches) -> tuple[np.ndarray, ...]:
    """The start, stop and last token of each run of overlapping matches."""
    linked = covered(wide.starts, wide.stops - 1, int(wide.stops.max(initial=0)))
    starts, lasts = np.flatnonzero(np.diff(linked, prepend=False)).reshape(-1, 2).T
    return starts, lasts + 1, lasts


def _apart(found: Matches, wide: Matches) -> tuple[np.ndarray, ...]:
    """As `_joined`, for each match that is not within earlier ones. Its last token is its own."""
    used = bytearray(int(wide.stops.max(initial=0)))
    kept = []
    bounds = (part.tolist() for part in (found.starts, found.stops, wide.starts, wide.stops))
    for start, stop, wide_start, wide_stop in zip(*bounds, strict=True):
        if used.find(0, start, stop) >= 0:
            used[wide_start:wide_stop] = b"\1" * (wide_stop - wide_start)
            kept.append((wide_start, wide_stop, stop - 1))
    return tuple(np.array(sorted(kept, key=itemgetter(2)), np.int64).reshape(-1, 3).T)


def _compounds(coded: Coded, starts: np.ndarray, stops: np.ndarray, glue: str) -> Coded:
    """One list, of each range's tokens joined."""
    require_few_tokens(int((stops - starts).sum()), len(coded.codes), "Use a smaller window.")
    parts = coded.ranges(starts, stops)
    lengths = lengths_of(coded.strings) + len(glue)
    require_few_characters(
        int(lengths[parts.codes].sum()), len(coded.codes), "Use a smaller window."
    )
    words, offsets = take(coded.strings, parts.codes), parts.offsets.tolist()
    return Coded.of([[glue.join(words[at]) for at in map(slice, offsets, offsets[1:])]])
