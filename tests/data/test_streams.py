import csv
import io
import json
import subprocess
import sys
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parity.data import read_messages
from parity.data.messages import column_of
from parity.data.source import HEAD_BYTES
from parity.data.stream import open_stream
from parity.errors import InputError

TEXTS = ["See you at the café, or not; ok?", 'Say "yes"', "NA", "007", "", "a\nb\tc", "Go on"]
LABELS = ["ham", "spam", "ham", "ham", "spam", "ham", "spam"]
ROWS = list(zip(LABELS, TEXTS, strict=True))
PLAIN = b"ham\tSee you soon\n" * (HEAD_BYTES // 10)


class Pipe(io.BytesIO):
    def seekable(self):
        return False


def table(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return file.getvalue()


def texts_of(source, text=None, **options):
    source = source.encode() if isinstance(source, str) else source
    source = Pipe(source) if isinstance(source, bytes) else source
    chosen = [text] if text else []
    with open_stream(source, classes=["ham", "spam"], chosen=chosen, **options) as stream:
        column = 0 if stream.is_blank else stream.choose_texts(text)
        return [value for rows in stream.batches(3000) for value in column_of(rows, column)]


LAYOUTS = {
    "labels": [("label", "text"), *ROWS],
    "labels, no header": ROWS,
    "labels last, no header": [row[::-1] for row in ROWS],
    "unknown names": [("kind", "body"), *ROWS],
    "R's names": [("v1", "v2", "", ""), *[(*row, "", "") for row in ROWS]],
    "a class as a name": [("text", "spam"), *[(text, 1) for text in TEXTS]],
    "identifiers": [(" ID", "Message "), *enumerate(TEXTS)],
    "row numbers": [("", "text"), *enumerate(TEXTS)],
    "title": [("My export",), (), ("id", "text"), *enumerate(TEXTS)],
    "title, no header": [("My export",), (), *ROWS],
    "empty rows": [(), ("label", "text"), *ROWS[:3], (), ("", ""), *ROWS[3:], ()],
    "texts alone": [("text",), *zip(TEXTS)],
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8-sig", "\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]
)
@pytest.mark.parametrize("format", [None, "csv"])
def test_layouts(layout, separator, encoding, end, format):
    content = table(LAYOUTS[layout], delimiter=separator).replace("\n", end)
    assert texts_of(content.encode(encoding), format=format) == TEXTS


@pytest.mark.parametrize(
    "rows",
    [zip(TEXTS), enumerate(TEXTS), [("My export",), (), ("Text",), *zip(TEXTS)]],
    ids=range(3),
)
def test_what_is_a_table_only_if_it_is_called_one(tmp_path, rows):
    (tmp_path / "a.csv").write_text(table(rows), "utf-8")
    assert texts_of(tmp_path / "a.csv") == TEXTS


@pytest.mark.parametrize(
    "lines",
    [
        ["Hello, how are you?"],
        ["Hello, you", "Hello, all", "Hello, world"],
        ["Ok", "", '"Wait', "text", 'no"', "a\tb"],
        ["Got your text, thanks", "Reply, message, or call"],
        [],
    ],
)
def test_lines_are_texts(lines):
    content = "".join(f"{line}\n" for line in lines)
    assert texts_of(content) == texts_of(content, format="lines") == lines


@pytest.mark.parametrize(
    "content", ["ham,Ok", "ham,Ok\nspam,Win now", "1,Ok\n2,Win now", "Ok\nWin"]
)
def test_a_short_first_row_is_data(content):
    assert texts_of(content, format="csv")[0] == "Ok"


def test_a_lone_column_by_name_keeps_its_commas_and_loose_quotes():
    assert texts_of('sms\nYes, I will\n"No" she said\n', "SMS") == ["Yes, I will", '"No" she said']


def workbook(rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


def parquet(**columns):
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file)
    return file.getvalue()


JSON_LINES = "".join(json.dumps({"text": text} if text else {}) + "\n" for text in TEXTS).encode()
FILES = {
    "csv": table([("label", "text"), *ROWS]).encode(),
    "jsonl": JSON_LINES,
    "xlsx": workbook([("Export",), (), ("label", "text"), *ROWS]),
    "parquet": parquet(body=[text or None for text in TEXTS]),
}


@pytest.mark.parametrize("format", FILES)
def test_a_pipe_s_format_is_found(format):
    assert texts_of(FILES[format]) == TEXTS


def test_a_long_binary_pipe():
    texts = [str(hash((n, n))) * 2 for n in range(20_000)]
    assert len(content := parquet(text=texts)) > HEAD_BYTES
    assert texts_of(content) == texts


def test_a_pipe_is_read_no_further_than_a_batch_needs():
    pipe = Pipe(PLAIN * 4)
    with open_stream(pipe, classes=["ham"]) as stream:
        assert len(next(stream.batches(100))) == 100
        assert pipe.tell() <= HEAD_BYTES


def test_what_comes_late_in_a_file_or_a_pipe():
    late = PLAIN + 'ham\t"£5\nspam\tfree"\n'.encode("cp1252") + b'ham\t"a" b\n'
    assert texts_of(io.BytesIO(late))[-3:] == ['"£5', 'free"', '"a" b']
    assert texts_of(late, encoding="cp1252")[-3:] == ['"£5', 'free"', '"a" b']
    with pytest.raises(InputError, match=r"not utf-8 .*--encoding"):
        texts_of(late)


@pytest.mark.parametrize("shift", range(3))
def test_a_character_across_the_end_of_the_head(shift):
    text = "a" * shift + "你" * HEAD_BYTES
    assert texts_of(text) == [text]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,text\n1,Yes, I will\n", "more than 2 cells in line 2"),
        ("id,text\n1,First\nsecond\n", "too few cells in line 3"),
        ('id,text\n1,"Never closed\n2,Lost\n', r"not closed.*line 2"),
        ('ham,Go on\nspam,Win\nham,"Opened\nspam,Lost\nham,Closed"\n', "line 3, where it takes in"),
        ("id,text\n1,Ok\nid,text\n", "comes again in line 3"),
        ("ham,Go on\nlabel,text\nham,Ok\n", "data above the header"),
        ("1\tA b\tC d\n2\tE f\tG h\n", "Several columns could hold the texts"),
    ],
)
def test_rows_that_would_be_misread(content, cause):
    with pytest.raises(InputError, match=cause):
        texts_of(content)


