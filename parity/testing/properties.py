"""Make a Hypothesis test fit to ask R. Hypothesis has no public way to do most of this."""

import functools
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pytest
from hypothesis import Phase, settings
from hypothesis.internal.conjecture import providers

from parity.testing.oracle.run import Asker

_SETTINGS = "_hypothesis_internal_use_settings"


@contextmanager
def adapted(test: Any, asker: Asker, mode: str) -> Iterator[None]:
    """For as long as `test` runs."""
    inner = test.hypothesis.inner_test

    @functools.wraps(inner)
    def with_fresh_stream(*args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        asker.stream = None
        return inner(*args, **kwargs)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(test.hypothesis, "inner_test", with_fresh_stream)
        # The example that starts R, or loads a package, takes seconds.
        _change(patch, test, deadline=None)
        if mode != "live":
            _fix_examples(patch, test)
        if mode == "replay":  # shrinking would ask what was never recorded
            phases = set(getattr(test, _SETTINGS).phases) - {Phase.shrink, Phase.explain}
            _change(patch, test, phases=phases, report_multiple_bugs=False)
        yield


def _change(patch: pytest.MonkeyPatch, test: Any, **changes: Any) -> None:
    patch.setattr(test, _SETTINGS, settings(getattr(test, _SETTINGS), **changes))


def _fix_examples(patch: pytest.MonkeyPatch, test: Any) -> None:
    """Draw the same examples on every run, however the code under test is edited."""
    _change(patch, test, database=None)
    if test._hypothesis_internal_use_seed is None:
        patch.setattr(test, "_hypothesis_internal_use_seed", 0)
    forget_local_constants(patch)


def forget_local_constants(patch: pytest.MonkeyPatch) -> None:
    """Even with a seed, Hypothesis mixes in the constants of whichever modules are imported."""
    if hasattr(providers, "Constants"):
        patch.setattr(providers, "_get_local_constants", providers.Constants)
        patch.setattr(providers, "CONSTANTS_CACHE", {})
