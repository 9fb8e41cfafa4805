"""The R code in a script or notebook, line for line."""

import re
from dataclasses import dataclass
from pathlib import Path

import yaml

from parity.data import decode
from parity.errors import InputError
from parity.harness.scratch import file_hash

NOTEBOOKS = (".rmd", ".qmd")
_SECTION = re.compile(r"\s*#+[\s=#-]*(\S.*?)\s*(?:-{4,}|={4,}|#{4,})\s*")  # as RStudio folds them
_HEADING = re.compile(r"#{1,6}\s+(.+?)\s*(?:\{.*\})?\s*")
_FENCE = re.compile(r"[\s>]*(`{3,})\s*(.*?)\s*")
_R_CHUNK = re.compile(r"\{\s*r(?:[\s,].*)?\}", re.IGNORECASE)
_NOT_RUN = re.compile(r"\beval\s*(?:=\s*F(?:ALSE)?|:\s*false)\b")


@dataclass(frozen=True)
class Script:
    name: str
    sha256: str
    lines: list[str]  # what is not R code is blank, so that line numbers are the file's
    sections: dict[int, str]  # titles, by their line

    def code(self, line: int, last_line: int) -> str:
        return "\n".join(self.lines[line - 1 : last_line])

    def section_at(self, line: int) -> str | None:
        return next((t for start, t in reversed(self.sections.items()) if start <= line), None)


def read_text(path: Path) -> str:
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    return re.sub(r"\r\n?", "\n", decode(path.read_bytes())[0])


def read_script(path: Path) -> Script:
    lines = read_text(path).split("\n")
    if path.suffix.lower() in NOTEBOOKS:
        lines, sections = _notebook(lines)
    else:
        found = enumerate(map(_SECTION.fullmatch, lines), 1)
        sections = {line: match[1] for line, match in found if match and match[1].strip("#=- ")}
    return Script(path.name, file_hash(path), lines, sections)


def _notebook(lines: list[str]) -> tuple[list[str], dict[int, str]]:
    code, sections = [""] * len(lines), {}
    fence, header, start = "", "", 0
    for position in range(_front_matter_lines(lines), len(lines)):
        match = _FENCE.fullmatch(lines[position])
        if not fence and match:
            fence, header, start = match[1], match[2], position + 1
        elif not fence and (heading := _HEADING.fullmatch(lines[position])):
            sections[position + 1] = heading[1]
        elif fence and match and len(match[1]) >= len(fence) and not match[2]:
            chunk, fence = lines[start:position], ""
            options = [header, *(line for line in chunk if line.lstrip().startswith("#|"))]
            if _R_CHUNK.fullmatch(header) and not any(map(_NOT_RUN.search, options)):
                code[start:position] = chunk
    if fence:
        raise InputError(f"The chunk that starts on line {start} is never closed.")
    return code, sections


def _front_matter_lines(lines: list[str]) -> int:
    ends = (i for i, line in enumerate(lines[1:], 2) if line.rstrip() in ("---", "..."))
    return next(ends, 0) if lines[0].rstrip() == "---" else 0


def notebook_params(path: Path, given: dict[str, str]) -> dict[str, object] | None:
    """The `params` that a notebook declares, with those given in place of its defaults."""
    if path.suffix.lower() not in NOTEBOOKS:
        return None
    lines = read_text(path).split("\n")
    try:
        header = yaml.safe_load("\n".join(lines[1 : max(_front_matter_lines(lines) - 1, 0)]))
        declared = header.get("params") if isinstance(header, dict) else None
        if not isinstance(declared, dict):
            return None
        params = {k: v.get("value") if isinstance(v, dict) else v for k, v in declared.items()}
        for name, text in given.items():
            params[name] = text if isinstance(params.get(name), str) else yaml.safe_load(text)
    except yaml.YAMLError as error:
        raise InputError(
            f"The header of {path.name} cannot be read: {' '.join(str(error).split())}"
        ) from None
    return params


def string_literals(code: str) -> set[str]:
    """What is quoted in R or Python code, as far as it could be a path."""
    return {a or b for a, b in re.findall(r'"([^"\n\0]{1,1000})"|\'([^\'\n\0]{1,1000})\'', code)}
