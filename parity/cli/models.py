"""`parity train`, `parity predict` and `parity import`."""

import gc
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

from parity.cli.common import Encoding, Label, R, Text, session
from parity.errors import InputError
from parity.files import written_atomically
from parity.harness.options import Options
from parity.printable import printable

if TYPE_CHECKING:
    from parity.models import Training

_CLOSED_PIPE = 141  # what a shell reports for any program whose reader has gone
ModelOut = Annotated[
    Path, typer.Option("--output", "-o", metavar="MODEL", help="The model file to write.")
]


def train(
    data: Annotated[str, typer.Argument(help="Labelled texts; - for standard input.")],
    output: ModelOut,
    model: Annotated[str, typer.Option(help="One of: rf, rpart, nb, glmnet.")] = "rf",
    seed: Annotated[int, typer.Option(help="For the split, the folds and the trees.")] = 32984,
    language: Annotated[
        str, typer.Option(help="Of the stop words and the stemmer; 'none' for neither.")
    ] = "english",
    features: Annotated[
        int, typer.Option(help="Keep this many of the commonest terms; 0 keeps them all.")
    ] = 10_000,
    vectors: Annotated[
        int | None, typer.Option(help="Singular vectors, for rf and rpart.  [default: 100]")
    ] = None,
    trees: Annotated[int | None, typer.Option(help="For rf.  [default: 500]")] = None,
    all_rows: Annotated[
        bool,
        typer.Option("--all-rows", help="After scoring, fit again to every row, and save that."),
    ] = False,
    label: Label = None,
    text: Text = None,
    encoding: Encoding = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Tune on this Dask cluster.")
    ] = None,
) -> None:
    """Fit a text classifier, print its held-out scores, and save it."""
    with _session() as options:
        _prepare_for_model(output, data)
        from parity import models
        from parity.data import read_messages

        messages = read_messages(_source(data), label=label, text=text, encoding=encoding)
        options.say(f"{_name(data)}: {messages.description}")
        training = models.train(
            messages.texts,
            messages.labels,
            model,
            language=language,
            features=features,
            vectors=vectors,
            trees=trees,
            all_rows=all_rows,
            scheduler=scheduler,
            random_state=seed,
            show=options.show,
        )
        with _writing(output):
            models.save(training.model, output)
    print(printable(f"{_scores(training)}\n\nSaved {output}: {training.model.origin}."))


def predict(
    model: Annotated[Path, typer.Argument(help="A file from parity train or parity import.")],
    data: Annotated[str, typer.Argument(help="The rows to predict; - for standard input.")] = "-",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="A CSV or TSV file to write."),
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the words behind naive Bayes' decisions.")
    ] = False,
    keep: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="A column to copy to the output.")
    ] = None,
    label: Annotated[
        str | None, typer.Option(help="A column of true labels, to count the right predictions.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(help="Draw among a forest's tied votes, as R does after set.seed.")
    ] = None,
    text: Text = None,
    encoding: Encoding = None,
    format: Annotated[
        str | None, typer.Option(help="One of: csv (also for TSV), lines, jsonl, xlsx, parquet.")
    ] = None,
) -> None:
    """Write a label and probabilities for each row, as CSV. Needs no R."""
    with _session(live=output is not None) as options:
        if output is not None:
            _prepare_for_table(output, data, model)
        from parity import models

        loaded = models.load(model)
        gc.freeze()  # or each batch's rows would set off a search through all the libraries
        with _destination(output) as out:
            tally = models.predict_file(
                loaded,
                _source(data),
                out,
                text=text,
                label=label,
                keep=keep or (),
                explain=explain,
                encoding=encoding,
                format=format,
                separator="\t" if output and output.suffix.lower() == ".tsv" else ",",
                random_state=seed,
                say=lambda description: options.say(f"{_name(data)}: {description}"),
                show=options.show,
            )
        options.say(f"{tally}.")


