"""Pass on the line that the port logs when it starts to compile, without importing the port."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def telling_of_compilation(say: Callable[[str], None]) -> Iterator[None]:
    def divert(record: logging.LogRecord) -> bool:
        say(record.getMessage())
        return False

    logger = logging.getLogger("parity.port.jit")
    logger.addFilter(divert)
    try:
        yield
    finally:
        logger.removeFilter(divert)
