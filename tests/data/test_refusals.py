import sys
from contextlib import contextmanager

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from parity.data import packed, read_messages
from parity.errors import InputError

BODY = "ham,See you soon\nspam,Win a prize\nham,On my way\nspam,Call us now\n"
GOOD = "label,text\n" + BODY
RECORD = '{"label": "ham", "text": "See you"}\n'
RUSSIAN = "да,Увидимся завтра вечером\nнет,Позвоните нам прямо сейчас\n" * 2


@contextmanager
def refused(pattern):
    with pytest.raises(InputError, match=pattern) as caught:
        yield
    assert str(caught.value).isprintable()


@pytest.mark.parametrize(
    ("content", "pattern"),
    [
        ("", "is empty"),
        (" \n,,\n", "is empty"),
        ("label,text\n", "no rows below the header"),
        (GOOD.replace(",", "|"), "Fewer than two columns"),
        ("label,text\nham,\nspam,\n", "Every text is empty"),
        (GOOD.replace("spam", "ham"), "Every row has the label 'ham'"),
        (GOOD + ",Who knows\n ,Nor this\n", "no label in lines 6, 7;"),
        (",Ok\n" + BODY, "no label in line 1;"),
        (GOOD + ",x\n" * 8, "lines 6, 7, 8, 9, 10 and 3 more;"),
        (GOOD + "Ham,Ok\n", r"'Ham' \(line 6\) differs from 'ham'"),
        ("ham ,Ok\n" + BODY, r"'ham ' \(line 1\) differs from 'ham'"),
        (GOOD + "é,a\né,b\ne\u0301,c\n", r"\(line 8\) differs from 'é'"),
        (GOOD + '"eggs\n\x1b",Ok\n', r"at least 2 rows.*\(line 6\)"),
        ("eggs,Is this a header?\n" + BODY, r"'eggs' \(line 1\)"),
        (GOOD + "ham,a\0b\n", r"NUL character \(line 6\)"),
        (GOOD + 'ham,"Never closed\nspam,Lost\n', r"quote is not closed.*\(line 6\)"),
        (GOOD + 'ham,"Wait" she said\n', r"quote is not closed.*\(line 6\)"),
        (GOOD + 'ham,"Opened\nspam,Lost\nham,Closed"\n', "line 6, where it takes in"),
        ('text,label\na,x\nb,x\nc,y\n"d, e,x\nf",y\n', "line 5, where it takes in"),
        ('"label"\t"text"\n"a"\t"b"\n"a"\t"c\n"d"\t"e"\n', r"quote is not closed.*\(line 3\)"),
        (GOOD + "ham,Yes, I will\n", "more than 2 cells in line 6;"),
        (BODY + "ham,Yes, I will\n", "more than 2 cells in line 5;"),
        (GOOD.replace("\n", ",\n") + "ham,Yes, I will,\n", "more than 3 cells in line 6;"),
        (GOOD + "ham,First line\nsecond line\n", "too few cells in line 7;"),
        (GOOD + GOOD, "header comes again in line 6;"),
        (BODY + GOOD, r"data above the header \(lines 1, 2, 3, 4\)"),
        ("a,x,One two\na,y,Three four\nb,x,Five six\nb,y,Go on\n", "--label.*column 1, column 2"),
        ("a,A b,C d\na,E f,G h\nb,I j,K l\nb,M n,O p\n", "--text.*column 2, column 3"),
        ("label,Label,text\na,b,c\n", "Several columns could hold the labels"),
        (RUSSIAN.encode("cp1251"), "--encoding"),
        (GOOD.encode("utf-16-le"), "--encoding utf-16-le"),
    ],
)
def test_faulty_text_files(read, content, pattern):
    with refused(pattern):
        read(content)