def import_(
    fit: Annotated[Path, typer.Argument(help="An rpart, randomForest or caret fit, from saveRDS.")],
    output: ModelOut,
    steps: Annotated[
        str | None,
        typer.Option(
            metavar="CODE",
            help="To predict from texts: quanteda's calls, as in 'tokens() |> dfm()'.",
        ),
    ] = None,
    dfm: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="With --steps: the training counts, from saveRDS."),
    ] = None,
    r: R = None,
) -> None:
    """Turn a fit trained in R into a model file that predicts the same."""
    with _session() as options:
        _prepare_for_model(output, fit, *filter(None, [dfm]))
        from parity import models
        from parity.harness.bridge.installation import choose
        from parity.harness.bridge.session import RSession
        from parity.models.importing import import_fit

        with RSession(choose(r, (), options.say)) as running:
            options.show(f"Reading {fit}")
            imported = import_fit(fit, steps=steps, dfm=dfm, r=running)
        with _writing(output):
            models.save(imported.model, output)
    print(printable(f"{imported.agreement}\nSaved {output}: {imported.model.origin}."))


@contextmanager
def _session(*, live: bool = True) -> Iterator[Options]:
    """A `session` in which a warning is one line, and so is running out of memory."""
    with session(None, None, None, None, live=live) as options, warnings.catch_warnings():
        warnings.showwarning = lambda message, *_: options.say(f"parity: {message}")
        try:
            yield options
        except MemoryError:
            raise InputError("There is not enough memory for this model and data.") from None


def _source(data: str) -> Path | BinaryIO:
    return sys.stdin.buffer if data == "-" else Path(data)


def _name(data: str) -> str:
    return "<stdin>" if data == "-" else data


@contextmanager
def _destination(output: Path | None) -> Iterator[BinaryIO]:
    if output is not None:
        with _writing(output), written_atomically(output) as file:
            yield file
        return
    try:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    except OSError as error:
        # Python would try to write the rest as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            raise typer.Exit(_CLOSED_PIPE) from None
        raise


@contextmanager
def _writing(output: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{output} was left as it was: {error.strerror or error}.") from error


def _prepare_for_model(output: Path, *inputs: str | Path) -> None:
    _prepare(output, inputs)
    from parity.models.store import FORMAT

    if output.exists() and output.stat().st_size and not FORMAT.may_have_written(output):
        raise InputError(f"{output} exists and is not a model; choose another name.")


def _prepare_for_table(output: Path, *inputs: str | Path) -> None:
    from parity.data.formats import NOT_READ, format_by_name

    _prepare(output, inputs)
    if format_by_name(output.name) not in (None, "csv") or output.suffix.lower() in NOT_READ:
        raise InputError(f"Predictions are written as CSV or TSV; give {output} that extension.")


def _prepare(output: Path, inputs: tuple[str | Path, ...]) -> None:
    """Refuse an output that cannot be written, or would replace an input, before any work."""
    if output.exists():
        if not output.is_file():
            raise InputError(f"{output} is not an ordinary file; give -o the name of one.")
        if any(_is_file(output, given) for given in inputs):
            raise InputError(f"{output} is also an input; give -o another name.")
    output.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(output.parent, os.W_OK):
        raise InputError(f"{output.parent} cannot be written to; give -o another place.")


def _is_file(output: Path, given: str | Path) -> bool:
    try:
        return os.path.samestat(output.stat(), os.stat(0 if given == "-" else given))
    except OSError:
        return False


def _scores(training: "Training") -> str:
    heading = (
        f"Fitted to {len(training.train_rows):,} rows, and scored on the other "
        f"{len(training.held_out_rows):,}: "
        f"accuracy {training.accuracy:.4f}, kappa {training.kappa:.4f}"
    )
    return f"{heading}\n\n{training.scores.to_string(float_format='{:.4f}'.format, na_rep='-')}"
