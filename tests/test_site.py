"""The built book, in a real browser."""

from pathlib import Path
from urllib.parse import unquote, urldefrag

import pytest

from tools.browser import visit
from tools.pdf import pages

PAGES = [Path(address).stem for _, address in pages()]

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


@pytest.mark.parametrize(("width", "theme"), [(1366, "light"), (360, "dark")])
@pytest.mark.parametrize("name", PAGES)
def test_page(browser, built, site, name, width, theme):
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
            target = (built / address.removeprefix(site)).read_bytes()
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
