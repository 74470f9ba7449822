"""Chapter 9, with its one cell changed as a reader would change it."""

import re

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient

from .customers import customers

pytestmark = pytest.mark.slow


def chapter():
    notebook = nbformat.read("book/09-your-data.ipynb", 4)
    (marked,) = (cell for cell in notebook.cells if cell.source.startswith("# CHANGE THIS CELL"))
    return notebook, marked


def run(table, until):
    """The chapter's variables, once one of them is called `until`."""
    notebook, marked = chapter()
    names = {"table": table, "target": "outcome", "display": print}
    with pd.option_context("display.html.use_mathjax", True):  # undoes the chapter's setting
        for cell in notebook.cells:
            if cell.cell_type == "code" and cell is not marked and until not in names:
                exec(re.sub("^%.*", "", cell.source), names)
    plt.close("all")
    return names


def test_uncommenting_the_example_runs_all_of_it_on_a_readers_file(tmp_path):
    table = customers().rename(columns={"plan": "<b>$plan$</b>"}).astype({"age": object})
    table["outcome"] = table["outcome"].map({"left": r"$5 to \x $9", "stayed": "<i>more"})
    table.loc[3, "age"] = "?"
    table.loc[4, "outcome"] = None
    table.to_csv(tmp_path / "mine.csv", sep=";", decimal=",", encoding="utf-8-sig", index=False)
    notebook, marked = chapter()
    marked.source = marked.source.replace("\n# ", "\n")
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    printed = "".join(output.get("text", "") for output in outputs)
    assert "239 of the 240 rows" in printed and "same w: True" in printed
    assert float(re.search(r"balanced accuracy (\S+)", printed)[1]) > 0.85
    for html in (output.get("data", {}).get("text/html", "") for output in outputs):
        assert "<b>" not in html and "<i>" not in html
        assert "$" not in html or re.search("(math|tex2)jax_ignore", html)  # by pandas' version


def test_the_chapters_own_lines_keep_the_value_none(tmp_path, monkeypatch):
    source = chapter()[1].source.replace("\n# ", "\n")
    (tmp_path / "mine.csv").write_text("x,outcome\n1,None\n2,Mild\n", "utf-8")
    monkeypatch.chdir(tmp_path)
    names = {"pd": pd}
    exec(source, names)
    assert names["table"]["outcome"].tolist() == ["None", "Mild"]


def test_nothing_is_learnt_from_the_test_rows():
    table = customers(120).assign(flat=1.0)
    first = run(table, until="predicted")
    changed = table.copy()
    locked = first["X_test"].index
    changed.loc[locked, ["id", "age", "flat", "plan"]] = [7, 900, 2.0, "gold"]
    second = run(changed, until="predicted")
    assert (first["unseen"] == second["unseen"]).all()
    assert (first["model"]["svm"].coef_ == second["model"]["svm"].coef_).all()


def test_the_edge_of_the_grid_is_announced_and_b_may_then_differ(capsys):
    left = np.arange(90) % 3 == 0
    size = 10 * left + np.random.RandomState(0).normal(size=90)
    table = pd.DataFrame({"size": size, "outcome": left}, index=[0] * 90)
    names = run(table, until="low")
    printed = capsys.readouterr().out
    assert "lower edge of the grid" in printed and "any b from" in printed
    theirs = names["svc"].intercept_[0]
    assert names["low"] - 1e-6 < theirs < names["high"] + 1e-6
    assert abs(theirs - names["ours"].b) > 0.5
