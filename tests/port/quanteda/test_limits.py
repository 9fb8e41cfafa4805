"""Input that would take without end, in a child that is stopped at a cap on memory or CPU time."""

import os
import subprocess
import sys

import pytest

from parity.port import quanteda as q
from parity.port.errors import InputError
from parity.port.quanteda import ngrams

CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (3 * 2**30,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
from parity.port.errors import InputError
from parity.port.quanteda import *
"""
REFUSED = {
    "tokens('a' * 100_000_001)": "over 100,000,000 characters",
    "tokens('a' + '\\u0301\\u0316' * 2_500_000)": "combining marks",
    "tokens_keep(as_tokens([['a' + '\\u0301\\u0316' * 2_500_000]]), 'a')": "combining marks",
    "tokens_ngrams(tokens('a b ' * 500), 30, range(10))": "smaller n",
    "tokens_ngrams(tokens('a b ' * 50_000), 2, range(100_000))": "smaller n",
    "tokens_ngrams(tokens('a b ' * 50_000), [2] * 100_000)": "smaller n",
    "tokens_ngrams(tokens('a b ' * 50_000), 50_000)": "smaller n",
    "tokens_ngrams(tokens(('a' * 1_000_000 + ' ') * 2 + 'b ' * 3000), 3000)": "characters",
    "tokens_compound(tokens('a ' * 50_000), 'a', window=[9999, 0], join=False)": "window",
    "tokens_keep(tokens('a ' * 50_000), [['*'] * 25_000])": "Too many patterns",
    "tokens_keep(tokens('ab' * 500_000), '^(a|b)*c', 'regex')": "backtracks",
    "tokens_keep(tokens('a' * 100), '(a+)+b', 'regex')": "backtracks",
    "tokens_keep(tokens([f'{i}' + 'a' * 18 for i in range(999)]), '(a+)+b', 'regex')": "backtracks",
}
WITHOUT_SPACES = ["a", "日本語です", "ภาษาไทย"]


def run_capped(lines):
    done = subprocess.run(
        [sys.executable, "-c", CAPPED + "\n".join(lines)],
        capture_output=True,
        text=True,
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.splitlines()


def test_what_is_past_a_limit_is_refused():
    attempt = "try:\n {}; print('accepted')\nexcept InputError as error:\n print(error)"
    answers = run_capped(map(attempt.format, REFUSED))
    for (call, expected), answer in zip(REFUSED.items(), answers, strict=True):
        assert expected in answer, call


def test_ten_megabytes_without_a_space():
    attempt = "text = {!r} * {}; print(''.join(tokens(text)[0]) == text)"
    lines = [attempt.format(unit, 10**7 // len(unit.encode())) for unit in WITHOUT_SPACES]
    assert run_capped(lines) == ["True"] * len(lines)


def test_ngrams_are_counted_exactly_before_they_are_made(monkeypatch):
    words = q.tokens(["a b c ! d e f g h", "", "a b c d"], remove_punct=True, padding=True)
    options = {"n": [1, 2, 3, 3], "skip": [1, 0, 2]}
    made = sum(map(len, q.tokens_ngrams(words, **options)))
    monkeypatch.setattr(ngrams, "GROWTH", 0)
    monkeypatch.setattr("parity.port.quanteda.limits.GROWTH", 0)
    monkeypatch.setattr("parity.port.quanteda.limits.ANY_GROWTH_UP_TO", made)
    assert sum(map(len, q.tokens_ngrams(words, **options))) == made
    monkeypatch.setattr("parity.port.quanteda.limits.ANY_GROWTH_UP_TO", made - 1)
    with pytest.raises(InputError, match="smaller n"):
        q.tokens_ngrams(words, **options)
