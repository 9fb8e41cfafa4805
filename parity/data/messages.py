"""Labelled texts: read from a user's file, and written as one clean table."""

import csv
import io
from dataclasses import dataclass
from pathlib import Path

from parity.data.decoding import decode


@dataclass(frozen=True)
class Messages:
    """Texts, their labels, and one line that says how the file was read."""

    labels: list[str]
    texts: list[str]
    description: str


def read_messages(
    path: str | Path,
    *,
    label: str | None = None,
    text: str | None = None,
    encoding: str | None = None,
) -> Messages:
    """Read a CSV file with a header, or a TSV file without one: labels first, then texts."""
    if label or text:
        raise NotImplementedError("Columns cannot be chosen yet.")
    content, encoding = decode(Path(path).read_bytes(), encoding)
    lines = io.StringIO(content, newline=None)
    if "\t" in content.partition("\n")[0]:
        rows = list(csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    else:
        rows = list(csv.reader(lines, strict=True))[1:]
    description = f"{encoding}, labels in column 1, texts in column 2, {len(rows):,} rows"
    return Messages([row[0] for row in rows], [row[1] for row in rows], description)


def write_messages(messages: Messages, path: str | Path) -> None:
    """Write the clean table that both R and Python read."""
    with open(path, "w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL, lineterminator="\n")
        writer.writerow(["label", "text"])
        writer.writerows(zip(messages.labels, messages.texts, strict=True))
