"""The plugin as a project meets it, in pytest runs of their own."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from parity.harness.bridge import installation
from parity.harness.bridge.provision import cache_folder
from parity.testing import assert_parity

pytest_plugins = ["pytester"]

CACHE = cache_folder()
DOCS = Path(__file__).parents[2] / "docs" / "pytest.md"
CONFTEST = """
import pytest

@pytest.fixture(scope="session")
def formula(r):
    return r("stats::as.formula", "y ~ x")
"""
PORT = "def double(x):\n    return 2.0 * x\n"
TESTS = """
import pytest
from hypothesis import given, settings, strategies as st
from parity.testing import assert_parity
from my_port import double

@settings(max_examples=60)
@given(st.integers(-10**6, 10**6))
def test_property(x):
    assert_parity("twice", double, x)

@pytest.mark.parametrize("n", [1, 2])
def test_stream(r, n):
    assert r("stats::runif", 1) != r("stats::runif", 1)

def test_fixture(r, formula):
    assert r("base::length", formula) == 3

def test_file(r, pytestconfig):
    assert r("base::readLines", pytestconfig.rootpath / "data.txt") == "one"
"""


@pytest.fixture
def run(pytester, monkeypatch):
    monkeypatch.setenv("PARITY_CACHE", str(CACHE))  # pytester moves HOME, where R is installed
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    assert assert_parity  # imported out here, or pytester would unload NumPy after a run
    return lambda *options: pytester.runpytest_inprocess("-p", "parity.testing.plugin", *options)


@pytest.fixture
def remove_r(monkeypatch):
    def fail(*_):
        pytest.fail("R was looked for")

    return lambda: monkeypatch.setattr(installation, "choose", fail)


def test_a_project_that_does_not_use_it_pays_nothing(tmp_path):
    (tmp_path / "test_plain.py").write_text(
        "import sys, parity.testing\n"
        "def test(pytestconfig):\n"
        "    assert pytestconfig.pluginmanager.has_plugin('rparity')\n"
        "    heavy = {'numpy', 'pandas', 'hypothesis', 'parity.harness', 'parity.port'}\n"
        "    assert not heavy & sys.modules.keys()\n"
    )
    command = [sys.executable, "-m", "pytest", "-p", "no:hypothesispytest"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "1 passed" in done.stdout, done.stdout


def test_the_docs_examples_pass_with_r_and_without(pytester, run, remove_r):
    blocks = re.findall(r"```python\n(.*?)```", DOCS.read_text(), re.DOTALL)
    pytester.makepyfile(**{f"test_{i}": block for i, block in enumerate(blocks)})
    run("--parity-mode=record").assert_outcomes(passed=5)
    remove_r()
    run("--parity-mode=replay").assert_outcomes(passed=5)


def test_what_workers_record_is_replayed(pytester, run, remove_r, monkeypatch):
    pytester.makeconftest(CONFTEST)
    pytester.makeini("[pytest]\nparity_mode = replay\nparity_source = mine.R\npythonpath = .")
    pytester.makepyfile(test_mine=TESTS, my_port=PORT)
    source = pytester.makefile(".R", mine="twice <- function(x) 2 * x")
    data = pytester.maketxtfile(data="one")
    run("-p", "xdist.plugin", "-n2", "--parity-mode=record").assert_outcomes(passed=5)
    run("--parity-mode=record", "-k", "test_stream").assert_outcomes(passed=2)
    remove_r()

    pytester.makepyfile(my_port=f"{PORT}SIZES = {list(range(1234, 1299))}")
    run().assert_outcomes(passed=5)

    pytester.makepyfile(my_port="def double(x):\n    return 2.0 * x + (x > 1000)")
    data.write_text("two")
    result = run("--tb=short")
    result.assert_outcomes(passed=3, failed=2)
    result.stdout.fnmatch_lines(["*twice and double: different", "*no answer*base::readLines*"])
    result.stdout.no_fnmatch_line("*no answer*twice*")

    source.write_text("twice <- function(x) 3 * x")
    result = run("-k", "test_stream", "--tb=line")
    result.assert_outcomes(failed=2)
    result.stdout.fnmatch_lines(["*is stale: mine.R changed*"])


@pytest.mark.parametrize("archive", [None, b"PK\x03\x04 cut short"])
def test_a_missing_answer_never_passes_or_skips(pytester, run, remove_r, archive):
    pytester.makepyfile(
        test_hiding="""
        import pytest

        def test_catches(r):
            with pytest.raises(Exception):
                r("base::stop", "no")

        def test_skips(r):
            try:
                r("base::rev", 1)
            except Exception:
                pytest.skip("no R")

        @pytest.mark.xfail
        def test_expects_failure(r):
            r("base::rev", 1)

        def test_needs_no_r():
            pass
        """
    )
    if archive:
        (pytester.mkdir("parity-answers") / "test_hiding.zip").write_bytes(archive)
    remove_r()
    result = run("--parity-mode=replay")
    result.assert_outcomes(failed=3, passed=1)
    assert result.ret == pytest.ExitCode.TESTS_FAILED
    result.stdout.fnmatch_lines(["MissingAnswerError: *test_hiding.zip*ecord*"])


def test_live_properties_have_no_deadline_and_a_fresh_stream(pytester, run):
    pytester.makepyfile(
        """
        from hypothesis import given, settings, strategies as st

        draws = set()

        @settings(deadline=0.001, max_examples=5)
        @given(x=st.integers())
        def test(r, x):
            draws.add(r("stats::runif", 1))
            assert len(draws) == 1
        """
    )
    run().assert_outcomes(passed=1)
    assert not (pytester.path / "parity-answers").exists()


def test_the_option_names_another_r(pytester, run):
    """Rscript hosts a user's own R, and gives it the file to run."""
    pytester.makepyfile(
        "def test(r):\n    assert any(w.startswith('--file=') for w in r('base::commandArgs'))"
    )
    run().assert_outcomes(failed=1)
    run(f"--parity-r={installation.provisioned().prefix}").assert_outcomes(passed=1)
    run(f"--parity-r={pytester.path}").stdout.fnmatch_lines(["*no R is there*"])


def test_packages_are_added_to_the_pinned_r(pytester, run, monkeypatch):
    pinned, asked = installation.provisioned(), []
    monkeypatch.setattr(installation, "provisioned", lambda pins, _: asked.extend(pins) or pinned)
    pytester.makepyfile("def test(r):\n    assert r('base::abs', -1) == 1")
    run("--parity-r-package=NLP", "--parity-r-package=tm").assert_outcomes(passed=1)
    assert asked == [*installation.PINS, "r-nlp", "r-tm"]


@pytest.mark.parametrize("option", ["--parity-mode=replays", "--parity-source=absent.R"])
def test_bad_options_are_refused(run, option):
    assert run(option).ret == pytest.ExitCode.USAGE_ERROR
