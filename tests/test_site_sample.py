"""The book's extensions, scripts and styles, on a small book made to try each of them."""

import io
import os
import shutil
import subprocess
import sys

import matplotlib.image
import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect
from pypdf import PdfReader

from tools.browser import visit

pytestmark = pytest.mark.slow

TOC = "format: jb-book\nroot: book/cells\nchapters:\n- file: book/more\n- file: book/words\n"
CELLS = [
    new_markdown_cell('# Cells\n\n<a id="equation-1"></a>\n\nWrite `<a id="equation-2"></a>`.'),
    new_code_cell("print('DRAWN'.lower())", metadata={"tags": ["hide-input"]}),
    new_code_cell("print('DERIVED'.lower())"),
    new_markdown_cell("## Exercises\n\n### Exercise 1\n\n#### Solution\n\nIn words."),
    new_code_cell("EXPLAINED = 1"),
    new_markdown_cell("### Exercise 2\n\n#### Solution"),
    new_code_cell("UNEXPLAINED = 1"),
]
TERM = "abcdefghijklmnopqrstuvwx"  # one fits a phone's line, and two do not
# Each formula, and the lines that a phone should break it into.
FORMULAS = {
    rf"{TERM} + {TERM} = {TERM}": [TERM, f"+{TERM}", f"={TERM}"],
    rf"\lVert x - z \rVert^2 {TERM} = -{TERM}": [f"‖x−z‖2{TERM}", f"=−{TERM}"],
    rf"{TERM} \qquad x = {TERM}": [TERM, f"x={TERM}"],
    rf"\begin{{aligned}} x = {{}} & {TERM} - {TERM} \end{{aligned}}": [TERM, f"−{TERM}"],
    rf"xyz + f({TERM} + {TERM})": ["xyz", f"+f({TERM}+{TERM})"],
}
WORDS = (
    """# Words

See [the exercises](cells.ipynb#Exercise-2) and [λ](more.ipynb#cell-id=why).

Write `[(1)](cells.ipynb#cell-id=equation-1)` for [(1)](cells.ipynb#cell-id=equation-1).

```python
FENCED = 1
```

| a | b |
|---|---|
| {wide} | {wide} |

""".format(wide="m" * 20)
    + "\n\n".join(f"$${tex}$$" for tex in FORMULAS)
)

# The characters of each line of a formula's terms. MathJax names a character in its class.
LINES = """formula => {
  const lines = [];
  let right = Infinity;
  for (const term of formula.querySelectorAll("mjx-term:not(:has(mjx-term))")) {
    const box = term.getBoundingClientRect();
    const codes = [...term.querySelectorAll("mjx-c")].map((c) => c.classList[0].slice(5));
    if (box.left < right - 1) lines.push("");
    lines[lines.length - 1] += String.fromCodePoint(...codes.map((code) => parseInt(code, 16)));
    right = box.right;
  }
  return lines.map((line) => line.normalize("NFKC").replaceAll("∥", "‖"));
}"""
REFUSE_STORAGE = """Object.defineProperty(window, "localStorage", {
  get() { throw new DOMException("refused", "SecurityError") } })"""
# Whether code was ever set to be drawn, from the moment that it was parsed.
WATCH = """new MutationObserver(() => {
  window.flashed ||= document.querySelector(".cell_input")?.checkVisibility();
}).observe(document, { childList: true, subtree: true })"""


def build(folder, **github):
    """The pages of the sample, built with the book's own configuration."""
    for name in ("book/_ext", "book/_static"):
        shutil.copytree(name, folder / name)
    for name in ("_config.yml", "book/search-words.yml"):
        shutil.copy(name, folder / name)
    (folder / "_toc.yml").write_text(TOC)
    (folder / "book/words.md").write_text(WORDS, "utf-8")
    more = [new_markdown_cell("# More"), new_code_cell("MORE = 1")]
    more.append(new_markdown_cell('<a id="why"></a>\n\n## Why λ?', id="why"))
    for name, cells in {"cells": CELLS, "more": more}.items():
        nbformat.write(new_notebook(cells=cells), folder / f"book/{name}.ipynb")
    env = {name: value for name, value in os.environ.items() if not name.startswith("GITHUB_")}
    start = "from jupyter_book.cli.main import main; main()"
    command = [sys.executable, "-c", start, "build", ".", "-W", "-n", "-q"]
    subprocess.run(command, cwd=folder, env=env | github, check=True)
    return folder / "_build/html/book"


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return build(tmp_path_factory.mktemp("sample")).as_uri()


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 360, "height": 800}) as context:
        yield context.new_page()


