"""Alter a recording, put its checksums right, and audit it: python altering.py FILE CASES [FIRST]

This runs in a process of its own, so that a crash, a loop or a flood of memory ends only that.
With NUMBA_BOUNDSCHECK=1 and an empty NUMBA_CACHE_DIR, a stray index in a kernel is caught too.
"""

import contextlib
import dataclasses
import random
import resource
import sys
import tempfile
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
from typer.testing import CliRunner

from parity.cli import app
from parity.harness.bridge.robject import NA_INTEGER, NULL, RObject, strings
from parity.harness.recording import store

FIELDS = [None, -1, 0, 99, 2**70, 0.5, "", "a", [], [99], {}, NULL, strings("a")]
NUMBERS = [NA_INTEGER, -2, -1, 0, 1, 2, 3, 54, 10**6, 2**31 - 1]


def manifest_of(value):
    if isinstance(value, list | tuple):
        return list(map(manifest_of, value))
    if dataclasses.is_dataclass(value) and not isinstance(value, RObject):
        value = vars(value)
    return {k: manifest_of(v) for k, v in value.items()} if isinstance(value, dict) else value


def alter_field(node, draw):
    key = draw.choice(list(node) if isinstance(node, dict) else range(len(node)))
    if isinstance(node[key], dict | list) and node[key] and draw.random() < 0.9:
        alter_field(node[key], draw)
    elif draw.random() < 0.2:
        del node[key]
    else:
        node[key] = draw.choice(FIELDS)


def altered(value, draw):
    """One change, somewhere inside an R value."""
    attrs, way = dict(value.attrs), draw.random()
    data = list(value.data) if value.type in ("list", "character") else value.array.copy()
    if value.type == "list" and data and way < 0.8:
        at = draw.randrange(len(data))
        data[at] = altered(data[at], draw)
    elif attrs and (not len(data) or draw.random() < 0.3):
        name = draw.choice(list(attrs))
        attrs[name] = altered(attrs[name], draw)
    elif not len(data) or way < 0.1:
        return draw.choice([NULL, strings("a"), RObject("integer", np.arange(3))])
    elif way < 0.35 or value.type == "list":
        data = draw.choice([data[:-1], data[:0], data[::-1], [*data, *data]])
    else:
        choices = [None, "", *data] if value.type == "character" else NUMBERS
        data[draw.randrange(len(data))] = draw.choice(choices)
    return RObject(value.type, data, {k: v for k, v in attrs.items() if not v.is_null})


def alter(recording, case):
    """One call is kept, so that a case is quick."""
    draw, manifest = random.Random(case), manifest_of(recording)
    call = manifest["calls"][case % len(recording.calls)]
    manifest["calls"], way = [call], draw.random()
    if way < 0.25:
        alter_field(manifest, draw)
    elif way < 0.45:
        name = draw.choice(["result", "result", "seed_before", "code"])
        call[name] = altered(call[name], draw)
    else:
        argument = draw.choice([call["arguments"][0], *call["arguments"]])
        argument[1] = altered(argument[1], draw)
    return manifest


def main(path, cases, first=0):
    resource.setrlimit(resource.RLIMIT_DATA, (3 * 2**30,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (300 + int(cases) // 10,) * 2)
    warnings.simplefilter("ignore")
    recording, _ = store.load(Path(path))
    endings = Counter()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for case in range(int(first), int(first) + int(cases)):
            print("case", case, file=sys.stderr)
            content = {"recording": alter(recording, case), "script_folder": "."}
            store.write_archive(Path("altered"), "parity recording", content)
            done = CliRunner().invoke(app, ["audit", "altered"], catch_exceptions=False)
            assert "index is out of bounds" not in done.output  # as numba words it
            endings[done.exit_code] += 1
    print(*(endings[status] for status in (0, 1, 2)))


if __name__ == "__main__":
    main(*sys.argv[1:])
