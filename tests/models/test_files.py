import io
import json
import re
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from parity import models
from parity.errors import InputError
from parity.models import store

EARLIER = Path(__file__).with_name("earlier")
FILES = sorted(EARLIER.glob("*.model"))


@pytest.mark.filterwarnings("ignore:.* was made with")
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_files_of_earlier_releases_predict_as_they_did(path):
    model, out = models.load(path), io.BytesIO()
    models.predict_file(model, EARLIER / ("texts.txt" if model.text else "columns.csv"), out)
    assert cells(out.getvalue().decode()) == cells(path.with_suffix(".csv").read_text())


def cells(table):
    """Numbers by their values, however they are spelled."""
    return [float(c) if re.match(r"-?\d", c) else c for c in re.split("[,\n]", table)]


def test_the_earlier_files_hold_every_kind_of_predictor():
    kinds = {
        json.loads(members(path)["manifest.json"])["model"]["predictor"]["kind"] for path in FILES
    }
    assert kinds == {"forest", "tree", "naive_bayes", "linear"}


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(path, content, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, data in content.items():
            archive.writestr(name, data)
    return path


@pytest.fixture
def saved(trained, tmp_path):
    models.save(trained("nb").model, tmp_path / "saved.model")
    return tmp_path / "saved.model"


def test_a_cut_or_flipped_file_is_refused_or_unchanged(saved, tmp_path):
    whole, path = saved.read_bytes(), tmp_path / "altered"
    for at in range(0, len(whole), 197):
        path.write_bytes(whole[:at])
        with pytest.raises(InputError, match="is damaged"):
            models.load(path)
    for at in [*range(0, len(whole), 197), *range(len(whole) - 200, len(whole), 3)]:
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x11]) + whole[at + 1 :])
        try:
            models.save(models.load(path), path)
        except InputError:
            continue
        assert path.read_bytes() == whole  # it was a field of the zip, such as a date


def test_a_member_that_was_edited_or_taken_out_is_refused(saved, tmp_path):
    content = members(saved)
    assert models.load(zipped(tmp_path / "again", content)).classes == ["ham", "spam"]
    for name, data in content.items():
        edited = (
            data.replace(b'"ham"', b'"jam"') if "json" in name else bytes([data[0] ^ 1]) + data[1:]
        )
        for altered in (content | {name: edited}, {k: v for k, v in content.items() if k != name}):
            with pytest.raises(InputError, match="is damaged"):
                models.load(zipped(tmp_path / "altered", altered))


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        ({"format": "parity model", "format_version": 2}, "a later version"),
        ({"format": "parity recording", "format_version": 1}, "is not a parity model"),
    ],
)
def test_other_archives(tmp_path, manifest, cause):
    with pytest.raises(InputError, match=cause):
        models.load(zipped(tmp_path / "other", {"manifest.json": json.dumps(manifest)}))


def test_a_model_too_large_to_load_is_not_saved(saved, monkeypatch):
    model, old = models.load(saved), saved.read_bytes()
    monkeypatch.setattr(store, "FORMAT", replace(store.FORMAT, most_bytes=1000))
    with pytest.raises(InputError, match="unpacks to more"):
        models.save(replace(model, origin="other"), saved)
    assert saved.read_bytes() == old


def test_tampering_that_hides_is_refused_or_harmless():
    command = [sys.executable, Path(__file__).with_name("tampering.py"), "400", *FILES]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    assert 30 < int(done.stdout) < 370  # so the checksums were right, and the checks were reached


UNDER_CAPS = """
import resource, sys
from parity import models
held = next(int(line.split()[1]) for line in open("/proc/self/status") if "VmData" in line)
resource.setrlimit(resource.RLIMIT_DATA, (1024 * held + 10**8,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
for path in sys.argv[1:]:
    try:
        models.load(path)
    except ValueError as error:
        print(error)
"""


def claiming(path, size):
    """The zip with another unpacked size for its last member."""
    content = path.read_bytes()
    at = content.rindex(b"PK\x01\x02") + 24
    (other := path.with_name(f"claims {size}")).write_bytes(
        content[:at] + size.to_bytes(4, "little") + content[at + 4 :]
    )
    return other


def test_limits_under_caps_on_memory_and_time(tmp_path):
    bomb = zipped(tmp_path / "bomb", {"manifest.json": bytes(150 * 10**6)})
    causes = {
        bomb: "more than 50 MB",
        claiming(bomb, 3 * 10**9): "more than 2 GB",
        claiming(bomb, 100): "is damaged",
        zipped(tmp_path / "deep", {"manifest.json": "[" * 10**6}): "is damaged",
        zipped(tmp_path / "bzip", {"manifest.json": "{}"}, zipfile.ZIP_BZIP2): "is damaged",
    }
    lines = subprocess.check_output([sys.executable, "-c", UNDER_CAPS, *causes], text=True)
    for line, cause in zip(lines.splitlines(), causes.values(), strict=True):
        assert cause in line
