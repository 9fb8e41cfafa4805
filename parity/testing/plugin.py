"""The pytest plugin. pytest loads it in every project, so it imports only what it must."""

import inspect
import sys
from collections.abc import Generator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from parity.testing.oracle.run import MODES, Asker, Run, runs

if TYPE_CHECKING:
    from parity.testing.oracle.caller import R

_RUN = pytest.StashKey[Run]()
_WORKER_ANSWERS = "parity_answers"
_OPTIONS = {
    "mode": "live (the default), record (also save R's answers) or replay (use them; no R)",
    "r": "the path of your own R, or quanteda3",
    "r-package": "a conda-forge package to add to the pinned R",
    "source": "an R file to source when R starts, from the root directory",
}
_LISTS = ("r-package", "source")


def _key(option: str) -> str:
    return f"parity_{option.replace('-', '_')}"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("parity", "testing against R")
    for option, text in _OPTIONS.items():
        if option in _LISTS:
            group.addoption(f"--parity-{option}", action="append", help=text)
            parser.addini(_key(option), text, type="args")
        else:
            group.addoption(f"--parity-{option}", help=text)
            parser.addini(_key(option), text)


def pytest_configure(config: pytest.Config) -> None:
    mode, r, packages, sources = (
        config.getoption(_key(option)) or config.getini(_key(option)) for option in _OPTIONS
    )
    if mode and mode not in MODES:
        raise pytest.UsageError(f"parity's mode is one of {', '.join(MODES)}, not {mode!r}.")
    for name in sources:
        if not (config.rootpath / name).is_file():
            raise pytest.UsageError(f"There is no R file {name} in {config.rootpath} to source.")
    run = Run(mode or "live", config.rootpath, r or None, tuple(packages), tuple(sources))
    config.stash[_RUN] = run
    runs.append(run)
    config.add_cleanup(lambda: runs.remove(run))
    config.add_cleanup(run.close)


def pytest_report_header(config: pytest.Config) -> str | None:
    return {
        "record": "parity: recording R's answers",
        "replay": "parity: replaying R's recorded answers; R is not run",
    }.get(config.stash[_RUN].mode)


@pytest.fixture(scope="session")
def r(pytestconfig: pytest.Config) -> "R":
    """Call any R function with Python values: r("base::make.names", ["a b"], unique=True)."""
    from parity.testing.oracle.caller import R

    return R(pytestconfig.stash[_RUN])


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item: pytest.Item) -> Generator[None, object, object]:
    # Not the node's id, which changes with the root directory and with xdist's groups.
    classes = (node.name for node in item.listchain() if isinstance(node, pytest.Class))
    with item.config.stash[_RUN].asking(Asker(item.path, "::".join([*classes, item.name]))):
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_fixture_setup(
    fixturedef: "pytest.FixtureDef[Any]", request: pytest.FixtureRequest
) -> Generator[None, object, object]:
    """A shared fixture's answers are its own, whichever test happens to set it up."""
    run = request.config.stash.get(_RUN, None)
    code = getattr(inspect.unwrap(fixturedef.func), "__code__", None)
    if run is None or code is None or fixturedef.scope == "function":
        return (yield)
    name = f"fixture {code.co_qualname}"
    if hasattr(request, "param"):
        name += f"[{getattr(request, 'param_index', 0)}]"
    with run.asking(Asker(Path(code.co_filename), name)):
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_pyfunc_call(pyfuncitem: pytest.Function) -> Generator[None, object, object]:
    run, test = pyfuncitem.config.stash[_RUN], pyfuncitem.function
    is_property = hasattr(getattr(test, "hypothesis", None), "inner_test")
    if not (is_property and run.asker and _may_ask(pyfuncitem, run)):
        return (yield)
    from parity.testing.properties import adapted

    with adapted(test, run.asker, run.mode):
        return (yield)


def _may_ask(item: pytest.Function, run: Run) -> bool:
    """Whether a test has the `r` fixture or `assert_parity` at hand, or is being recorded."""
    if run.mode == "record":
        return True
    if run.mode == "replay":
        from parity.testing.oracle.answers import archive_of

        return archive_of(item.path).is_file()
    caller = sys.modules.get("parity.testing.oracle.caller")
    return caller is not None and (
        hasattr(item.module, "assert_parity") or isinstance(item.funcargs.get("r"), caller.R)
    )


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(
    item: pytest.Item,
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """A missing answer fails the test, even one that catches the error, skips or is an xfail."""
    report = yield
    unanswered = item.config.stash[_RUN].unanswered
    if unanswered and not report.failed:
        report.outcome, report.longrepr = "failed", f"MissingAnswerError: {unanswered[0]}"
        vars(report).pop("wasxfail", None)
    unanswered.clear()
    return report


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node: Any) -> None:
    if data := getattr(node, "workeroutput", {}).get(_WORKER_ANSWERS):
        node.config.stash[_RUN].answers.unpack(data)


def pytest_sessionfinish(session: pytest.Session) -> None:
    run = session.config.stash[_RUN]
    if run.mode != "record" or not run.has_answers:
        return
    if hasattr(session.config, "workeroutput"):  # under xdist, only the controller writes
        session.config.workeroutput[_WORKER_ANSWERS] = run.answers.packed()
    else:
        run.answers.save()
