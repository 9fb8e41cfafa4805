"""Live progress on standard error."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from parity.printable import printable

_LOG_SECONDS = 3  # between lines, where they cannot replace one another


@contextmanager
def progress(moving: bool) -> Iterator[tuple[Callable[[str], None], Callable[[str], None]]]:
    """Yields a function for lines that stay, and one for what is happening now, if `moving`."""
    console = Console(stderr=True, highlight=False, markup=False, emoji=False, soft_wrap=True)
    columns = (SpinnerColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False))
    is_drawn = moving and console.is_terminal
    live = Progress(*columns, console=console, transient=True, disable=not is_drawn)
    task, ended = live.add_task("", total=None), threading.Event()

    def log() -> None:
        logged = ""
        while not ended.wait(_LOG_SECONDS):
            if logged != (logged := live.tasks[0].description):
                console.print(logged)

    if moving and not console.is_terminal:
        threading.Thread(target=log, daemon=True).start()
    try:
        with live:
            yield (
                lambda text: console.print(printable(text)),
                lambda text: live.update(task, description=printable(text)),
            )
    finally:
        ended.set()
