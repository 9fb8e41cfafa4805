"""Alter model files, put their checksums right, and use them: python tampering.py CASES FILE...

This runs in a process of its own, so that a crash, a loop or a flood of memory ends only that.
"""

import hashlib
import json
import random
import resource
import sys
import tempfile
import warnings
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd

from parity import models
from parity.errors import ParityError

VALUES = [None, True, -1, 0, 1, 3, 2**31, 2**70, 0.5, "", "*a*", "tree", "\0", [], [0], ["a"], {}]
NUMBERS = [-(2**31), -2, -1, 0, 1, 2, 3, 54, 127, 10**6, 2**31 - 1, 2**62, np.nan, np.inf, 1e308]


def unpacked(path):
    """The manifest, with its arrays in place."""
    with zipfile.ZipFile(path) as archive:

        def restore(item):
            if "$array" not in item:
                return item
            member, kind, shape = item["$array"]
            return np.frombuffer(archive.read(member), kind).reshape(shape)

        return json.loads(archive.read("manifest.json"), object_hook=restore)


def pack(manifest, path):
    members = {}

    def store(array):
        notes = [array.dtype.name, list(array.shape)]
        digest = hashlib.sha256(array.tobytes() + json.dumps(notes).encode()).hexdigest()
        members[f"values/{digest[:32]}"] = array.tobytes()
        return {"$array": [f"values/{digest[:32]}", *notes]}

    text = json.dumps(manifest, default=store).encode()
    members |= {"manifest.json": text, "manifest.sha256": hashlib.sha256(text).hexdigest()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)


def places(node):
    for key in node if isinstance(node, dict) else range(min(3, len(node))):
        yield from [(node, key)] * (8 if isinstance(node[key], np.ndarray) else 1)
        if isinstance(node[key], dict | list):
            yield from places(node[key])


def altered_array(array, draw):
    way = draw.randrange(10)
    if way == 0 or not array.size or not array.ndim:
        return array.astype(draw.choice(["int8", "int32", "int64", "float64"]))
    if way == 1:
        others = [array[:-1], array[:0], array.T, array[None], np.array(array.flat[0])]
        return draw.choice([*others, np.concatenate([array, array]), array[::-1]])
    array, at = array.copy(), draw.randrange(array.size)
    near = [array.flat[at] + 1, array.flat[at] - 1, array.flat[draw.randrange(array.size)]]
    array.flat[at] = np.array(draw.choice(near if way < 6 else NUMBERS)).astype(array.dtype)
    return array


def alter(manifest, draw):
    node, key = draw.choice(list(places(manifest)))
    if isinstance(node[key], np.ndarray) and draw.random() < 0.95:
        node[key] = altered_array(node[key], draw)
    elif draw.random() < 0.2:
        del node[key]
    else:
        node[key] = json.loads(json.dumps(draw.choice(VALUES)))


def use(model):
    if model.text:
        data = ["Win a free prize now", "", "see you at home, ok?"]
    else:
        columns = {name: np.linspace(-3, 99, 30) for name in model.columns.names}
        for factor in model.columns.factors:
            columns[model.columns.names[factor.column]] = np.resize(factor.levels, 30)
        data = pd.DataFrame(columns)
    assert len(model.predict(data)) == len(data)
    if model.predictor.kind == "naive_bayes":
        model.explain(data)


def main(cases, *files):
    resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
    resource.setrlimit(resource.RLIMIT_CPU, (120 + int(cases) // 10,) * 2)
    warnings.simplefilter("ignore")
    used = 0
    with tempfile.TemporaryDirectory() as folder:
        for case in range(int(cases)):
            print("case", case, file=sys.stderr)
            draw, manifest = random.Random(case), unpacked(files[case % len(files)])
            for _ in range(draw.choice([1, 1, 2, 3])):
                alter(manifest, draw)
            pack(manifest, Path(folder, "altered"))
            try:
                use(models.load(Path(folder, "altered")))
                used += 1
            except ParityError:
                pass
    print(used)


if __name__ == "__main__":
    main(*sys.argv[1:])
