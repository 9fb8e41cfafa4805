"""The svd rule accepts what rounding decides in R, and no planted fault."""

from dataclasses import replace

import numpy as np
import pytest

from parity.harness.bridge.to_r import to_r
from parity.harness.compare import Verdict, compare
from parity.harness.compare.views import rebuild
from parity.port.irlba import Svd, irlba

# The first 8 are kept: they hold a tie of three and a pair that is nearly tied.
VALUES = np.array([9, 7, 7, 7, 5, 4 + 1e-5, 4, 3, 2, 1])
KEPT = 8
with_and_without_matrix = pytest.mark.parametrize("known", [True, False], ids=["matrix", "alone"])


def whole(values=VALUES):
    generator = np.random.default_rng(0)
    u, v = (np.linalg.qr(generator.normal(size=(side, len(values))))[0] for side in (30, 20))
    return Svd(np.array(values, float), u, v, u * values @ v.T)


def first(svd, k=KEPT):
    return Svd(svd.d[:k], svd.u[:, :k], svd.v[:, :k], svd.matrix)


def turned(svd, i, j, angle, sides="uv"):
    turn = np.eye(len(svd.d))
    turn[np.ix_([i, j], [i, j])] = [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
    return replace(svd, **{side: getattr(svd, side) @ turn for side in sides})


def scaled(svd, i, factor, parts):
    factors = np.where(np.arange(len(svd.d)) == i, factor, 1)
    return replace(svd, **{part: getattr(svd, part) * factors for part in parts})


def verdict(r_side, python, known=True):
    value = to_r({"d": r_side.d, "u": r_side.u, "v": r_side.v, "iter": 3, "mprod": 40})
    outcome = compare(value, python if known else replace(python, matrix=None))
    assert outcome.kind == "svd"
    return outcome.verdict


def test_only_equal_bits_are_identical():
    svd = first(whole())
    assert verdict(svd, svd) == Verdict.IDENTICAL
    for part in "duv":
        assert verdict(svd, scaled(svd, 0, 1 + 2**-52, part)) == Verdict.EQUIVALENT


HARMLESS = {
    "a pair flipped": lambda s: scaled(s, 4, -1, "uv"),
    "a tie rotated": lambda s: turned(turned(s, 1, 2, 1), 2, 3, 2),
    "a value within the rule": lambda s: scaled(s, 7, 1 + 5e-7, "d"),
    "the last vector within irlba's tolerance": lambda s: turned(s, 7, 8, 1e-5),
}
FAULTS = {
    "a value": lambda s: scaled(s, 7, 1 + 2e-6, "d"),
    "values squared": lambda s: replace(s, d=s.d**2),
    "rising order": lambda s: Svd(*(part[..., np.r_[7:-1:-1, 8, 9]] for part in (s.d, s.u, s.v))),
    "only u flipped": lambda s: scaled(s, 0, -1, "u"),
    "only v flipped, in a tie": lambda s: scaled(s, 2, -1, "v"),
    "only the last v flipped": lambda s: scaled(s, 7, -1, "v"),
    "a tie rotated in u only": lambda s: turned(s, 1, 2, 0.01, "u"),
    "a tie rotated in opposite ways": lambda s: turned(turned(s, 1, 2, 1, "u"), 1, 2, -1, "v"),
    "v scaled by d": lambda s: replace(s, v=s.v * s.d),
    "a vector a little long": lambda s: scaled(s, 4, 1 + 1e-8, "v"),
    "a zero vector": lambda s: scaled(s, 7, 0, "uv"),
    "a copy in a tie": lambda s: replace(s, v=s.v[:, [0, 1, 1, *range(3, 10)]]),
    "distinct values mixed": lambda s: turned(s, 0, 4, 1e-3),
    "a tie leaking": lambda s: turned(s, 3, 4, 1e-3),
    "a tiny gap mixed": lambda s: turned(s, 5, 6, 0.1),
    "a tiny gap swapped": lambda s: turned(s, 5, 6, np.pi / 2),
    "a middle vector leaning outside": lambda s: turned(s, 4, 9, 1e-3),
    "the last vector unconverged": lambda s: turned(s, 7, 8, 1e-3),
    "the last vector replaced by the next": lambda s: turned(s, 7, 8, np.pi / 2),
    "two documents exchanged": lambda s: replace(s, v=s.v[[1, 0, *range(2, 20)]]),
    "NaN in d": lambda s: scaled(s, 7, np.nan, "d"),
    "NaN in u": lambda s: scaled(s, 7, np.nan, "u"),
    "infinity in v": lambda s: scaled(s, 0, np.inf, "v"),
    "u and v exchanged": lambda s: replace(s, u=s.v, v=s.u),
    "a row short": lambda s: replace(s, v=s.v[:-1]),
    "no left vectors": lambda s: replace(s, u=s.u[:, :0]),
    "single precision": lambda s: replace(s, d=s.d.astype(np.float32)),
}


@with_and_without_matrix
@pytest.mark.parametrize("change", HARMLESS)
def test_what_rounding_decides_is_equivalent(change, known):
    assert verdict(first(whole()), first(HARMLESS[change](whole())), known) == Verdict.EQUIVALENT


@with_and_without_matrix
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_on_either_side_is_different(fault, known):
    right, wrong = first(whole()), first(FAULTS[fault](whole()))
    assert verdict(right, wrong, known) == Verdict.DIFFERENT
    if fault != "single precision":  # R has none
        assert verdict(wrong, right, known) == Verdict.DIFFERENT


def test_fewer_values_or_another_type_never_pass():
    svd = first(whole())
    assert verdict(svd, first(svd, 7)) == Verdict.DIFFERENT
    assert (
        compare(to_r({"d": svd.d, "u": svd.u, "v": svd.v}), svd.v).verdict == Verdict.NOT_COMPARED
    )


def test_a_cut_tie_is_equivalent_only_on_the_evidence_of_the_matrix():
    r_side, python = first(whole(), 3), first(turned(whole(), 2, 3, 1), 3)
    assert verdict(r_side, python) == Verdict.EQUIVALENT
    assert verdict(r_side, python, known=False) == Verdict.DIFFERENT
    assert verdict(r_side, first(turned(whole(), 2, 4, 1e-3), 3)) == Verdict.DIFFERENT
    assert verdict(r_side, first(turned(whole(), 2, 3, 1, "u"), 3)) == Verdict.DIFFERENT


def test_a_matrix_that_fits_only_python_is_no_evidence():
    other = turned(whole(), 7, 8, 1)
    other = replace(other, matrix=other.u * other.d @ other.v.T)
    assert verdict(first(whole()), first(other)) == Verdict.DIFFERENT


@with_and_without_matrix
def test_a_huge_first_value_does_not_excuse_the_rest(known):
    svd = whole([1e10, 3, 2, 1, 0.5])
    for wrong in (turned(svd, 1, 2, 0.1), turned(svd, 3, 4, 0.1), scaled(svd, 3, 1.01, "d")):
        assert verdict(first(svd, 4), first(wrong, 4), known) == Verdict.DIFFERENT


def test_vectors_of_zero_values_are_free_but_must_be_orthogonal_to_the_rest():
    svd = whole([3, 2, 1e-16, 0, 0])
    assert verdict(first(svd, 4), first(turned(svd, 3, 4, 1, "u"), 4), False) == Verdict.EQUIVALENT
    assert verdict(first(svd, 4), first(turned(svd, 1, 3, 1, "u"), 4)) == Verdict.DIFFERENT


@pytest.mark.parametrize("nu", [0, 2, 20, 30])
def test_rs_svd_against_lapack(r, nu):
    matrix = np.random.default_rng(1).normal(size=(30, 20))
    value = r.eval("svd(A, nu = nu)", A=matrix, nu=nu)
    u, d, vt = np.linalg.svd(matrix)
    assert compare(value, Svd(d, u[:, :nu], vt.T)).verdict.passes
    assert compare(value, Svd(d, u[:, :nu], vt)).verdict == Verdict.DIFFERENT


def test_rebuild_holds_rs_numbers(r):
    matrix = np.random.default_rng(2).normal(size=(30, 20))
    value = r.eval("set.seed(1); irlba::irlba(A, 3)", A=matrix)
    assert compare(value, rebuild(value)).verdict == Verdict.IDENTICAL
    assert rebuild(value).v[:, 1].tolist() == r.eval("x$v[, 2]", x=value).array.tolist()
    assert compare(value, irlba(matrix, 3, random_state=1)).verdict == Verdict.EQUIVALENT


def test_a_list_with_more_in_it_is_not_taken_for_an_svd():
    svd = whole()
    assert compare(to_r({"d": svd.d, "u": svd.u, "v": svd.v, "score": 1}), svd).kind == "list"
