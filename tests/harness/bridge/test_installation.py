import shutil
import tempfile
import threading
import time

import pytest

from parity.errors import InputError, RUnavailableError
from parity.harness.bridge import installation, provision
from parity.harness.bridge.session import RSession


@pytest.fixture
def installs(tmp_path, monkeypatch):
    """An empty cache, and an installer that only counts its calls."""
    calls = []

    async def install(pins, prefix, say):
        calls.append(prefix.exists())
        time.sleep(0.3)  # so that another run arrives meanwhile
        prefix.mkdir()

    monkeypatch.setenv("PARITY_CACHE", str(tmp_path))
    monkeypatch.setattr(provision, "_install", install)
    return calls


def test_two_first_runs_install_once(installs):
    threads = [threading.Thread(target=provision.provision) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert installs == [False]


def test_a_half_written_environment_is_installed_afresh(installs):
    (provision.prefix_for(provision.PINS) / "bin").mkdir(parents=True)
    assert provision.is_installed(provision.provision())
    assert installs == [False]


@pytest.mark.usefixtures("installs")
def test_a_failed_download_says_what_to_do(monkeypatch):
    async def fail(*_):
        raise OSError("no route")

    monkeypatch.setattr(provision, "_install", fail)
    with pytest.raises(RUnavailableError, match=r"no route.*--r PATH.*--python-only"):
        provision.provision()
    assert not provision.is_installed(provision.prefix_for(provision.PINS))


def test_extra_packages_are_named_as_in_r():
    pins = provision.with_packages(provision.PINS, ["NLP", "r-tm=0.7", "caret"])
    assert pins == (*provision.PINS, "r-nlp", "r-tm=0.7")
    with pytest.raises(InputError, match="--r-package"):
        provision.with_packages(provision.PINS, ["other-channel::tm"])


def test_the_pinned_r_ignores_the_users_settings(tmp_path, monkeypatch):
    (tmp_path / ".Rprofile").write_text("options(leaked = TRUE)\n")
    monkeypatch.setenv("R_LIBS_USER", str(tmp_path))
    monkeypatch.setenv("LC_ALL", "C")
    with RSession(cwd=tmp_path) as r:
        assert r.eval('getOption("leaked")').is_null
        assert str(tmp_path) not in r.eval(".libPaths()").data
        assert r.eval('sort(c("B", "a"))').data == ["a", "B"]


def test_a_path_without_r_is_refused(tmp_path):
    with pytest.raises(InputError, match="no R is there"):
        installation.own(str(tmp_path))


def test_paths_may_hold_spaces_and_accents(run_parity, tmp_path, monkeypatch):
    home = tmp_path / "Zoë d'Arc"
    (home / "temporary files").mkdir(parents=True)
    provision.provision()
    (home / "packages").symlink_to(provision.cache_folder() / "packages")  # to download nothing
    monkeypatch.setenv("PARITY_CACHE", str(home))
    monkeypatch.setenv("TMPDIR", str(home / "temporary files"))
    monkeypatch.setattr(tempfile, "tempdir", None)
    script = """
        nodes <- snow::makeCluster(1, type = "SOCK", timeout = 60)
        x <- snow::clusterCall(nodes, sum, scan("données 1.txt"))[[1]]
        snow::stopCluster(nodes)
    """
    files = {"l'été.R": script, "l'été.py": "x = 3", "données 1.txt": "1 2"}
    ran = run_parity(home / "my project", "check", *list(files)[:2], "--timeout", 90, files=files)
    shutil.rmtree(provision.prefix_for(provision.PINS))
    assert (ran.status, ran.verdicts) == (0, {"x": "identical"}), ran.output
