"""Run the benchmarks and print their tables: python -m benchmarks DATA_FOLDER [NAME ...]"""

import argparse
import importlib
from collections.abc import Callable
from pathlib import Path

from benchmarks.corpora import Corpora
from benchmarks.measure import Row, Timing, measure
from parity.harness.bridge.installation import provisioned
from parity.harness.bridge.provision import PINS
from parity.harness.bridge.session import RSession

# Modules with ``cases(corpora)``, and those with ``lines(corpora)``, which write their own table.
STAGES = ("base", "text", "dfm", "svd", "tree", "forest", "linear", "glmnet", "caret")
REPORTS = ("commands", "harness")
_COLUMNS = ("Work", "R", "Fastest other peer", "Port", "Against R", "Against the peer", "Result")


def seconds(value: float) -> str:
    return f"{value:.3g} s" if value >= 0.5 else f"{1000 * value:.3g} ms"


def _pair(values: list[float], show: Callable[[float], str]) -> str:
    """The figures on one core and on all."""
    return " / ".join(dict.fromkeys(map(show, values)))


def _side(timings: list[Timing]) -> str:
    memory = max(timing.memory for timing in timings) / 1e6
    return f"{_pair([timing.seconds for timing in timings], seconds)}, {memory:,.0f} MB"


def _ratios(theirs: list[Timing], ours: list[Timing]) -> str:
    ratios = [other.seconds / own.seconds for other, own in zip(theirs, ours, strict=True)]
    return _pair(ratios, lambda ratio: f"{ratio:,.{int(ratio < 10)}f}x")


def cells(row: Row) -> list[str]:
    peer = min(row.peers, key=lambda name: row.peers[name][0].seconds, default=None)
    others = (f"{name} {seconds(timings[0].seconds)}" for name, timings in row.interfaces.items())
    return [
        row.work,
        _side(row.r) if row.r else "not run",
        f"{peer} {_side(row.peers[peer])}" if peer else "",
        "; ".join([_side(row.port), *others]),
        _ratios(row.r, row.port) if row.r else "",
        _ratios(row.peers[peer], row.port) if peer else "",
        row.verdict or "",
    ]


def run_stage(name: str, corpora: Corpora, only: str) -> bool:
    """Print a stage's rows, and tell whether every result agreed with R's."""
    print(f"\n### {name}\n\n| {' | '.join(_COLUMNS)} |\n|{'---|' * len(_COLUMNS)}")
    agreed = True
    with RSession(provisioned((*PINS, "r-ranger"))) as r:
        for case in importlib.import_module(f"benchmarks.{name}").cases(corpora):
            if only in case.work:
                row = measure(case, r)
                print("|", " | ".join(cells(row)), "|", flush=True)
                agreed &= row.verdict is None or row.verdict.passes
    return agreed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the three corpora")
    parser.add_argument("names", nargs="*", help=f"some of {', '.join((*STAGES, *REPORTS))}")
    parser.add_argument("--scale", type=float, default=1, help="below 1 for a quick trial")
    parser.add_argument("--only", default="", help="only the rows whose work holds this text")
    options = parser.parse_args()
    if unknown := set(options.names) - {*STAGES, *REPORTS}:
        parser.error(f"there is no benchmark {unknown.pop()}")
    corpora, agreed = Corpora(options.data, options.scale), True
    for name in options.names or (*STAGES, *REPORTS):
        if name in STAGES:
            agreed &= run_stage(name, corpora, options.only)
        else:
            lines = importlib.import_module(f"benchmarks.{name}").lines(corpora)
            print(f"\n### {name}\n")
            for line in lines:
                print(line, flush=True)
    return 0 if agreed else 1


if __name__ == "__main__":
    raise SystemExit(main())