def words(page):
    return page.locator("article").inner_text()


def test_links_are_rewritten_but_not_in_code_spans(page, sample):
    page.goto(f"{sample}/words.html")
    assert "Write [(1)](cells.ipynb#cell-id=equation-1) for (1)." in words(page)
    page.get_by_role("link", name="(1)").click()
    expect(page.locator(":target")).to_have_text('Write <a id="equation-2"></a>.')


@pytest.mark.parametrize(("link", "heading"), [("the exercises", "Exercise 2"), ("λ", "Why λ?")])
def test_links_in_jupyterlabs_form_reach_their_headings(page, sample, link, heading):
    page.goto(f"{sample}/words.html")
    page.get_by_role("link", name=link, exact=True).click()
    section = page.locator("section:target, section:has(> span:target)")
    expect(section.locator("h2, h3").first).to_contain_text(heading)


def test_folded_code_opens_from_the_keyboard_and_is_never_printed(page, sample):
    page.goto(f"{sample}/cells.html")
    assert "drawn" in words(page) and "DRAWN" not in words(page)
    page.locator(".cell summary").press("Enter")
    assert "DRAWN" in words(page)
    printed = PdfReader(io.BytesIO(page.pdf())).pages[0].extract_text()
    assert "drawn" in printed and "DERIVED" in printed
    assert "DRAWN" not in printed and "code" not in printed


def test_the_switch_hides_cells_but_no_output_answer_or_example(page, sample):
    page.goto(f"{sample}/cells.html")
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    everything = words(page)
    page.get_by_role("button", name="Hide code").click()
    shown = set(words(page).replace("'", " ").split())
    assert {"drawn", "derived", "UNEXPLAINED"} <= shown
    assert not {"DRAWN", "DERIVED", "EXPLAINED", "code"} & shown
    page.get_by_role("button", name="Show code").press("Space")
    assert words(page) == everything
    page.get_by_role("button", name="Hide code").click()
    page.goto(f"{sample}/words.html")
    assert "FENCED" in words(page)


@pytest.mark.parametrize("storage", ["allowed", "refused"])
def test_the_switch_is_remembered_with_no_flash_of_code(page, sample, storage):
    page.context.add_init_script(WATCH)
    if storage == "refused":
        page.context.add_init_script(REFUSE_STORAGE)
    page.goto(f"{sample}/more.html")
    assert page.evaluate("flashed")
    page.goto(f"{sample}/cells.html")
    page.get_by_role("button", name="Hide code").click()
    later = page.context.new_page() if storage == "allowed" else page
    later.goto(f"{sample}/more.html")
    assert not later.evaluate("flashed")
    expect(later.get_by_role("button", name="Show code")).to_be_visible()


def test_a_formula_breaks_between_its_terms_and_only_when_it_must(page, sample):
    visit(page, f"{sample}/words.html")
    formulas = page.locator("div.math").all()
    assert [formula.evaluate(LINES) for formula in formulas] == list(FORMULAS.values())
    page.set_viewport_size({"width": 1400, "height": 800})
    whole = [["".join(lines)] for lines in FORMULAS.values()]
    assert [formula.evaluate(LINES) for formula in formulas] == whole


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_what_scrolls_has_a_shadow_on_the_side_where_there_is_more(page, sample, theme):
    def shaded(box):
        """Whether each end differs from the middle, along a line above the letters."""
        line = matplotlib.image.imread(io.BytesIO(box.screenshot()))[5, :, 0]
        return [bool(abs(line[end] - line[len(line) // 4]) > 0.1) for end in (3, -4)]

    page.emulate_media(color_scheme=theme)
    visit(page, f"{sample}/words.html")
    assert shaded(page.locator("div.math").first) == [False, False]
    for box in (page.locator("div.math").last, page.locator(".pst-scrollable-table-container")):
        assert shaded(box) == [False, True]
        box.evaluate("box => box.scrollLeft = box.scrollWidth")
        assert shaded(box) == [True, False]


def test_pages_link_to_the_repository_only_when_github_builds_them(page, sample, tmp_path):
    page.goto(f"{sample}/words.html")
    assert page.locator(".btn-source-repository-button").count() == 0
    published = build(tmp_path, GITHUB_SERVER_URL="https://git.example", GITHUB_REPOSITORY="a/b")
    page.goto((published / "cells.html").as_uri())
    link = page.locator(".btn-source-repository-button")
    assert link.get_attribute("href") == "https://git.example/a/b"
    for control in page.locator(".bd-header-article :is(a, button):visible").all():
        expect(control).to_be_in_viewport(ratio=1)
