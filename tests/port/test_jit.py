"""Kernels compile once, say so, and never outlive the code that they were compiled from."""

import importlib
import os
import pkgutil
import subprocess
import sys
from types import ModuleType

import pytest
from numba.core.dispatcher import Dispatcher

import parity.port

KERNEL = "from parity.port.jit import kernel\n{}\n@kernel\ndef {}():\n    return {}\n"


def run(code, folder, **variables):
    env = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    options = {"cwd": folder, "env": env | variables, "capture_output": True, "text": True}
    return subprocess.run([sys.executable, "-B", "-c", code], check=True, **options)


def outer(folder, **variables):
    """The value of a kernel that calls one in another file, and whether it came from the cache."""
    (folder / "outer.py").write_text(KERNEL.format("from inner import inner", "outer", "inner()"))
    code = "from outer import outer; print(outer(), bool(outer.stats.cache_hits))"
    return run(code, folder, **variables).stdout.strip()


def test_a_kernel_is_compiled_again_when_its_callee_changes(tmp_path):
    found = []
    for value in (1, 1, 2):
        (tmp_path / "inner.py").write_text(KERNEL.format("", "inner", value))
        found.append(outer(tmp_path))
    assert found == ["1 False", "1 True", "2 False"]


@pytest.mark.parametrize(("cache", "second"), [("cache", "1 True"), ("__pycache__", "1 False")])
def test_a_read_only_installation_uses_the_users_cache_if_it_can(tmp_path, cache, second):
    (tmp_path / "__pycache__").touch()  # a file in the folder's place stops even root
    (tmp_path / "inner.py").write_text(KERNEL.format("", "inner", 1))
    found = [outer(tmp_path, XDG_CACHE_HOME=str(tmp_path / cache)) for _ in range(2)]
    assert found == ["1 False", second]


def test_only_what_a_job_needs_is_compiled_and_announced_once(tmp_path):
    code = "import parity.port.caret, parity.port.base as base; base.runif(1)"
    said = [run(code, tmp_path, NUMBA_CACHE_DIR=str(tmp_path)).stderr for _ in range(2)]
    assert said == ["Compiling the kernels of base for this job. They are kept for the next.\n", ""]
    assert {file.name.split(".")[0] for file in tmp_path.rglob("*.nbi")} == {"mersenne"}


def test_kernels_use_only_what_their_stamp_covers():
    def package(name):
        return ".".join(name.split(".")[:3])

    crossings, kernels = set(), 0
    for found in pkgutil.walk_packages(parity.port.__path__, "parity.port."):
        for function in vars(importlib.import_module(found.name)).values():
            if isinstance(function, Dispatcher) and function.__module__ == found.name:
                kernels += 1
                for used in map(function.py_func.__globals__.get, function.__code__.co_names):
                    home = used.__name__ if isinstance(used, ModuleType) else None
                    home = used.__module__ if isinstance(used, Dispatcher) else home
                    if home and home.startswith("parity") and package(home) != package(found.name):
                        crossings.add(package(home))
    assert kernels > 100
    assert crossings == {"parity.port.base"}
