import ast
import os
import re
import shutil
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

# A module or package may import only from those before it.
ORDER = """
    small _core datasets tables symbolic solvers _storage _old_pickles solution solving
    kernels exact path estimator plots
"""
# Bar these, which are made inside a function, when a caller has asked for the later layer.
DOORS = {
    ("solving", "kernels"),
    ("solution", "kernels"),
    ("solution", "exact"),
    ("_storage", "kernels"),
    ("_old_pickles", "estimator"),
}


def imports(node, package, late=False):
    """The top-level name of each part of the library that is imported, and whether that is late."""
    if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        return
    if isinstance(node, ast.Import | ast.ImportFrom):
        source = ""
        if isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package) + "."
        for parts in ((source + alias.name).split(".") for alias in node.names):
            if parts[0] == "softsvm_lib":
                yield [*parts, "__init__"][1], late
    for child in ast.iter_child_nodes(node):
        yield from imports(child, package, late or isinstance(node, ast.FunctionDef))


def test_imports_run_one_way():
    order = [*ORDER.split(), "__init__"]
    for path in Path("softsvm_lib").rglob("*.py"):
        own = Path(path.parts[1]).stem
        for name, late in imports(ast.parse(path.read_text("utf-8")), ".".join(path.parts[:-1])):
            assert order.index(name) <= order.index(own) or (late and (own, name) in DOORS), path
            assert own != "symbolic" or name in ("symbolic", "_core"), path


def test_a_linear_solve_loads_no_later_layer():
    code = (
        "import pickle, sys, softsvm_lib; s = softsvm_lib.solve([[0], [1]], [0, 1]); "
        "pickle.loads(pickle.dumps(s)).predict([[2]]); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    later = ORDER.split("solving")[1].split()
    assert not {"numba", *(f"softsvm_lib.{name}" for name in later)} & set(loaded)


@pytest.mark.slow
def test_a_change_to_a_compiled_function_reaches_those_in_other_files(tmp_path):
    shutil.copytree("softsvm_lib", tmp_path / "softsvm_lib", ignore=lambda *_: ["__pycache__"])
    code = (
        "import numpy as np; from softsvm_lib.solvers.smo import block_of; "
        "print(block_of(np.ones((1, 1)), np.arange(1)).sum())"
    )
    command = [sys.executable, "-c", code]
    assert float(subprocess.check_output(command, cwd=tmp_path)) == 1
    source = tmp_path / "softsvm_lib/_core/compiled.py"
    source.write_text(source.read_text("utf-8").replace("= source[", "= 7 * source["), "utf-8")
    assert float(subprocess.check_output(command, cwd=tmp_path)) == 7


@pytest.mark.parametrize("page", ["README.md", "book/library.md"])
def test_the_documented_example_runs(page, capsys):
    exec(re.search(r"```python\n(.*?)```", Path(page).read_text("utf-8"), re.S)[1], {})
    assert "λ = (1/4, 0, 1/4)" in capsys.readouterr().out


@pytest.mark.slow
def test_the_readmes_example_prints_to_a_pipe_on_windows(tmp_path):
    example = re.search(r"```python\n(.*?)```", Path("README.md").read_text("utf-8"), re.S)[1]
    (tmp_path / "example.py").write_text(f"{example}print(s)", "utf-8")
    command = [sys.executable, tmp_path / "example.py"]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert b"lambda = (1/4, 0, 1/4)" in printed and b"safe (lambda = 0)" in printed


@pytest.mark.slow
def test_a_chapter_runs_alone_on_the_installed_wheel(tmp_path):
    source, installed, empty = tmp_path / "source", tmp_path / "installed", tmp_path / "empty"
    shutil.copytree("softsvm_lib", source / "softsvm_lib")
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(name, source)
    install = ["install", "-q", "--no-deps", "--no-build-isolation", "--no-index", "--target"]
    subprocess.run([sys.executable, "-m", "pip", *install, installed, source], check=True)
    assert (installed / "softsvm_lib/py.typed").exists()

    empty.mkdir()
    shutil.copy("book/04-support-vectors.ipynb", empty)
    where = dict(cwd=empty, env=os.environ | {"PYTHONPATH": str(installed)}, text=True)
    found = "import softsvm_lib; print(softsvm_lib.__file__)"
    assert str(installed) in subprocess.check_output([sys.executable, "-c", found], **where)
    # Outputs are not compared, as a figure's size depends on the version of Matplotlib.
    run = [sys.executable, "-m", "pytest", "--nbval-lax", "--nbval-current-env"]
    subprocess.run(run, check=True, **where)
