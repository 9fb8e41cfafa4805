"""The example scripts audit as the same, on a share of each corpus that keeps the suite quick."""

from pathlib import Path

import pandas as pd
import pytest

SCRIPTS = sorted((Path(__file__).parents[1] / "examples" / "audits").iterdir())


@pytest.mark.parametrize("corpus", ["banking77.csv", "sib200_11lang.csv"])
@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.name)
def test_an_example_audits_as_the_same(run_parity, shared, tmp_path, script, corpus):
    table = pd.read_csv(shared / "data" / corpus)
    rows = table[:1500] if corpus.startswith("banking") else table[::7]
    files = {script.name: script.read_bytes(), "data.csv": rows.to_csv(index=False).encode()}
    ran = run_parity(tmp_path, "audit", script.name, "--param", "data=data.csv", files=files)
    assert ran.status == 0, ran.output
    assert len(ran.checks) > 10