def test_a_lone_column_that_may_not_be_the_texts():
    book = openpyxl.Workbook()
    book.active.append(["Exported today"])
    book.create_sheet().append(["text"])
    book.save(file := io.BytesIO())
    for content, format in [(file.getvalue(), None), ("Label\nham\n", "csv")]:
        with pytest.raises(InputError, match="--text 1"):
            texts_of(content, format=format)
        assert texts_of(content, "1", format=format)


CHARACTERS = st.sampled_from(',;\t\n" \\') | st.characters(codec="utf-8", exclude_characters="\0\r")


@given(st.lists(st.text(CHARACTERS), max_size=6), st.sampled_from(",;\t"), st.booleans())
def test_every_row_that_is_written_is_read(texts, separator, numbered):
    rows = [("id", "text"), *enumerate(texts)] if numbered else [("text",), *zip(texts)]
    assert texts_of(table(rows, delimiter=separator, quoting=csv.QUOTE_ALL)) == texts


def rezipped(content, change):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if "sheet1" in name else old.read(name))
    return file.getvalue()


PIECES = st.sampled_from(
    [b",", b"\t", b'"', b"\n", b"\r", b"ham", b"text", b"{", b"9", b"\xff\xfe"]
)
EDITS = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 4), PIECES | st.binary(max_size=2)))


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("format", FILES)
@settings(max_examples=80)
@given(edits=EDITS)
def test_a_mangled_file_is_read_or_refused(format, edits):
    def mangled(content):
        content = bytearray(content)
        for place, length, piece in edits:
            start = int(place * len(content))
            content[start : start + (len(piece) if format == "parquet" else length)] = piece
        return bytes(content)

    content = rezipped(FILES[format], mangled) if format == "xlsx" else mangled(FILES[format])
    for read in (texts_of, lambda content: read_messages(Pipe(content))):
        try:
            read(content)
        except InputError as error:
            assert str(error).isprintable()  # noqa: PT017


UNDER_CAPS = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (600 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
from parity.data.stream import open_stream
try:
    with open_stream(sys.argv[1]) as stream:
        print(sum(map(len, stream.batches(1000))), "rows")
except ValueError as error:
    print(error)
"""


def overstated(content):
    """A zip whose last part claims 3 GB."""
    at = content.rindex(b"PK\x01\x02") + 24
    return content[:at] + (3 * 10**9).to_bytes(4, "little") + content[at + 4 :]


LIMITS = {
    "long.txt": (lambda: b"a" * 20_000_000, "1 rows"),
    "longer.txt": (lambda: b"a" * 20_000_001, "more than 20,000,000 characters (line 1)"),
    "open.csv": (lambda: b'id,text\n1,"' + (b"a" * 999 + b"\n") * 21_000, "characters (line 2)"),
    "wide.csv": (lambda: b"text" + b"," * 100_000, "more than 100,000 columns"),
    "deep.jsonl": (lambda: b'{"text":"","a":' * 100 + b"1" + b"}" * 100, "1 rows"),
    "deeper.jsonl": (lambda: b'{"a":' * 101 + b"1" + b"}" * 101, "at most 100 levels"),
    "deepest.jsonl": (lambda: b'{"a":' + b"[" * 10**7, "at most 100 levels"),
    "large.xlsx": (lambda: overstated(FILES["xlsx"]), "unpacks to more than 2 GB"),
    "tall.xlsx": (
        lambda: rezipped(FILES["xlsx"], lambda xml: xml.replace(b'r="10"', b'r="9999999999"')),
        "past row 1,048,576",
    ),
    "long.parquet": (lambda: parquet(text=["a" * 20_000_001]), "characters (row 1)"),
    "repeating.parquet": (
        lambda: parquet(text=pa.DictionaryArray.from_arrays([0] * 1024, ["a" * 8_000_000])),
        "unpacks to over 200 times its size",
    ),
}


@pytest.mark.parametrize("name", LIMITS)
def test_limits_under_caps_on_memory_and_time(tmp_path, name):
    content, outcome = LIMITS[name]
    (tmp_path / name).write_bytes(content())
    command = [sys.executable, "-c", UNDER_CAPS, tmp_path / name]
    assert outcome in subprocess.check_output(command, text=True)
