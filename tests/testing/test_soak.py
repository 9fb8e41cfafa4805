import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from parity.harness.bridge.installation import provisioned
from parity.testing import twins
from parity.testing.soak import __main__ as soak
from parity.testing.soak.examples import drawn
from parity.testing.soak.rounds import Oracle, Trial

SHARING = ["quanteda::featnames", "quanteda::nfeat"]


@pytest.fixture
def break_twin(monkeypatch):
    def plant(name, python):
        twin_of = twins.twin_of

        def broken(call):
            twin = twin_of(call)
            return replace(twin, python=python) if twin.name == name else twin

        monkeypatch.setattr(twins, "twin_of", broken)

    return plant


def test_the_command_counts_each_twins_examples():
    options = ["--only", "runif|make.unique", "--examples", "20", "--first", "0", "--jobs", "1"]
    command = [sys.executable, "-m", "parity.testing.soak", *options]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    rows = [line.strip("| ").split(" | ") for line in done.stdout.splitlines()[-2:]]
    assert [(name, count, mismatches) for name, count, _, _, mismatches in rows] == [
        ("base::make.unique", "20", "0"),
        ("stats::runif", "20", "0"),
    ]


def test_a_twin_is_judged_on_an_input_that_another_made(break_twin):
    inputs = [repr(drawn(name, 0)[0].args) for name in SHARING]
    assert inputs[0] == inputs[1] != repr(drawn(SHARING[0], 1)[0].args)
    with closing(Oracle(provisioned())) as oracle:
        assert [(t.answered, t.mismatch) for t in oracle.round(SHARING, 0)] == [(True, None)] * 2
        break_twin("quanteda::nfeat", lambda x: -1)
        first, second = oracle.round(SHARING, 0)
    assert first.mismatch is None
    assert "quanteda::nfeat: " in second.mismatch


@pytest.mark.parametrize(("answered", "passes"), [(3, True), (2, False)])
def test_a_soak_fails_if_r_refuses_most_calls(monkeypatch, answered, passes):
    trials = [Trial("base::sample", number, "", number < answered, None) for number in range(9)]
    monkeypatch.setattr(soak, "trials", lambda *_: trials)
    assert soak.soak([], range(9), None, 1) == passes


def test_a_mismatch_shrinks(break_twin, capsys):
    break_twin("base::make.unique", lambda names, sep=".": names)
    repeats = (n for n in range(99) if len(drawn("base::make.unique", n)[0].args[0]) > 7)
    assert not soak.shrink("base::make.unique", next(repeats), provisioned())
    assert capsys.readouterr().out.startswith("base::make.unique(['a', 'a'])\n")
