"""make.py and the tools, on machines other than the one that runs these tests."""

import asyncio
import os
import platform
import subprocess
import sys
import venv
import warnings
from pathlib import Path

import nbformat
import pytest
import zmq.asyncio
from packaging.requirements import Requirement

import make
from tools import browser as finder


@pytest.mark.parametrize(
    ("version", "system", "message"),
    [((3, 8), "Linux", "3.11 or newer"), ((3, 14), "Darwin", "Intel Mac, Python 3.11 to 3.13")],
)
def test_an_unfit_python_is_refused_before_anything_is_defined(
    monkeypatch, version, system, message
):
    monkeypatch.setattr(sys, "version_info", version)
    monkeypatch.setattr(platform, "system", lambda: system)
    monkeypatch.setattr(platform, "machine", lambda: "x86_64")
    names = {}
    with pytest.raises(SystemExit, match=message):
        exec(Path("make.py").read_text("utf-8"), names)
    assert "run" not in names


@pytest.fixture
def root(tmp_path, monkeypatch):
    """A project whose environment is real, but has nothing installed."""
    create = venv.create
    monkeypatch.setattr(make, "ROOT", tmp_path)
    monkeypatch.setattr(venv, "create", lambda path, with_pip, **options: create(path, **options))
    for name in ("requirements.txt", "pyproject.toml"):
        (tmp_path / name).touch()
    with monkeypatch.context() as without_pip:
        without_pip.setattr(make, "run", lambda *_, **__: 0)
        make.set_up()
    return tmp_path


@pytest.mark.parametrize("change", ["nothing", "pins", "python", "uninstalled"])
def test_the_environment_is_emptied_only_for_another_python(root, monkeypatch, change):
    installs = []
    monkeypatch.setattr(make, "run", lambda *arguments, env: installs.append(arguments))
    package = root / ".venv/package"
    package.touch()
    if change == "pins":
        (root / "requirements.txt").write_text("numpy")
    if change == "python":
        monkeypatch.setattr(sys, "version", "3.99.0")
    if change == "uninstalled":
        make.python_of(".venv").unlink()
    make.set_up()
    assert bool(installs) == (change != "nothing")
    assert package.exists() == (change in ("nothing", "pins"))


def test_commands_write_greek_to_pipes_and_files_whatever_the_locale(root, monkeypatch, capfd):
    for name, value in {"PYTHONIOENCODING": "cp1252", "PYTHONUTF8": "0", "LC_ALL": "C"}.items():
        monkeypatch.setenv(name, value)
    make.run("-c", r"print('\u03bb'); print('\u03be', file=open('written', 'w'))")
    assert capfd.readouterr().out.endswith(f"λ{os.linesep}")
    assert (root / "written").read_text("utf-8") == "ξ\n"


@pytest.mark.slow
def test_refresh_prints_its_changes_under_a_windows_code_page(tmp_path):
    cell = nbformat.v4.new_code_cell("print('λ = 1')")
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), tmp_path / "greek.ipynb")
    command = [sys.executable, "-m", "tools.refresh", tmp_path / "greek.ipynb"]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert rb"+\u03bb = 1" in printed


@pytest.mark.slow
def test_lab_prints_the_address_of_the_front_page(monkeypatch, tmp_path):
    commands = []
    monkeypatch.setattr(make, "run", lambda *arguments: commands.append(arguments))
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path))
    make.lab("--no-browser", "--allow-root", "--ip=127.0.0.1")
    with subprocess.Popen([sys.executable, *commands[-1]], stderr=subprocess.PIPE) as server:
        try:
            address = next(line for line in server.stderr if b"?token=" in line).split()[-1]
        finally:
            server.terminate()
    assert b"/lab/tree/book/index.ipynb?token=" in address


def test_pyzmqs_warning_on_windows_fails_no_test_but_others_do(monkeypatch):
    loop = asyncio.new_event_loop()
    monkeypatch.setattr(asyncio, "ProactorEventLoop", type(loop), raising=False)
    try:
        assert zmq.asyncio._get_selector_windows(loop) is not loop  # the branch that warns
    finally:
        loop.close()
    with pytest.raises(RuntimeWarning):
        warnings.warn("overflow", RuntimeWarning, stacklevel=1)


@pytest.mark.parametrize(
    "place",
    [
        "Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        "Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
        "Program Files/Google/Chrome/Application/chrome.exe",
        "Program Files (x86)/Microsoft/Edge/Application/msedge.exe",
        "AppData/Local/Chromium/Application/chrome.exe",
    ],
)
def test_a_browser_is_found_where_its_installer_puts_it(tmp_path, monkeypatch, place):
    folders = {
        "HOME": "",
        "USERPROFILE": "",
        "PATH": "bin",
        "PROGRAMFILES": "Program Files",
        "PROGRAMFILES(X86)": "Program Files (x86)",
        "LOCALAPPDATA": "AppData/Local",
    }
    for name, folder in folders.items():
        monkeypatch.setenv(name, str(tmp_path / folder))
    monkeypatch.delenv("CHROMIUM", raising=False)
    monkeypatch.setattr(finder, "MAC_FOLDERS", ["~/Applications"])  # a real Mac has its own
    assert finder.find() is None
    program = tmp_path / place
    program.parent.mkdir(parents=True)
    program.touch(mode=0o755)
    if os.name == "nt" and program.suffix != ".exe":
        pytest.skip("Windows runs no Mac program")
    assert Path(finder.find()) == program
    monkeypatch.setenv("CHROMIUM", sys.executable)
    assert finder.find() == sys.executable


@pytest.mark.parametrize(("machine", "has_old_numba"), [("x86_64", True), ("arm64", False)])
def test_only_an_intel_mac_keeps_the_last_numba_with_a_wheel_for_it(machine, has_old_numba):
    mac = {"sys_platform": "darwin", "platform_machine": machine}
    lines = Path("requirements.txt").read_text("utf-8").splitlines()
    pins = (Requirement(line) for line in lines if line.startswith("numba=="))
    (pin,) = (pin for pin in pins if not pin.marker or pin.marker.evaluate(mac))
    assert pin.specifier.contains("0.62.1") == has_old_numba
