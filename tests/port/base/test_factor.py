import numpy as np
import pandas as pd
import pytest

from parity.harness.compare import Verdict, compare
from parity.port.base import as_factor, factor, make_names
from parity.port.errors import InputError, UnsupportedError


@pytest.mark.parametrize(
    ("code", "x"),
    [
        ("character()", []),
        ("c(NA, NA)", [None, np.nan]),
        ("'a'", "a"),
        ("c('b', 'B', 'a')", np.array(["b", "B", "a"])),
        ("c('b', NA, 'a')", pd.Series(["b", None, "a"], index=[5, 1, 1])),
        ("c(100000L, NA, 2L)", [100000, None, 2]),
        ("c(100000L, NA, 2L)", pd.array([100000, None, 2])),
        ("c(1e5, NA, 2, 0, -0)", np.array([1e5, np.nan, 2, 0.0, -0.0])),
        ("c(1e5, 2.5)", (100000, 2.5)),
        ("c(TRUE, FALSE)", np.array([True, False])),
        ("10:8", range(10, 7, -1)),
        ("c(10, 9)", pd.Series([10, 9], dtype="category")),
    ],
)
def test_python_containers_make_rs_factor(r, code, x):
    expected = r.eval(f"factor({code})")
    assert compare(expected, factor(x)).verdict is Verdict.IDENTICAL
    assert compare(expected, as_factor(x)).verdict is Verdict.IDENTICAL


def test_c_collation_sorts_by_code_point(r):
    x = ["b", "B", "a", "_", "é"]
    expected = r.eval("sort(x, method = 'radix')", x=x).data
    assert list(factor(x, collation="C").categories) == expected != list(factor(x).categories)


def test_factor_refuses_what_has_no_order():
    with pytest.raises(UnsupportedError, match="all text"):
        factor(["a", 1])
    with pytest.raises(InputError, match="must be a vector"):
        factor(np.eye(2))
    with pytest.raises(InputError, match="3 labels for 2 levels"):
        factor(["a", "b"], labels=["x", "y", "z"])


def test_make_names_knows_rs_letters_in_every_script(r):
    points = [*range(1, 0xD800), *range(0xE000, 0x32400)]
    names = ["a" + "".join(map(chr, points[i : i + 100])) for i in range(0, len(points), 100)]
    assert make_names(names) == r.eval("make.names(names)", names=names).data
