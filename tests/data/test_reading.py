import csv
import io
import json
import re
import subprocess
import sys
import zipfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from parity.data import Messages, decode, read_messages, write_messages
from parity.data.delimited import SAMPLE_LINES, read_delimited
from parity.data.json_lines import read_json_lines
from parity.errors import InputError

LABELS = ["ham", "spam", "ham", "ham", "spam", "ham", "spam", "ham"]
TEXTS = [
    "See you at the café, or not; who knows?",
    'Win £100 now: reply "yes"',
    "NA",
    "null",
    "007",
    "Two lines,\nthe second\twith a tab",
    "It’s your last chance to claim the prize",
    " spaces stay ",
]
ROWS = list(zip(LABELS, TEXTS, strict=True))
HEADER = ("label", "text")


def table(*rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return file.getvalue()


def pairs(messages):
    return list(zip(messages.labels, messages.texts, strict=True))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("header", [[], [HEADER]])
def test_encodings_separators_and_line_ends(read, encoding, separator, line_end, header):
    content = table(*header, *ROWS, delimiter=separator).replace("\n", line_end)
    assert pairs(read(content.encode(encoding))) == ROWS


LAYOUTS = {
    "names in another case, with spaces": [(" Label", "TEXT "), *ROWS],
    "unknown names": [("kind", "SMS body"), *ROWS],
    "texts first": [row[::-1] for row in [("kind", "body"), *ROWS]],
    "texts first, no header": [row[::-1] for row in ROWS],
    "title": [("My export",), (), ("kind", "body"), *ROWS],
    "title, no header": [("My export",), (), *ROWS],
    "export details": [("Made by", "Anna"), ("Rows", "8"), HEADER, *ROWS],
    "empty rows": [(), HEADER, *ROWS[:3], (), ("  ",), ("", ""), *ROWS[3:], ()],
    "stray columns": [("v1", "v2", "", ""), *[(*row, "", "") for row in ROWS]],
    "separators after the data only": [HEADER, *[(*row, "") for row in ROWS]],
    "row names": [("", "kind", "body"), *[(n, *row) for n, row in enumerate(ROWS)]],
    "identifiers and a constant": [(f"id_{n}", *row, "sms") for n, row in enumerate(ROWS)],
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_layouts(read, layout, separator, quoting):
    assert pairs(read(table(*LAYOUTS[layout], delimiter=separator, quoting=quoting))) == ROWS


@pytest.mark.parametrize("layout", LAYOUTS)
def test_workbook_layouts(tmp_path, layout):
    book = openpyxl.Workbook()
    for row in LAYOUTS[layout]:
        book.active.append(row)
    book.create_sheet()
    book.save(tmp_path / "data.XLSX")
    messages = read_messages(tmp_path / "data.XLSX")
    assert pairs(messages) == ROWS
    assert "sheet 1 of 2" in messages.description


def test_workbook_numbers_and_escaped_line_ends(tmp_path):
    book = openpyxl.Workbook()
    for row in [HEADER, (0, "a_x000D_\nb"), (0.0, 12.5), (1, True), (1, None)]:
        book.active.append(row)
    book.save(tmp_path / "data.xlsx")
    expected = [("0", "a\nb"), ("0", "12.5"), ("1", "TRUE"), ("1", "")]
    assert pairs(read_messages(tmp_path / "data.xlsx")) == expected


def test_workbook_texts_that_look_like_formulas_or_escapes(read):
    texts = ["=) see you at 5", "scan_x1080_v2", "a smile _xD83D__xDE00_", "plain"]
    file = io.BytesIO()
    pd.DataFrame({"label": [*"aabb"], "text": texts}).to_excel(file, index=False)
    assert read(file.getvalue(), "data.xlsx").texts == [*texts[:2], "a smile 😀", "plain"]


def test_a_formula_is_read_as_its_saved_result(read):
    book, plain, file = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for row in [HEADER, ("a", "one"), ("a", "=1+1"), ("b", "=T(1)"), ("b", "=2+2")]:
        book.active.append(row)
    book.save(plain)
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(file, "w") as saved:
        for name in source.namelist():
            part = re.sub(
                rb"(\d)\+\d</f><v\s*(/>|></v>)", rb"\1+\1</f><v>7\1</v>", source.read(name)
            )
            saved.writestr(name, part.replace(b"><f>T(1)", b' t="str"><f>T(1)'))
    assert read(file.getvalue(), "data.xlsx").texts == ["one", "71", "", "72"]


def test_parquet(tmp_path):
    texts = [text.replace("\n", "\r\n") for text in TEXTS]
    columns = {"id": range(8), "body": texts, "y": [float(label == "spam") for label in LABELS]}
    pq.write_table(pa.table(columns), tmp_path / "data.parquet")
    messages = read_messages(tmp_path / "data.parquet")
    assert (messages.labels, messages.texts) == (list("01001010"), TEXTS)


def test_parquet_from_pandas_with_row_numbers_an_empty_row_and_lists(read):
    table = pd.DataFrame({"y": LABELS, "words": [text.split() for text in TEXTS], "body": TEXTS})
    table = pd.concat([table[:3], pd.DataFrame({"y": [None]}), table[3:]])
    assert pairs(read(table.to_parquet(), "data.parquet")) == ROWS
    with pytest.raises(InputError, match="lists or records in column 2 'text'"):
        read(table.rename(columns={"words": "text"}).to_parquet(), "data.parquet")


def test_json_lines(read):
    lines = [json.dumps({"text": text, "tags": [], "label": label}) for label, text in ROWS]
    lines += ["", '{"label": "ham", "text": 1.50}']
    assert pairs(read("\r\n".join(lines), "data.jsonl")) == [*ROWS, ("ham", "1.50")]


@pytest.mark.parametrize("repeats", [1, 200])
def test_json_keys_may_change_case(read, repeats):
    records = [{"label": label, "text": text} for label, text in ROWS] * repeats
    records += [{"Label": label, "TEXT ": text} for label, text in ROWS]
    assert pairs(read("\n".join(map(json.dumps, records)), "data.jsonl")) == ROWS * (repeats + 1)


def test_spaces_after_every_separator(read):
    messages = read('label, text\na, "one, two"\na, three\nb,"4, 4"\nb, five')
    assert messages.texts == ["one, two", "three", "4, 4", "five"]


@pytest.mark.parametrize(
    "texts",
    [
        ['"Wait" she said', "one"],
        ['"never closed', "one"],
        ['"Whole"', 'she said "no"'],
        ['"opened', 'a "b" closed"'],
    ],
)
def test_quotes_in_a_tab_file_are_data_however_late_they_come(read, texts):
    rows = [("ham", f"plain text {n}") for n in range(SAMPLE_LINES + 1)]
    rows += [("spam", text) for text in texts]
    messages = read("".join(f"{label}\t{text}\n" for label, text in rows))
    assert pairs(messages) == rows
    assert "quotes are data" in messages.description


def test_a_short_first_row_is_not_taken_for_a_header(read):
    assert read("ham,Ok\nspam,Win now\nspam,Call us\nham,See you").texts[0] == "Ok"


@pytest.mark.parametrize(("label", "text"), [("Topic ", "what was said?"), ("3", "1")])
def test_columns_by_name_or_number(read, label, text):
    rows = [(text, "x" if n < 4 else "y", label) for n, (label, text) in enumerate(ROWS)]
    header = ("What was said?", "label", "topic") if label != "3" else ("text", "label", "topic")
    assert pairs(read(table(header, *rows), label=label, text=text)) == ROWS


def test_description_counts_what_was_left_out(read):
    content = "Export\n\nv1,v2,\nham,See you,soon\nham,,\nspam,Win now,\nspam,Call us,\nham,Ok,\n"
    assert read(content, text="v2").description == (
        "utf-8, commas, header in line 3, labels in column 1 'v1', texts in column 2 'v2', 5 rows, "
        "1 title row skipped, 1 empty text, 1 unnamed cell after a text ignored"
    )


def test_a_long_text(read):
    assert len(read(table(HEADER, *ROWS, ("ham", "a" * 10**6))).texts[-1]) == 10**6


@pytest.mark.parametrize(
    "text", ["", "plain", "It\x92s 5\x96 \x93ok\x94", "<meta charset=cp1252>é"]
)
def test_valid_utf8_is_read_as_utf8(text):
    assert decode(text.encode()) == (text, "utf-8")


def test_a_given_encoding():
    assert decode("\ufeffДа".encode("utf-16-le"), "utf-16-le") == ("Да", "utf-16-le")


def test_written_table(tmp_path):
    write_messages(Messages(["a", "b"], ['x\r\n"é"\r', ""], ""), tmp_path / "out.csv")
    expected = '"label","text"\n"a","x\n""é""\n"\n"b",""\n'
    assert (tmp_path / "out.csv").read_bytes() == expected.encode()


CHARACTERS = st.sampled_from(',;\t\n" \\') | st.characters(codec="utf-8", exclude_characters="\0\r")


@given(texts=st.lists(st.text(CHARACTERS), min_size=3, max_size=3))
def test_what_is_written_is_read_back(tmp_path, texts):
    written = Messages(["ham", "spam"] * 2, [*texts, "last"], "")
    write_messages(written, tmp_path / "out.csv")
    assert pairs(read_messages(tmp_path / "out.csv")) == pairs(written)


@pytest.mark.parametrize(
    ("reader", "line"), [(read_delimited, "a,b\n"), (read_json_lines, '{"x": "a", "y": "b"}\n')]
)
def test_rows_are_produced_as_the_stream_is_read(reader, line):
    file = io.StringIO(line * 10_000)
    assert next(reader(file, "utf-8").rows) == (1, ("a", "b"))
    assert file.tell() < len(line) * 2_000


def test_importing_loads_no_heavy_library():
    code = "import sys, parity.data; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"numba", "numpy", "openpyxl", "pandas", "pyarrow", "scipy"}.isdisjoint(loaded)


@pytest.mark.parametrize(
    ("name", "rows", "classes"),
    [
        ("spam.csv", 5572, 2),
        ("SMSSpamCollection", 5574, 2),
        ("banking77.csv", 13083, 77),
        ("sib200_11lang.csv", 11044, 7),
    ],
)
def test_public_corpora(shared, name, rows, classes):
    messages = read_messages(shared / "data" / name)
    assert (len(messages.texts), len(set(messages.labels))) == (rows, classes)
