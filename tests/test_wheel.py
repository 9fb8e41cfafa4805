"""What a user installs is whole, and needs no checkout."""

import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[1]
FINDS_ITS_FILES = """
from parity.workflows import BUNDLED_CORPUS, WORKFLOWS
files = [f for w in WORKFLOWS.values() for f in (w.r_script, w.port, w.settings)]
print(*(file for file in (BUNDLED_CORPUS, *files) if file.is_file()), sep="\\n")
"""


def test_a_wheel_holds_every_file_and_finds_its_scripts(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path)
        packed = {name for name in archive.namelist() if name.startswith("parity/")}
    files = (*(ROOT / "parity").rglob("*"), *(ROOT / "r_scripts").rglob("*"))
    sources = [f.relative_to(ROOT) for f in files if f.is_file() and "__pycache__" not in f.parts]
    assert packed == {f"parity/{str(file).removeprefix('parity/')}" for file in sources}
    assert "parity/py.typed" in packed

    found = subprocess.check_output(
        [sys.executable, "-c", FINDS_ITS_FILES], cwd=tmp_path, text=True
    )
    assert len(found.splitlines()) == 10
    assert all(Path(line).is_relative_to(tmp_path) for line in found.splitlines())
