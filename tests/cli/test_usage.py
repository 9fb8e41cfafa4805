import pkgutil
import subprocess
import sys

import pytest

import parity.port

TWO_CLASSES = "label,text\n" + "ham,see you soon\nspam,win a prize now\n" * 20
PAIR = {"a.R": "x <- 1", "a.py": "x = 1"}


def settings(text):
    return PAIR | {"pyproject.toml": f"[tool.parity]\n{text}\n"}


@pytest.mark.parametrize(
    ("arguments", "files", "cause"),
    [
        ("run absent.csv", {}, "absent.csv"),
        ("run d.csv --label kind", {"d.csv": TWO_CLASSES}, "kind"),
        ("run d.csv", {"d.csv": TWO_CLASSES.replace("spam", "ham")}, "class"),
        ("run --param tree=1", {}, "no parameter tree; choose from tokenizer"),
        ("run --param data=d.csv", {"d.csv": TWO_CLASSES}, "no parameter data"),
        ("run --param trees=ten", {}, "trees must be a whole number"),
        ("run --param folds=1", {}, "folds must be from 2"),
        ("run --workflow other", {}, "no workflow other"),
        ("check a.R absent.py", PAIR, "no file absent.py"),
        ("check absent.R a.py", PAIR, "no file absent.R"),
        ("check a.R a.py --param k", PAIR, "NAME=VALUE"),
        ("check a.R a.py --r absent", PAIR, "no R is there"),
        ("check a.R a.py --out a.R", PAIR, "a.R"),
        ("check a.R a.py", settings("waivers.x = {}"), "tool.parity.waivers.x.reason"),
        ("check a.R a.py", settings("waviers.x = {}"), "tool.parity.waviers"),
        ("check a.R a.py", settings("tolerances.x = {absolute = 1}"), "give a reason"),
        ("check a.R a.py", settings("tolerances.x = {rule = 'loose'}"), "is one of"),
        ("check a.R a.py", settings("not toml"), "cannot be read"),
    ],
)
def test_bad_input_gets_one_line_and_exit_2(run_parity, tmp_path, arguments, files, cause):
    ran = run_parity(tmp_path, *arguments.split(), files=files)
    assert ran.status == 2
    (line,) = ran.output.splitlines()
    assert cause in line


def test_a_refused_command_leaves_no_earlier_verdict(run_parity, tmp_path):
    files = PAIR | {"parity-report/report.json": '{"verdict": "same"}'}
    ran = run_parity(tmp_path, "check", "a.R", "a.py", "--param", "k", files=files)
    assert ran.status == 2
    assert not (ran.out / "report.json").exists()


def test_texts_without_words_are_named_as_the_cause(run_parity, tmp_path):
    files = {"d.csv": "Spam?;SMS body\n" + "no;and so it is\nyes;to be or not\n" * 20}
    ran = run_parity(
        tmp_path, "run", "d.csv", "--label", "1", "--text", "2", "--python-only", files=files
    )
    assert ran.status == 2
    assert "header in line 1" in ran.output
    assert "almost nothing but stop words" in ran.output
    assert "Traceback" not in ran.output


@pytest.mark.usefixtures("r")
def test_doctor_reports_the_versions(run_parity, tmp_path):
    ran = run_parity(tmp_path, "doctor")
    assert ran.status == 0
    assert "R 4.5.3, quanteda 4.4" in ran.output


def modules_after(code):
    listing = f"{code}; import sys; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", listing], text=True).split())


def test_the_command_line_imports_nothing_heavy():
    assert not {"numpy", "pydantic", "rattler"} & modules_after("import parity.cli")


def test_the_port_imports_nothing_else_of_ours():
    packages = [module.name for module in pkgutil.iter_modules(parity.port.__path__)]
    modules = modules_after("; ".join(f"import parity.port.{name}" for name in packages))
    ours = {name for name in modules if name.startswith("parity.")}
    assert {name.split(".")[1] for name in ours} == {"port", "checkpoints"}
