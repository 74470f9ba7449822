"""Build, test and open the book. Needs only Python 3.11 or newer; it sets up .venv by itself."""

import argparse
import hashlib
import os
import platform
import shutil
import subprocess
import sys
import venv
from pathlib import Path

# Before any function, whose annotations an old Python could not evaluate.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(f"Python 3.11 or newer is needed, and this is {platform.python_version()}")
if (platform.system(), platform.machine()) == ("Darwin", "x86_64") and sys.version_info >= (3, 14):
    sys.exit("On an Intel Mac, Python 3.11 to 3.13 is needed: Numba has no wheel for a newer one")

ROOT = Path(__file__).resolve().parent
PEERS = ["scikit-learn-intelex", "rehline"]
# For files and pipes. Windows would choose a code page, which has no λ.
UTF_8 = {"PYTHONUTF8": "1", "PYTHONIOENCODING": "utf-8"}


def python_of(env: str) -> Path:
    return ROOT / env / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def run(*arguments: str, env: str = ".venv", check: bool = True) -> int:
    """Run the environment's Python, with its programs first on the path."""
    python = python_of(env)
    path = {"PATH": f"{python.parent}{os.pathsep}{os.environ.get('PATH', '')}"}
    status = subprocess.call([python, *arguments], cwd=ROOT, env=os.environ | path | UTF_8)
    if status and check:
        sys.exit(status)
    return status


def runs_this_python(env: str) -> bool:
    ask = [str(python_of(env)), "-c", "import sys; print(sys.version)"]
    try:
        answer = subprocess.run(ask, capture_output=True, text=True)
    except OSError:  # there is no environment yet, or its Python has been uninstalled
        return False
    return answer.stdout.strip() == sys.version.strip()


def set_up(env: str = ".venv") -> None:
    """Install the pinned packages and the library, unless nothing has changed since last time."""
    wanted = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    digest = hashlib.sha256(wanted + bytes(ROOT)).hexdigest()
    stamp = ROOT / env / "installed"
    same_python = runs_this_python(env)
    if not (same_python and stamp.exists() and stamp.read_text() == digest):
        print(f"Setting up {env}, which takes a minute or two", flush=True)
        venv.create(ROOT / env, clear=not same_python, with_pip=True, symlinks=os.name != "nt")
        run("-m", "pip", "install", "-q", "-r", "requirements.txt", env=env)
        run("-m", "pip", "install", "-q", "--no-deps", "--no-build-isolation", "-e", ".", env=env)
        stamp.write_text(digest)


def notebooks() -> list[str]:
    return [str(path.relative_to(ROOT)) for path in sorted(ROOT.glob("book/*.ipynb"))]


def book(*arguments: str) -> None:
    """execute the notebooks afresh and build _build/html"""
    for folder in ("html", ".doctrees", "jupyter_execute"):
        shutil.rmtree(ROOT / "_build" / folder, ignore_errors=True)
    start = "from jupyter_book.cli.main import main; main()"
    run("-c", start, "build", ".", "-W", "--keep-going", "-n", *arguments)


def test(*arguments: str) -> None:
    """run the unit tests, the doctests, nbval and the browser tests; arguments go to pytest"""
    run("-m", "pytest", *arguments)


def quick(*arguments: str) -> None:
    """run the tests that are not slow and need no browser or notebook, in under a minute"""
    test("softsvm_lib", "tests", "-q", "-m", "not slow and not browser", *arguments)


def lint() -> None:
    """run ruff and mypy"""
    run("-m", "ruff", "check", ".")
    run("-m", "ruff", "format", "--check", ".")
    run("-m", "mypy")


def lab(*arguments: str) -> None:
    """open the notebooks in JupyterLab"""
    run("-m", "nbformat.sign", *notebooks())  # or Lab would not show the stored explorers
    front_page = "--LabApp.default_url=/lab/tree/book/index.ipynb"  # both opened and printed
    run("-m", "jupyterlab", front_page, "--notebook-dir=.", *arguments)


def refresh(*names: str) -> None:
    """store new outputs in the named notebooks, or in all, and show what changed"""
    run("-m", "tools.refresh", *(names or notebooks()))


def pdf() -> None:
    """build the book and print it to _build/soft-margin-svm.pdf; needs Chromium"""
    book()
    run("-m", "tools.pdf")


def bench(*arguments: str) -> None:
    """time the library beside its peers, which are installed in .venv-bench"""
    set_up(".venv-bench")
    for peer in PEERS:  # one that cannot be installed is reported as missing
        install = ("-m", "pip", "install", "-q", "-c", "requirements.txt", peer)
        run(*install, env=".venv-bench", check=False)
    run("-m", "tools.bench", *arguments, env=".venv-bench")


def pin() -> None:
    """write requirements.txt anew from pyproject.toml"""
    run("-m", "pip", "install", "-q", "uv")
    run(
        *("-m", "uv", "pip", "compile", "pyproject.toml", "--extra=book", "--universal"),
        *("--python-version=3.11", "--no-annotate", "--upgrade", "-q", "-o", "requirements.txt"),
        "--custom-compile-command=python3 make.py pin",
    )


if __name__ == "__main__":
    verbs = {
        verb.__name__: verb for verb in (book, test, quick, lint, lab, refresh, pdf, bench, pin)
    }
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"  {name:9}{verb.__doc__}" for name, verb in verbs.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("verb", choices=verbs)
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    chosen = parser.parse_args()
    if chosen.verb != "bench":
        set_up()
    verbs[chosen.verb](*chosen.arguments)
