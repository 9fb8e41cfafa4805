import re
import shlex
import shutil
from pathlib import Path

from typer.testing import CliRunner

from parity.cli import app
from parity.workflows import BUNDLED_CORPUS

PAGE = (Path(__file__).parents[2] / "docs" / "models.md").read_text()


def run_line(line):
    *piped, command = re.split(r" \| (?=parity )", line)
    text = shlex.split(piped[0])[1] if piped else None
    done = CliRunner().invoke(app, shlex.split(command)[1:], text, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output


def test_the_examples_run_in_order(r, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copy(BUNDLED_CORPUS, "messages.csv")
    printed = []
    for language, code in re.findall(r"```(\w+)\n(.*?)```", PAGE, re.DOTALL):
        if language == "r":
            inside = (
                "old <- setwd(folder); tryCatch(eval(parse(text = code)), finally = setwd(old))"
            )
            r.eval(f"{inside}; NULL", folder=str(tmp_path), code=code)
        elif language == "sh":
            printed += map(run_line, code.replace("\\\n", "").splitlines())
        else:
            exec(code, {})
    assert sum("identical to R's" in output for output in printed) == 2
    assert sum("\nspam," in output for output in printed) == 2
    assert "150 rows, 144 predicted as labelled" in "".join(printed)
    assert "1,000 rows" in capsys.readouterr().out
