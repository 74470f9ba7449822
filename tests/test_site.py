"""The built book, in a real browser."""

import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import unquote, urldefrag

import pytest

from tools.browser import visit
from tools.pdf import HTML, pages

PAGES = [Path(address).stem for _, address in pages()]
QUESTIONS = {
    "Why is the margin 1": "hard-margin",
    "Is ξ a distance": "02-soft-margin",
    "Which sign does the Lagrangian take": "03-dual",
    "Why may min and max swap": "03-dual",
    "Where did b and ξ go": "03-dual",
    "Why λ ≤ C": "03-dual",
    "Why use the dual at all": "03-dual",
    "Are all support vectors on the margin": "04-support-vectors",
    "Must a point on the margin have 0 < λ < C": "04-support-vectors",
    "What is b when no λ is free": "04-support-vectors",
    "Is the solution unique": "04-support-vectors",
    "Why does SMO move two multipliers": "06-solving",
    "Why do SVC and LinearSVC disagree": "09-your-data",
}

# MathJax sets an unknown macro in red and reports nothing, so its own tree is searched too.
FAULTS = r"""() => {
  const article = document.querySelector("article"), faults = [];
  for (const item of window.MathJax?.startup?.document?.math ?? [])
    if (/merror|mathcolor="red"/.test(MathJax.startup.toMML(item.root))) faults.push(item.math);
  const prose = article.cloneNode(true);
  prose.querySelectorAll("pre, code, script, style, mjx-container").forEach((e) => e.remove());
  faults.push(...(prose.textContent.match(/\\[a-zA-Z(\[]+|\$|```|:::|\]\(/g) ?? []));
  for (const image of article.querySelectorAll("img"))
    if (!image.naturalWidth || !image.alt.includes(" ")) faults.push(`image ${image.src}`);
  for (const { width, height, naturalWidth, naturalHeight } of article.querySelectorAll("img"))
    if (Math.abs((width * naturalHeight) / (height * naturalWidth) - 1) > 0.1)
      faults.push("squashed");
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
  for (const figure of article.querySelectorAll("softsvm-explorer"))
    if (!figure.shadowRoot) faults.push("an explorer did not start");
  return faults;
}"""


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def site(browser):
    """The address of the book, which is built first if it is missing or out of date."""
    sources = [*Path("book").glob("*.*"), *Path("book").glob("_*/*.*"), *Path().glob("_*.yml")]
    built = HTML / "index.html"
    if not built.exists() or built.stat().st_mtime < max(s.stat().st_mtime for s in sources):
        subprocess.run([sys.executable, "make.py", "book"], check=True)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=HTML)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.mark.parametrize(("width", "theme"), [(1366, "light"), (360, "dark")])
@pytest.mark.parametrize("name", PAGES)
def test_page(browser, site, name, width, theme):
    faults = []

    def route(attempt):
        if attempt.request.url.startswith(site):
            return attempt.continue_()
        faults.append(f"a request to {attempt.request.url}")
        attempt.abort()

    with browser.new_page(viewport={"width": width, "height": 800}, color_scheme=theme) as page:
        page.route("**/*", route)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("response", lambda reply: reply.ok or faults.append(reply.url))
        visit(page, f"{site}book/{name}.html")
        assert page.locator("details.solution[open]").count() == 0
        page.evaluate("document.querySelectorAll('.solution').forEach(d => d.open = true)")
        assert faults + page.evaluate(FAULTS) == []

        links = set(page.eval_on_selector_all("a[href]", "all => all.map(a => a.href)"))
        for address, anchor in (urldefrag(link) for link in links if link.startswith(site)):
            target = (HTML / address.removeprefix(site)).read_bytes()
            assert not anchor or f'id="{unquote(anchor)}"'.encode() in target, (address, anchor)
        if Path(f"book/{name}.ipynb").exists():
            assert f"{site}_sources/book/{name}.ipynb" in links
        assert page.locator(".dropdown-launch-buttons").count() == 0


@pytest.mark.parametrize("broken", [r"\(\nosuchmacro\)", r"\(\frac{1\)", r"\(\frac{1}\)", "$x$"])
def test_the_page_check_notices_broken_tex(browser, site, broken):
    with browser.new_page() as page:
        visit(page, f"{site}book/notation.html")
        page.locator("article p").last.evaluate("(p, tex) => p.textContent = tex", broken)
        page.locator("article p").last.evaluate(
            "p => { p.className = 'math'; return MathJax.typesetPromise([p]) }"
        )
        assert page.evaluate(FAULTS)


def test_the_equations_carry_the_articles_numbers(browser, site):
    with browser.new_page() as page:
        visit(page, f"{site}book/03-dual.html")
        labels = page.eval_on_selector_all(
            "mlabeledtr > mtd:first-child", "all => all.map(label => label.textContent)"
        )
        assert labels == [f"({number})" for number in range(1, 7)]


def test_the_menu_opens_on_a_phone(browser, site):
    with browser.new_page(viewport={"width": 360, "height": 800}) as page:
        visit(page, f"{site}book/03-dual.html")
        page.locator(".primary-toggle:visible").click()
        page.locator("a:visible", has_text="7. Kernels").first.click(timeout=5000)
        page.wait_for_url("**/07-kernels.html")


@pytest.mark.parametrize("question", QUESTIONS)
def test_search_finds_each_learners_question(browser, site, question):
    with browser.new_page() as page:
        page.goto(f"{site}search.html?q={question}")
        first = page.locator("ul.search li a").first
        assert f"book/{QUESTIONS[question]}.html#" in first.get_attribute("href")
