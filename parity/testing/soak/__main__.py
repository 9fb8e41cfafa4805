"""Put fresh examples of every twin's property to R. Exits 1 if the port differs on any."""

import argparse
import gc
import re
import secrets
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from itertools import groupby

import numpy as np

from parity.errors import ParityError
from parity.harness.bridge.installation import Installation, choose
from parity.harness.twins import all_twins
from parity.harness.twins.twin import Twin
from parity.testing.soak.examples import drawn, shrunk
from parity.testing.soak.rounds import Oracle, Trial
from parity.testing.twins import FEWEST_ANSWERED

_MODELS = ("e1071", "glmnet", "irlba", "random_forest", "rpart", "stats")
_SLOW_SHARE = 10
_oracle: Oracle  # of a worker


def is_slow(twin: Twin) -> bool:
    """Whether each of its examples fits a model."""
    fits = twin.python.__module__.split(".")[2] in _MODELS or "caret_train" in twin.strategy
    return fits and "control" not in twin.name.lower()


def _start(installation: Installation) -> None:
    global _oracle
    _oracle = Oracle(installation)
    gc.set_threshold(100_000)


def _round(twins: list[str], number: int) -> list[Trial]:
    return _oracle.round(twins, number)


def trials(
    twins: list[Twin], numbers: range, installation: Installation, jobs: int | None
) -> Iterator[Trial]:
    everyone = [twin.name for twin in twins]
    quick = [twin.name for twin in twins if not is_slow(twin)]
    rounds = (quick if turn % _SLOW_SHARE else everyone for turn in range(len(numbers)))
    with ProcessPoolExecutor(jobs, initializer=_start, initargs=(installation,)) as pool:
        for done in pool.map(_round, rounds, numbers):
            yield from done


def soak(twins: list[Twin], numbers: range, installation: Installation, jobs: int | None) -> bool:
    """Print each mismatch as it is met, and then a table. Tell whether all was well."""
    print(f"Examples {numbers.start} to {numbers.stop - 1} of {len(twins)} twins.", flush=True)
    seen = []
    for trial in trials(twins, numbers, installation, jobs):
        seen.append(trial)
        if trial.mismatch:
            print(f"\n{trial.twin} {trial.number}\n{trial.mismatch}", end="", flush=True)
    print("\n| Twin | Examples | Distinct calls | R answered | Mismatches |\n|---|---|---|---|---|")
    unasked = []
    for twin, group in groupby(sorted(seen, key=lambda t: t.twin), key=lambda t: t.twin):
        own = list(group)
        distinct, answered = len({t.digest for t in own}), sum(t.answered for t in own)
        mismatches = sum(t.mismatch is not None for t in own)
        print(f"| {twin} | {len(own)} | {distinct} | {answered} | {mismatches} |")
        unasked += [twin] * (answered + mismatches < len(own) * FEWEST_ANSWERED)
    if unasked:
        print(f"\nR refused most calls to {', '.join(unasked)}.")
    return not unasked and not any(trial.mismatch for trial in seen)


def shrink(twin: str, number: int, installation: Installation) -> bool:
    """Print the smallest form of an example. Tell whether it was no mismatch after all."""
    with closing(Oracle(installation)) as oracle:
        if oracle.ask(drawn(twin, number))[1] is None:
            print(f"{twin} {number} agrees with R.")
            return True
        example = shrunk(twin, number, lambda example: oracle.ask(example)[1] is not None)
        with np.printoptions(threshold=sys.maxsize, floatmode="unique"):
            print(*example, oracle.ask(example)[1], sep="\n")
    return False


def main() -> int:
    parser = argparse.ArgumentParser("python -m parity.testing.soak", description=__doc__)
    option = parser.add_argument
    option("--examples", type=int, default=10_000, help="for each twin; a tenth if it fits a model")
    option("--only", default="", metavar="REGEX", help="the twins whose names match")
    option("--first", type=int, help="the number of the first example; by default a random one")
    option("--jobs", type=int, help="processes; by default one for each core")
    option("--r", metavar="PATH", help="ask this R in place of the pinned one")
    option("--shrink", nargs=2, metavar=("TWIN", "NUMBER"), help="reduce one mismatch and stop")
    given = parser.parse_args()
    try:
        installation = choose(given.r, (), print)
    except ParityError as error:
        parser.error(str(error))
    if given.shrink:
        twin, number = given.shrink
        if twin not in {twin.name for twin in all_twins()} or not number.isdecimal():
            parser.error("--shrink takes a twin's name and a number, as a soak prints them")
        return not shrink(twin, int(number), installation)
    twins = [twin for twin in all_twins() if re.search(given.only, twin.name)]
    if not given.r and (lacking := [twin.name for twin in twins if twin.unpinned]):
        print(f"Left out, as the pinned R lacks their package (see --r): {', '.join(lacking)}.")
        twins = [twin for twin in twins if not twin.unpinned]
    if not twins or given.examples < 1:
        parser.error("that leaves no example to run")
    first = secrets.randbelow(10**9) if given.first is None else given.first
    return not soak(twins, range(first, first + given.examples), installation, given.jobs)


if __name__ == "__main__":
    sys.exit(main())
