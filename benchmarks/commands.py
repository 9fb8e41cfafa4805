"""The commands, each from its start, on all cores. Every kernel is compiled beforehand."""

import csv
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.corpora import Corpora, Labelled
from benchmarks.measure import Timing, time_command

MODELS = ("rf", "rpart", "nb", "glmnet")
SIZES = (100_000, 1_000_000)


def lines(corpora: Corpora) -> Iterator[str]:
    yield "| Command | Time | Peak memory | Messages a second |"
    yield "|---|---|---|---|"
    yield _line("`parity --help`", _best_of_three("--help"))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from _training(corpora, folder)
        yield from _predicting(corpora, folder)
        if corpora.scale == 1:
            options = ("--full", "--python-only", "--out", folder / "report")
            timing = time_command("run", folder / "spam.csv", *options)
            yield _line("`run --full --python-only`, spam", timing)


def _training(corpora: Corpora, folder: Path) -> Iterator[str]:
    for corpus in (corpora.spam, corpora.banking77, corpora.sib200):
        data = _saved(corpus, folder)
        for model in MODELS:
            arguments = ("train", data, "--model", model, "-o", folder / f"{corpus.name}.{model}")
            if corpus is corpora.spam:
                time_command(*arguments)
            yield _line(f"`train --model {model}`, {corpus.name}", time_command(*arguments))


def _predicting(corpora: Corpora, folder: Path) -> Iterator[str]:
    (one := folder / "one.txt").write_text("You have won a prize, call now\n")
    for model in MODELS:
        timing = _best_of_three("predict", folder / f"spam.{model}", one)
        yield _line(f"`predict`, {model}, one message", timing)
    for size in SIZES:
        corpus = corpora.generated(size)
        data, count = _saved(corpus, folder), len(corpus.texts)
        others = ["spam.rpart", "spam.glmnet", "banking77.rf", "banking77.nb"]
        for model in ["spam.rf", "spam.nb", *others * (size == SIZES[0])]:
            timing = time_command("predict", folder / model, data)
            corpus_name, kind = model.split(".")
            yield _line(f"`predict`, {kind} of {corpus_name}, {count:,} messages", timing, count)


def _saved(corpus: Labelled, folder: Path) -> Path:
    path = folder / f"{corpus.name}.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            [("label", "text"), *zip(corpus.labels, corpus.texts, strict=True)]
        )
    return path


def _best_of_three(*arguments: Any) -> Timing:
    return min((time_command(*arguments) for _ in range(3)), key=lambda timing: timing.seconds)


def _line(command: str, timing: Timing, messages: int = 0) -> str:
    rate = f"{messages / timing.seconds:,.0f}" if messages else ""
    return f"| {command} | {timing.seconds:.3g} s | {timing.memory / 1e6:,.0f} MB | {rate} |"
