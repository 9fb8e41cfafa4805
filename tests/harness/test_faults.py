"""Nothing that ends early, hangs or holds nothing may pass, or leave a process behind."""

import os
import resource
import signal
import subprocess
import sys
import time
import uuid
from pathlib import Path

import pytest


@pytest.fixture
def survivors(monkeypatch):
    """Lists the processes that were started during this test and are still alive."""
    mark = uuid.uuid4().hex
    monkeypatch.setenv("TEST_MARK", mark)

    def carries_mark(process):
        try:
            return mark.encode() in (process / "environ").read_bytes()
        except OSError:
            return False

    def alive():
        return [process.name for process in Path("/proc").glob("[0-9]*") if carries_mark(process)]

    def after_a_moment():
        wait_for(lambda: not alive(), seconds=10)
        return alive()

    return after_a_moment


def in_the_foreground():
    """A job that a shell starts in the background, and its children, ignore Ctrl-C."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def wait_for(condition, seconds):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


@pytest.fixture(scope="module")
def recording(run_parity, tmp_path_factory):
    folder = tmp_path_factory.mktemp("recording")
    run_parity(folder, "record", "a.R", "-o", "a.parity", files={"a.R": "x <- 1\n"})
    return folder / "a.parity"


@pytest.mark.parametrize(
    ("ending", "options", "reason"),
    [
        ("quit(status = 0)", [], "R quit early, with status 0 at line 3 of a.R"),
        ("tools::pskill(Sys.getpid(), 11L)", [], "R was killed by SIGSEGV at line 3"),
        ("repeat {}", ["--timeout", "8"], "R ran out of time"),
        ("}", [], "a.R:3:1: unexpected '}'"),
    ],
)
def test_r_ending_early_is_incomplete(run_parity, tmp_path, survivors, ending, options, reason):
    files = {"a.R": f'x <- 1\nsystem("sleep 600 &")\n{ending}\n', "a.py": "x = 1\n"}
    ran = run_parity(tmp_path, "check", "a.R", "a.py", *options, files=files)
    assert (ran.status, ran.report["verdict"]) == (2, "incomplete")
    assert reason in ran.output
    assert survivors() == []


@pytest.mark.parametrize(
    ("ending", "options", "reason"),
    [
        ("sys.exit(0)", [], "The port called sys.exit() at line 4 of a.py"),
        ("os._exit(0)", [], "Python quit early, with status 0 at line 4"),
        ("ctypes.string_at(0)", [], "Python was killed by SIGSEGV at line 4"),
        ("while True: pass", ["--timeout", "4"], "Python ran out of time"),
        ("1 / 0", [], "The port raised ZeroDivisionError at line 4"),
    ],
)
def test_a_port_ending_early_is_incomplete(
    run_parity, tmp_path, recording, survivors, ending, options, reason
):
    port = f'import ctypes, os, sys\nos.system("sleep 600 &")\nx = 1\n{ending}\n'
    ran = run_parity(tmp_path, "check", recording, "a.py", *options, files={"a.py": port})
    assert (ran.status, ran.report["verdict"]) == (2, "incomplete")
    assert reason in ran.output
    assert survivors() == []


def test_an_empty_script_is_incomplete(run_parity, tmp_path):
    ran = run_parity(tmp_path, "check", "a.R", "a.py", files={"a.R": "", "a.py": "x = 1\n"})
    assert ran.status == 2
    assert "a.R holds no R code" in ran.output


def test_a_port_that_defines_nothing_is_incomplete(run_parity, tmp_path, recording):
    ran = run_parity(tmp_path, "check", recording, "a.py", files={"a.py": ""})
    assert (ran.status, ran.verdicts) == (2, {"x": "not_compared"})
    assert "Nothing was compared" in ran.output


def test_what_came_before_an_error_is_still_judged(run_parity, tmp_path):
    script = "x <- 1\ny <- 1\nprint(rf.cv.1$finalModel)\ny <- 2\n"
    files = {"a.R": script, "a.py": "x, y = 1, 2\n"}
    ran = run_parity(tmp_path, "check", "a.R", "a.py", files=files)
    assert (ran.status, ran.verdicts) == (2, {"x": "identical", "y": "not_compared"})
    assert "R stopped at line 3 of a.R. object 'rf.cv.1' not found" in ran.output


@pytest.mark.parametrize("sent", [signal.SIGKILL, signal.SIGINT])
def test_stopping_the_command_stops_r_and_leaves_no_report(tmp_path, survivors, sent):
    script = 'system("sleep 600 &"); cat(1, file = tempfile("own")); cat("under way\\n"); repeat {}'
    (tmp_path / "a.R").write_text(script)
    out = tmp_path / "out"
    out.mkdir()
    (out / "report.json").write_text('{"verdict": "same"}')
    command = [sys.executable, "-m", "parity", "audit", "a.R", "--out", "out"]
    env = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, cwd=tmp_path, env=env, preexec_fn=in_the_foreground) as process:
        log = out / "r.log"
        assert wait_for(lambda: log.exists() and "under way" in log.read_text(), seconds=120)
        assert list(tmp_path.glob("parity-scratch-*/*/own*"))
        process.send_signal(sent)
    assert process.returncode not in (0, 1)
    assert survivors() == []
    assert not list(tmp_path.glob("parity-scratch-*"))
    assert not (out / "report.json").exists()


def test_ctrl_c_stops_a_command_inside_compiled_code():
    program = """
import numba, parity.cli

@numba.njit("i8(i8)", nogil=True)
def forever(n):
    while n != 0:
        n = n * n | 1
    return n

parity.cli.app = lambda: print("under way", flush=True) or forever(3)
parity.cli.main()
"""
    command = [sys.executable, "-c", program]
    with subprocess.Popen(command, stdout=subprocess.PIPE, preexec_fn=in_the_foreground) as process:
        try:
            process.stdout.readline()
            time.sleep(0.2)
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=60) in (130, -signal.SIGINT)
        finally:
            process.kill()


def test_a_full_disk_leaves_no_report_and_the_next_run_recovers(tmp_path, recording):
    (tmp_path / "a.py").write_text("x = 1\n")
    command = [sys.executable, "-B", "-m", "parity", "check", recording, "a.py"]

    def with_room_for_all_but_the_page():
        resource.setrlimit(resource.RLIMIT_FSIZE, (6000, 6000))

    options = {"cwd": tmp_path, "capture_output": True, "text": True}
    assert subprocess.run(command, **options).returncode == 0
    full = subprocess.run(command, preexec_fn=with_room_for_all_but_the_page, **options)
    assert (full.returncode, full.stderr.splitlines()[-1]) == (
        2,
        "parity: [Errno 27] File too large",
    )
    assert [file.name for file in (tmp_path / "parity-report").iterdir()] == ["python.log"]
    assert subprocess.run(command, **options).returncode == 0


def test_a_list_nested_too_deeply_is_not_compared(run_parity, tmp_path):
    files = {
        "a.R": "x <- 1\nfor (i in 1:600) x <- list(x)\n",
        "a.py": "x = 1\nfor _ in range(600):\n    x = [x]\n",
    }
    ran = run_parity(tmp_path, "check", "a.R", "a.py", files=files)
    assert (ran.status, ran.verdicts) == (2, {"x": "not_compared"})
    assert "nested over 100 deep" in ran.output