@pytest.mark.parametrize(
    ("options", "pattern"),
    [
        ({"label": "kind"}, "--label 'kind' is not a column.*column 1 'label', column 2 'text'"),
        ({"text": "0"}, "--text '0' is not a column"),
        ({"text": "3"}, "--text '3' is not a column"),
        ({"label": "2", "text": "text"}, "both column 2"),
        ({"encoding": "klingon"}, "'klingon' is not an encoding"),
        ({"encoding": "ascii"}, "not ascii"),
    ],
)
def test_faulty_options(read, options, pattern):
    with refused(pattern):
        read(GOOD + "ham,£5\n", **options)


def test_a_label_is_not_a_column_name(read):
    with refused("'ham' is not a column"):
        read(BODY, label="ham")


@pytest.mark.parametrize(
    ("name", "content", "pattern"),
    [
        ("a.jsonl", RECORD + "{\n", "Line 2 is not a JSON object;"),
        ("a.json", '{"label": {"0": "a"}, "text": {"0": "Hello"}}', "holds whole columns"),
        ("a.jsonl", "[" * 100_000, "Line 1 starts an array"),
        ("a.jsonl", '{"by": "Al", "label": ["ham"], "text": "Hi"}', "records in column 3 'label'"),
        ("a.jsonl", RECORD + '{"label": "ham", "text": ["Hi"]}', "records in column 2 'text'"),
        ("a.jsonl", RECORD * 1000 + '{"text": ["Hi"]}', "line 1001, 'text' is an object or an"),
        ("a.jsonl", RECORD * 1000 + '{"body": "Hi"}', "Line 1001 has none of the keys"),
        ("a.jsonl", RECORD + '{"text": "Hello"}', "no label in line 2"),
        ("a.jsonl", RECORD + '{"label": "a", "text": "\\u0000"}', r"NUL.*\(line 2\)"),
        ("a.jsonl", RECORD + '{"label": "a", "text": "\\ud83d"}', r"Unicode \(line 2\)"),
        ("a.json", f"[{RECORD.strip()}]", "Line 1 starts an array"),
        ("a.xlsx", GOOD, "not xlsx"),
        ("a.parquet", "", "not Parquet"),
        ("a.xls", GOOD, "save the table as CSV or xlsx"),
    ],
    ids=range(14),
)
def test_faulty_files_of_other_formats(read, name, content, pattern):
    with refused(pattern):
        read(content, name)


def test_a_missing_file_and_a_folder(tmp_path):
    with refused(r"absent\.csv: No such file"):
        read_messages(tmp_path / "absent.csv")
    with refused("is a folder"):
        read_messages(tmp_path)


@pytest.mark.parametrize(
    ("module", "extra"), [("openpyxl", "xlsx"), ("pyarrow.parquet", "parquet")]
)
def test_a_missing_library_is_named_with_its_command(read, monkeypatch, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    with refused(rf"pip install -e '\.\[{extra}\]'"):
        read("", f"data.{extra}")


def test_an_encoding_for_a_binary_format(read):
    with refused("--encoding does not apply"):
        read("", "data.parquet", encoding="utf-8")


def test_a_workbook_past_the_size_limit(tmp_path, monkeypatch):
    openpyxl.Workbook().save(tmp_path / "data.xlsx")
    monkeypatch.setattr(packed, "LARGEST_WORKBOOK_GB", 0)
    with refused("unpacks to more than"):
        read_messages(tmp_path / "data.xlsx")


PIECES = [b",", b";", b"\t", b'"', b"\n", b"\r", b" ", b"ham", b"spam", b"\xa3", b"\xff\xfe", b"{}"]


@given(
    edits=st.lists(st.tuples(st.integers(0, 80), st.integers(0, 20), st.sampled_from(PIECES))),
    name=st.sampled_from(["a.csv", "a.jsonl"]),
)
def test_a_mangled_file_is_read_or_refused(read, edits, name):
    content = bytearray((GOOD if name == "a.csv" else RECORD * 3).encode())
    for start, length, piece in edits:
        content[start : start + length] = piece
    try:
        line = read(bytes(content), name).description
    except InputError as error:
        line = str(error)
    assert line.isprintable()
