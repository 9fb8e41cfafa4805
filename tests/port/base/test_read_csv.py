import bz2
import gzip
import lzma

import numpy as np
import pytest

from parity.harness.bridge.to_r import Call
from parity.port.base import read_csv
from parity.port.errors import InputError, UnsupportedError
from parity.testing.twins import assert_twins_agree


@pytest.fixture
def file(tmp_path):
    def write(content):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return str(path)

    return write


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("a,b\n", {}),
        (' a ," b" ,\n1,2,3', {"check.names": False}),
        ("a,b\n01,2,3\n,5,6", {}),
        ('a\n""\n1\n \n2', {}),
        ("a,b\n" + "1,2\n" * 4 + "1,2,\n1,2,,\n1,2,3\n1,", {}),
        ('a,b\n1,"x\r\r\ny"\n', {}),
        ('a,b\nx\\"y,z",1', {}),
        ("a,b\n\ufeffx,\ufeffy", {}),
        ("a,b,c\n 1 2, NA , true\n \n", {"colClasses": ["numeric", "integer", "logical"]}),
        ("a,b\nx,1\n,2\nNA,3", {"colClasses": ["factor", "NULL"]}),
        ("a,b,c,d,e\n1e,NAN,-nan,2147483647,-2147483648", {}),
        ("a\nNAN\nNA n\n1", {"colClasses": "numeric"}),
        ("a\n\t\ufeff\n1", {"colClasses": "numeric"}),
        ("a\n \ufeff1\n1", {"colClasses": "integer"}),
    ],
)
def test_oddities_are_rs(r, file, text, options):
    assert assert_twins_agree(r, Call("utils::read.csv", file(text), **options))


def test_more_classes_than_columns_make_a_corrupt_table_in_r(r, file):
    path, classes = file("a\n1"), ["integer", "integer"]
    assert r.call(Call("utils::read.csv", path, colClasses=classes)).names == ["a", ""]
    with pytest.raises(UnsupportedError, match="col_classes has 2 entries for 1 columns"):
        read_csv(path, col_classes=classes)


def test_text_marked_as_latin1_is_windows_1252(r, file):
    path = file(b"a\nx\x97\xa3")
    assert assert_twins_agree(r, Call("utils::read.csv", path, encoding="latin1"))


def test_an_open_quote_swallows_the_rest_with_a_warning(r, file):
    call = Call("utils::read.csv", file("a,b\n" + "1,2\n" * 5 + '1,"x\ny,z\n'))
    with pytest.warns(UserWarning, match="ends inside quotes"):
        assert assert_twins_agree(r, call)


def test_decimals_have_rs_bits_even_where_those_are_not_the_nearest(r, file):
    generator = np.random.default_rng(1)
    x = generator.normal(size=30_000) * 10.0 ** generator.integers(-30, 30, 30_000)
    texts = [f"{value:.{i % 25}e}" for i, value in enumerate(x)]
    path = file("\n".join(["x", *texts]))
    assert assert_twins_agree(r, Call("utils::read.csv", path))
    assert np.any(read_csv(path)["x"] != list(map(float, texts)))


@pytest.mark.parametrize("module", [gzip, bz2, lzma])
def test_compressed_files_open_as_in_r(r, file, module):
    assert assert_twins_agree(r, Call("utils::read.csv", file(module.compress(b"a,b\n1,x\n"))))


@pytest.mark.filterwarnings("ignore:.*ends inside quotes")
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("spam.csv", {"fileEncoding": "CP1252"}),
        ("spam.csv", {"fileEncoding": "latin1"}),
        ("SMSSpamCollection", {"header": False, "sep": "\t"}),
        ("SMSSpamCollection", {"header": False, "sep": "\t", "quote": ""}),
        ("sib200_11lang.csv", {"stringsAsFactors": True}),
        ("banking77.csv", {}),
    ],
)
def test_real_files(r, shared, name, options):
    assert assert_twins_agree(r, Call("utils::read.csv", str(shared / "data" / name), **options))


@pytest.mark.parametrize(
    ("content", "options", "error", "message"),
    [
        ("", {}, InputError, "is empty"),
        (b"a\nb\n\xa3", {}, InputError, "Line 3 .* is not UTF-8"),
        (b"\x1f\x8b\x08" + b"broken" * 9, {}, InputError, "Cannot read"),
        ("a\n1,2,3", {}, InputError, "more columns than names"),
        ("a\n1,2\n1,3", {}, InputError, "missing or repeated"),
        ("a\nx", {"col_classes": "integer"}, InputError, "Column 'a'.* not every value"),
        ('a\n"x\ny', {}, UnsupportedError, "ends inside quotes"),
        ("a\n2i", {}, UnsupportedError, "complex"),
        ("a\n0x1p3", {}, UnsupportedError, "0x1p3"),
        ("a\n\0", {}, UnsupportedError, "zero bytes"),
        (" \na", {}, UnsupportedError, "only spaces"),
        ("a", {"sep": ""}, UnsupportedError, "sep=''"),
        ("a", {"col_classes": "Date"}, UnsupportedError, "col_classes='Date'"),
        ("a", {"file_encoding": "nonesuch"}, UnsupportedError, "file_encoding"),
    ],
)
def test_refusals(file, content, options, error, message):
    with pytest.raises(error, match=message):
        read_csv(file(content), **options)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv: No such file"):
        read_csv(tmp_path / "absent.csv")


@pytest.mark.parametrize(
    "column",
    [
        "0.5 NAN",
        "1 0.5 NAn 2",
        "NAN 0.5",
        "1 NAN 0.5",
        "3000000000 NAN",
        "0.5 NAN x",
        "Inf NAN NAN",
    ],
)
def test_nan_in_capitals_is_a_number_only_after_a_fraction(r, tmp_path, column):
    (path := tmp_path / "a.csv").write_text("\n".join(["a", *column.split(), ""]))
    assert assert_twins_agree(r, Call("utils::read.csv", str(path)))
