"""Base R: random draws, factors, names and read.csv."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.corpora import SEED, Corpora
from benchmarks.measure import Case, InR
from parity.harness.compare import compare
from parity.harness.compare.view import Positions
from parity.port.base import factor, make_names, read_csv, rnorm, runif, sample_int

_SEEDED = f"set.seed({SEED}, sample.kind = 'Rejection')"


def cases(corpora: Corpora) -> Iterator[Case]:
    yield from _draws(round(10_000_000 * corpora.scale))
    corpus = corpora.generated(1_000_000)
    words = " ".join(corpus.texts[: len(corpus.texts) // 10]).split()
    yield Case(
        f"factor, {len(words):,} words",
        lambda _: factor(words),
        InR("factor(words)", {"words": words}),
        {"pandas": lambda _: pd.Categorical(words)},
    )
    types = list(dict.fromkeys(words))
    yield Case(
        f"make.names, {len(types):,} words",
        lambda _: make_names(types, unique=True),
        InR("make.names(types, unique = TRUE)", {"types": types}),
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "messages.csv")
        pd.DataFrame({"label": corpus.labels, "text": corpus.texts}).to_csv(path, index=False)
        yield Case(
            f"read.csv, {corpus.name}",
            lambda _: read_csv(path),
            InR("read.csv(path)", {"path": str(path)}),
            {"pandas": lambda _: pd.read_csv(path)},
        )


def _draws(n: int) -> Iterator[Case]:
    def twister() -> np.random.Generator:
        return np.random.Generator(np.random.MT19937(SEED))

    yield Case(
        f"runif, {n:,}",
        lambda _: runif(n, random_state=SEED),
        InR("runif(n)", {"n": n}, _SEEDED),
        {"NumPy": lambda _: twister().random(n)},
    )
    yield Case(
        f"rnorm, {n:,}",
        lambda _: rnorm(n, random_state=SEED),
        InR("rnorm(n)", {"n": n}, _SEEDED),
        {"NumPy": lambda _: twister().standard_normal(n)},
    )
    yield Case(
        f"sample.int, {n:,}",
        lambda _: sample_int(n, random_state=SEED),
        InR("sample.int(n)", {"n": n}, _SEEDED),
        {"NumPy": lambda _: twister().permutation(n)},
        judge=lambda theirs, ours: compare(Positions(theirs), ours).verdict,
    )
