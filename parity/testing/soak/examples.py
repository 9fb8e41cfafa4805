"""Numbered examples of a twin's property. Hypothesis has no public way to draw or shrink one."""

import contextlib
from collections.abc import Callable
from functools import cache
from random import Random

from hypothesis import Phase, find, settings
from hypothesis import strategies as st
from hypothesis.control import BuildContext
from hypothesis.database import InMemoryExampleDatabase, choices_to_bytes
from hypothesis.errors import StopTest, UnsatisfiedAssumption
from hypothesis.internal.conjecture.data import ConjectureData

from parity.harness.twins import all_twins
from parity.testing.twins import Example, examples_of


def drawn(twin: str, number: int) -> Example:
    """The same on every run. Twins that draw their input alike get the same one for a number."""
    return _draw(twin, number)[0]


def shrunk(twin: str, number: int, fails: Callable[[Example], bool]) -> Example:
    """The smallest example that still `fails`, starting from one that does."""
    start = InMemoryExampleDatabase()
    start.save(b"soak.secondary", choices_to_bytes(_draw(twin, number)[1].choices))
    search = settings(database=start, phases=[Phase.reuse, Phase.shrink], deadline=None)
    search = settings(search, derandomize=False)
    return find(_strategy(twin), fails, settings=search, database_key=b"soak")


def _draw(twin: str, number: int) -> tuple[Example, ConjectureData]:
    random = Random(number)
    while True:
        data = ConjectureData(random=random)
        rejected = contextlib.suppress(StopTest, UnsatisfiedAssumption)
        with rejected, BuildContext(data, wrapped_test=_draw):
            return data.draw(_strategy(twin)), data


@cache
def _strategy(name: str) -> st.SearchStrategy[Example]:
    return examples_of(next(twin for twin in all_twins() if twin.name == name))
