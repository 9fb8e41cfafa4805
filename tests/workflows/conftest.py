import csv
import runpy
import shutil
import sys
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import pytest

from parity.workflows import BUNDLED_CORPUS, Workflow


def write_table(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([["label", "text"], *rows])


@pytest.fixture(scope="session")
def sample_rows():
    with BUNDLED_CORPUS.open(encoding="utf-8", newline="") as file:
        return list(islice(csv.reader(file), 1, 201))


@pytest.fixture
def run_on(run_parity, tmp_path):
    """`parity run` on these rows of label and text."""

    def run(rows, workflow, *arguments):
        write_table(tmp_path / "rows.csv", rows)
        return run_parity(tmp_path, "run", "rows.csv", "--workflow", workflow, *arguments)

    return run


@dataclass
class Recorded:
    """A built-in pair as a user's own project, with R's side recorded."""

    workflow: Workflow
    folder: Path
    run_parity: object

    def check(self, source):
        return self.run_parity(
            self.folder, "check", "r.parity", "port.py", files={"port.py": source}
        )

    def first_difference(self, right, wrong):
        """The stage and name of the first check that a fault in the port turns red."""
        source = self.workflow.port.read_text("utf-8")
        assert source.count(right) == 1
        ran = self.check(source.replace(right, wrong))
        assert ran.status == 1, ran.output
        first = next(check for check in ran.report["checks"] if check["verdict"] == "different")
        return first["stage"], first["name"]


@pytest.fixture(scope="session")
def record_workflow(run_parity, tmp_path_factory):
    def record(workflow, rows, *sizes):
        folder = tmp_path_factory.mktemp(workflow.stem)
        write_table(folder / "messages.csv", rows)
        script = shutil.copy(workflow.r_script, folder)
        shutil.copy(workflow.settings, folder / "pyproject.toml")
        options = [f"--param={size}" for size in sizes]
        options += [f"--r-package={package}" for package in workflow.r_packages]
        ran = run_parity(folder, "record", script, "-o", "r.parity", *options)
        assert ran.status == 0, ran.output
        return Recorded(workflow, folder, run_parity)

    return record


@pytest.fixture(scope="session")
def port_variables(tmp_path_factory):
    """The variables and functions that a workflow's port leaves, run here on these rows."""

    def run(workflow, rows, *sizes):
        data = tmp_path_factory.mktemp("rows") / "messages.csv"
        write_table(data, rows)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(sys, "argv", [workflow.port.name, f"data={data}", *sizes])
            return runpy.run_path(str(workflow.port))

    return run
