"""Run the benchmarks and print their table: python -m benchmarks DATA_FOLDER [NAME ...]"""

import argparse
import importlib
from pathlib import Path

from benchmarks import harness
from benchmarks.measure import Row
from benchmarks.workflow import time_workflow
from parity.harness.bridge.session import RSession

STAGES = ("text", "tree", "svd", "forest")
NAMES = (*STAGES, "workflow", "harness")


def seconds(value: float) -> str:
    return f"{value:.3g} s" if value >= 0.5 else f"{1000 * value:.3g} ms"


def cells(row: Row) -> list[str]:
    peers = ", ".join(f"{name} {seconds(value)}" for name, value in row.peers.items())
    ratios = (f"{other / row.port:,.1f}x" for other in (row.r, min(row.peers.values())))
    return [row.work, seconds(row.r), peers, seconds(row.port), *ratios, row.verdict]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds spam.csv")
    parser.add_argument("names", nargs="*", help=f"some of {', '.join(NAMES)}")
    parser.add_argument("--scale", type=float, default=1, help="below 1 for a quick trial")
    options = parser.parse_args()
    names = options.names or NAMES
    if unknown := set(names) - set(NAMES):
        parser.error(f"there is no benchmark {unknown.pop()}")
    print("| Work | R | Other peers | Port | Against R | Against the best peer | Result |")
    print("|---|---:|---|---:|---:|---:|---|")
    agreed = True
    for name in (name for name in names if name in STAGES):
        module = importlib.import_module(f"benchmarks.{name}")
        with RSession() as r:
            for row in module.run(r, options.data, options.scale):
                print("|", " | ".join(cells(row)), "|", flush=True)
                agreed &= row.verdict.passes
    if "workflow" in names:
        wall, memory = time_workflow(options.data / "spam.csv")
        print(f"\n`parity run --full --python-only`: {wall:.0f} s, {memory / 1e6:.0f} MB at most")
    if "harness" in names:
        print("", *harness.recording(), *harness.comparing(), sep="\n")
    return 0 if agreed else 1


raise SystemExit(main())
