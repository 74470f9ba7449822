"""Every link lands: in a real JupyterLab, and on the site."""

import re
import shutil
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from playwright.sync_api import expect

from tools.browser import visit

from .lab import PATIENCE, running_lab
from .test_reference import ENTRIES

SOURCES = sorted([*Path("book").glob("*.ipynb"), *Path("book").glob("*.md")])
LOW_SCREEN = {"width": 740, "height": 360}


def rendered(path):
    """A page's words, as HTML."""
    if path.suffix == ".md":
        text = path.read_text("utf-8")
    else:
        cells = nbformat.read(path, 4).cells
        text = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return BeautifulSoup(MarkdownIt().enable("table").render(text), "html.parser")


def links(path):
    """Each link to a place within a page. Only the built API page has entries to land on."""
    addresses = {link["href"] for link in rendered(path).select("a[href*='#']")}
    return sorted(to for to in addresses if not re.match(r"\w+:|api\.md#softsvm_lib\.", to))


def places(path):
    """What JupyterLab finds in a page, by the fragment that names it."""
    headings = rendered(path).select("h1, h2, h3")
    cells = nbformat.read(path, 4).cells if path.suffix == ".ipynb" else []
    return {h.text.replace(" ", "-") for h in headings} | {f"cell-id={c.id}" for c in cells}


@pytest.mark.parametrize("path", SOURCES, ids=str)
def test_every_link_names_its_place_as_jupyterlab_does(path):
    """It does not decode a fragment, so no link reaches a heading that has a λ.

    The build, which allows no warning, checks the same links for the site.
    """
    named = [to.split("#") for to in links(path)]
    lost = [(file, to) for file, to in named if to not in places(path.with_name(file or path.name))]
    assert lost == []


def landing(page, file, fragment):
    shown = page.get_by_role("tabpanel", name=file)
    if fragment.startswith("cell-id="):
        anchor = shown.locator(f"a[data-jupyter-id='{fragment.removeprefix('cell-id=')}']")
        return anchor.locator("../..")  # the anchor is empty, as is its paragraph
    return shown.locator(f':is(h1, h2, h3)[data-jupyter-id="{fragment}"]')


@pytest.mark.slow
def test_every_link_lands_in_jupyterlab(browser, tmp_path):
    """Links between pages are gathered in one notebook. The others are clicked where they are."""
    for path in SOURCES:
        shutil.copy(path, tmp_path)
    between = sorted({to for path in SOURCES for to in links(path) if not to.startswith("#")})
    cell = nbformat.v4.new_markdown_cell(" ".join(f"[link]({to})" for to in between))
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=[cell], metadata=kernel)
    nbformat.write(notebook, tmp_path / "links.ipynb")
    notebooks = [path for path in SOURCES if path.suffix == ".ipynb"]
    within = [(path.name, to) for path in notebooks for to in links(path) if to.startswith("#")]
    assert between

    with running_lab(tmp_path) as address, browser.new_page() as page:
        page.set_default_timeout(1000 * PATIENCE)
        page.goto(address("links.ipynb"))
        for at, to in enumerate(between):
            page.get_by_role("tab", name="links.ipynb").click()
            page.get_by_role("link", name="link", exact=True).nth(at).click()
            expect(landing(page, *to.split("#")), to).to_be_in_viewport(timeout=1000 * PATIENCE)
        for name, to in within:
            page.goto(f"{address(name)}&reset")
            link = page.locator(f'.jp-RenderedMarkdown :not(h1, h2, h3) > a[href="{to}"]')
            link.first.dispatch_event("click")  # as it may be in a folded solution
            expect(landing(page, name, to[1:]), to).to_be_in_viewport(timeout=1000 * PATIENCE)


@pytest.mark.parametrize("start", ["03-dual", "credits"])
def test_a_link_to_an_equation_shows_all_of_it_on_a_low_screen(browser, built, start):
    folder = (built / "book").as_uri()
    with browser.new_page(viewport=LOW_SCREEN) as page:
        for number in range(1, 7):
            visit(page, f"{folder}/{start}.html")
            visit(page, f"{folder}/03-dual.html#equation-{number}")
            formula = page.locator(".numbered", has_text=f"({number})")
            expect(formula).to_be_in_viewport(ratio=0.99)
            header = page.locator(".bd-header-article").bounding_box()
            assert formula.bounding_box()["y"] >= header["y"] + header["height"]


@pytest.mark.parametrize("name", ["library", "api"])
def test_the_librarys_names_are_links_on_the_reference_pages(built, name):
    def article(name):
        return BeautifulSoup((built / f"book/{name}.html").read_bytes(), "html.parser").article

    api = article("api")
    entries = {name.text for name in api.select("section > dl > dt > .sig-name")}
    attributes = {
        attribute
        for entry in ENTRIES.values()
        for attribute in re.findall(r":ivar (\w+):", entry.__doc__)
    }
    assert {"b_interval", "dual_coef_"} <= attributes <= {s.text for s in api.select("strong")}
    if name == "library":  # on the API page, `b` is a symbol
        entries |= attributes | {"exact()"}
    in_prose = [code for code in article(name).select("code") if not code.find_parent("dl")]
    named = [code for code in in_prose if code.text in entries]
    assert len(named) > 10
    assert [code.text for code in named if not code.find_parent("a")] == []
    for code in named:
        anchor = code.find_parent("a")["href"].partition("#")[2]
        assert code.text.removesuffix("()") in api.find(id=anchor).text
