"""The report on the terminal. It reads without colour, and no user's text is taken for markup."""

from collections.abc import Iterable, Iterator

from rich import box
from rich.console import Console, RenderableType
from rich.table import Column, Table
from rich.text import Text

from parity.harness.compare.outcome import Verdict
from parity.harness.result import Check, Information, Result, Stage
from parity.printable import printable
from parity.report.redaction import REDACTED
from parity.report.text import caveat, details, duration, ratio, tally, total, where, words

_STYLES = {
    "identical": "green",
    "equivalent": "green",
    "same": "green",
    "waived": "yellow",
    "not_compared": "yellow",
    "incomplete": "yellow",
    "different": "red",
}
_LISTED = 15  # the files hold the rest


def print_result(result: Result, console: Console) -> None:
    for part in _parts(result):
        console.print(part, soft_wrap=isinstance(part, Text))


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def _section(title: str, lines: Iterable[str], style: str = "") -> Iterator[Text]:
    if lines := list(lines):
        yield _text(f"\n{title}", f"bold {style}")
        yield from (_text("  " + line.replace("\n", "\n  ")) for line in lines)


def _parts(result: Result) -> Iterator[RenderableType]:
    if result.printout:
        yield _text(result.printout)
    if result.stages:
        yield _stage_table(result.stages)
    if result.command == "audit" and not result.redacted:
        calls = (
            f"line {c.r.line}: {c.python.code.splitlines()[-1]}"
            for c in result.checks
            if c.r and c.python
        )
        yield from _section("In Python (the reports give the imports)", calls)
    shown = [item for item in result.information if item.kind != "ignored_argument"]
    yield from _section("Information", (_line(item) for item in shown if not item.table))
    for item in shown:
        if item.table:
            yield _text(f"\n{item.text}", "bold")
            yield _table(
                item.table.columns, ([_text(cell) for cell in row] for row in item.table.rows)
            )
    ignored = (_line(item) for item in result.information if item.kind == "ignored_argument")
    yield from _section("Arguments that R ignored", ignored, "yellow")
    yield from _checks(result)
    yield from _section(
        "The run is not whole", (f"{p.text} {p.detail}".strip() for p in result.problems), "yellow"
    )
    if result.verdict:
        yield _text(
            f"\nVerdict: {result.verdict} ({tally(result)})", f"bold {_STYLES[result.verdict]}"
        )
        yield from map(_text, filter(None, [caveat(result)]))
    else:
        yield _text("\nNo verdict: R was not run.", "bold")


def _line(item: Information) -> str:
    text = f"{words(item.kind)} {REDACTED}" if item.text == REDACTED else item.text
    return f"line {item.line}: {text}" if item.line else text


def _checks(result: Result) -> Iterator[Text]:
    def having(verdict: Verdict) -> list[Check]:
        return [check for check in result.checks if check.verdict == verdict]

    def brief(lines: list[str]) -> list[str]:
        return lines[:_LISTED] + [f"and {len(lines) - _LISTED} more"] * (len(lines) > _LISTED)

    yield from _section(
        "Equivalent, not identical", brief([_equivalent(c) for c in having(Verdict.EQUIVALENT)])
    )
    waived = (
        f"{where(c)}: {c.waiver.reason}{_bounded(c)}" for c in having(Verdict.WAIVED) if c.waiver
    )
    yield from _section("Waived", waived, "yellow")
    if first := result.first_difference:
        code = [
            f"{side}{s.code}".replace("\n", "\n        ")
            for side, s in (("R       ", first.r), ("Python  ", first.python))
            if s and not result.redacted
        ]
        yield from _section(f"First difference: {where(first)}", [*code, *details(first)], "red")
    yield from _section(
        "Later differences", brief([_later(c) for c in having(Verdict.DIFFERENT)[1:]]), "red"
    )
    missing = [
        f"{where(c)}: {' '.join(map(str.strip, details(c, 1, 0)))}"
        for c in having(Verdict.NOT_COMPARED)
    ]
    yield from _section("Not compared", brief(missing), "yellow")
    if result.waivers_to_paste:
        yield _text("\nTo accept that, put this in pyproject.toml, with your own reasons:\n")
        yield _text(result.waivers_to_paste)


def _equivalent(check: Check) -> str:
    gap = "" if check.gap is None else f", worst gap {check.gap:.2g}"
    replaced = "; later stages ran on R's value" if check.replaced else ""
    return f"{check.name}: {', '.join(rule.name for rule in check.rules)}{gap}{replaced}"


def _bounded(check: Check) -> str:
    bound = check.waiver and check.waiver.bound
    return (
        "" if bound is None or check.gap is None else f" (gap {check.gap:.3g}, bound {bound:.3g})"
    )


def _later(check: Check) -> str:
    if check.downstream_of:
        proved = ", ".join(cause.id for cause in check.explanations if cause.strength == "proof")
        return f"{where(check)}: downstream of {check.downstream_of}{proved and '; '}{proved}"
    causes = ", ".join(check.causes) if check.explanations else ""
    return f"{where(check)}: {causes or check.reason or check.findings[0].problem}"


def _table(columns: Iterable[str], rows: Iterable[Iterable[Text]]) -> Table:
    table = Table(
        *(Column(_text(name)) for name in columns),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
    )
    for row in rows:
        table.add_row(*row)
    return table


def _stage_table(stages: tuple[Stage, ...]) -> Table:
    def row(stage: Stage) -> list[Text]:
        r, python = stage.r_seconds, stage.python_seconds
        verdict = (
            _text(words(stage.verdict), _STYLES[stage.verdict]) if stage.verdict else _text("")
        )
        times = (duration(r) + " (resumed)" * stage.resumed, duration(python), ratio(r, python))
        return [_text(stage.name), verdict, *map(_text, times)]

    table = _table(
        ("Stage", "Verdict", "R", "Python", "Faster"),
        map(row, (*stages, total(stages)) if len(stages) > 1 else stages),
    )
    for column in table.columns[2:]:
        column.justify = "right"
    return table
