"""Search, as a reader uses it: in a real browser, from a server or from the disk."""

import re
from pathlib import Path
from urllib.parse import urldefrag, urlencode

import pytest
import yaml
from playwright.sync_api import expect
from sphinx.util.inventory import InventoryFile

from tools.browser import visit

QUESTIONS = {
    "why is the margin fixed at one": "Why is the margin 1?",
    "is slack the distance to the margin": "Is ξ a distance?",
    "why a minus sign in the Lagrangian": "Which sign does the Lagrangian take?",
    "when can the minimum and maximum be swapped": "Why may min and max swap?",
    "why do b and xi vanish": "Where did b and ξ go?",
    "why is lambda at most C": "Why λ ≤ C?",
    "why bother with the dual": "Why use the dual at all?",
    "support vectors that are not on the margin": "Are all support vectors on the margin?",
    "can a point on the margin have a zero multiplier": (
        "Must a point on the margin have 0 < λ < C?"
    ),
    "no free support vector, what is the offset": "What is b when no λ is free?",
    "is the optimum unique": "Is the solution unique?",
    "why does SMO update a pair of lambdas": "Why does SMO move two multipliers?",
    "why is LinearSVC different from SVC": "Why do SVC and LinearSVC disagree?",
}
# Plain questions, and the page that should come first.
CHAPTERS = {
    "how do I compute the bias b": "04-support-vectors",
    "how does SMO work": "06-solving",
    "what is the margin": "01-troublesome-data",
    "how to handle imbalanced classes": "09-your-data",
    "what does C do": "02-soft-margin",
    "gaussian kernel": "07-kernels",
    "核函数": "07-kernels",
    "my classifier gives every row the majority label": "09-your-data",
    "formula cheat sheet": "one-page",
    "homework for my class": "problems",
    "is it quicker than scikit-learn": "benchmarks",
}
WORDS = yaml.safe_load(Path("book/search-words.yml").read_bytes())
FIRST_SCREEN = 3  # about as many results as a phone shows


@pytest.fixture(scope="module")
def phone(browser, site):
    with browser.new_context(viewport={"width": 360, "height": 800}, base_url=site) as context:
        yield context


@pytest.fixture
def page(phone, built, site):
    """A page that may neither throw an error nor ask for anything outside the book."""
    errors, addresses = [], []
    with phone.new_page() as page:
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: addresses.append(request.url))
        yield page
    assert errors == []
    assert [a for a in addresses if not a.startswith((site, built.as_uri()))] == []


def results(page):
    page.locator(".search-summary").wait_for()
    return page.locator("ul.search li")


def search(page, query):
    page.goto(f"search.html?{urlencode({'q': query})}")
    return results(page)


def anchors(page, queries):
    """Where the results of many queries lead, without loading a page for each."""
    page.goto("search.html")
    ask = "queries => queries.map(q => Ranking.search(q).results.map(result => result.anchor))"
    return page.evaluate(ask, queries)


def follow(page, result):
    """The passage that a result opens, once the page has stopped moving."""
    visit(page, result.locator("a").evaluate("a => a.href"))
    return page.locator(":target")


@pytest.mark.parametrize("question", QUESTIONS)
def test_a_learners_question_is_found_in_other_words(page, question):
    headings = search(page, question).locator("a").all_text_contents()
    assert QUESTIONS[question] in headings[:FIRST_SCREEN]


@pytest.mark.parametrize("question", CHAPTERS)
def test_a_plain_question_finds_its_chapter_first(page, question):
    address = search(page, question).first.locator("a").get_attribute("href")
    assert address.startswith(f"book/{CHAPTERS[question]}.html#")


def test_questions_are_listed_under_sections_that_exist(page):
    page.goto("search.html")
    sections = page.evaluate("SECTIONS.map(({ path, anchor }) => `${path}#${anchor}`)")
    listed = {
        f"book/{name}.html#{anchor}": questions
        for name, by_anchor in WORDS["questions"].items()
        for anchor, questions in by_anchor.items()
    }
    assert set(listed) - set(sections) == set()
    assert [at for at, text in listed.items() if not text.strip().endswith(("?", ";"))] == []


def test_a_word_has_one_line_of_synonyms(page):
    page.goto("search.html")
    terms = page.evaluate("WORDS.synonyms.map(line => [...new Set(Terms.of(line))])")
    assert [line for line, found in zip(WORDS["synonyms"], terms) if len(found) != 1] == []


def test_a_result_found_by_a_listed_word_quotes_the_book(page):
    first = search(page, "XOR").first
    expect(first.locator(".context")).to_contain_text("the labels of a chessboard")
    expect(first).not_to_contain_text("XOR")


@pytest.mark.parametrize("term", ["one-class SVM", "Gram matrix", "kernel trick"])
def test_a_term_opens_where_it_is_set_in_bold(page, term):
    passage = follow(page, search(page, f"what is the {term}").first)
    expect(passage.locator("strong", has_text=term)).to_be_in_viewport()


@pytest.mark.parametrize("name", ["b_interval", "sample_weight", "n_iter_"])
def test_a_parameter_or_attribute_opens_its_line_of_the_api_page(page, name):
    line = follow(page, search(page, name).first)
    assert "/api.html#" in page.url
    assert line.inner_text().startswith(name)


@pytest.mark.parametrize(
    "ways",
    [
        ["λ ≤ C", "lambda at most C", "Lambda <= c", r"$\lambda \leq C$", "𝜆 no more than C"],
        ["ξ ≥ 0", "xi at least zero", r"\xi \ge 0"],
        ["φ", "ϕ", "phi", r"\varphi"],
        ["regularisation", "regularization"],
        ["sōngchí", "songchi"],
        ["sklearn", "scikit-learn"],
        ["compute the bias", "calculating the intercept", "find b"],
        ["SMO", "how does SMO work?", "what is SMO"],
    ],
    ids=lambda ways: ways[1],
)
def test_spellings_of_one_thing_find_the_same_sections(page, ways):
    first, *others = anchors(page, ways)
    assert first and others == [first] * len(others)


def test_a_name_finds_its_letter_in_tex(page):
    assert search(page, "phi").first.locator(".highlighted mjx-container").count() > 0


def test_part_of_a_chinese_word_opens_its_row_of_the_glossary(page):
    row = follow(page, search(page, "泛化").first)
    expect(row).to_contain_text("泛化能力")
    expect(row).not_to_contain_text("软间隔")
    expect(row).to_be_in_viewport()


def test_the_start_of_a_word_finds_it(page):
    assert "LinearSVC" in search(page, "LinearSV").first.text_content()
    whole, start = anchors(page, ["hyperplane", "hyperpl"])  # which is indexed as its synonym
    assert len(start) == len(whole)


def test_every_api_name_finds_its_entry_first(page, built):
    with (built / "objects.inv").open("rb") as file:
        inventory = InventoryFile.load(file, "", lambda _, address: address)
    kinds = ("function", "class", "exception", "method", "property")
    entries = [entry for kind in kinds for entry in inventory[f"py:{kind}"].values()]
    names = [urldefrag(address).fragment for _, _, address, _ in entries]
    assert [found[0] for found in anchors(page, names)] == names
    short = ["solve", "solve_path", "SoftMarginSVC", "Solution.exact"]
    assert [found[0] for found in anchors(page, short)] == [f"softsvm_lib.{s}" for s in short]


def test_a_result_opens_a_folded_solution_at_the_passage(page):
    passage = follow(page, search(page, "give both the multiplier 1, and all others 0").first)
    expect(passage).to_contain_text("Give both the multiplier 1")
    expect(passage).to_be_in_viewport(ratio=1)
    assert page.locator("details.solution[open]").count() == 1


def test_prose_comes_before_code_that_has_the_same_word(page):
    assert search(page, "slack").locator(".context.code").count() == 0


def test_code_that_is_found_shows_though_all_code_is_hidden(browser, site):
    with browser.new_page(base_url=site) as page:
        page.goto("book/03-dual.html")
        page.locator(".code-switch").click()
        code = follow(page, search(page, "linspace").first)
        expect(code).to_contain_text("linspace")
        expect(code).to_be_in_viewport()


@pytest.mark.parametrize("query", ["lambda", "xi sum", "norm of w", "kernel phi", "Bishop lambda"])
def test_results_show_formulas_and_no_tex(page, query):
    found = search(page, query)
    assert found.locator("mjx-container").count() > 0
    assert found.locator("mjx-merror").count() == 0
    prose = found.locator("a, .context:not(.code)").all_text_contents()
    assert not re.search(r"\\|\$|[_^]\{", "".join(prose))
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("query", ["&qfr;", r"\(\qqq\) $$\qqq$$", "(*[", "the", "q" * 300])
def test_a_query_that_finds_nothing_is_quoted_as_text(page, query):
    """As HTML, the first would be one letter; as TeX, the second would be typeset."""
    assert search(page, query).count() == 0
    expect(page.locator(".search-summary")).to_have_text(f"No section matches “{query}”.")
    expect(page.locator(".bd-search-container input")).to_have_value(query)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize(("source", "opener"), [("server", "button"), ("disk", "keys")])
def test_search_from_another_page(page, built, site, source, opener):
    root = site if source == "server" else f"{built.as_uri()}/"
    visit(page, f"{root}book/credits.html")
    if opener == "button":
        page.locator(".search-button__button:visible").click()
    else:
        page.keyboard.press("ControlOrMeta+k")
    page.locator("#pst-search-dialog input").fill("why is lambda at most C")
    page.keyboard.press("Enter")
    results(page).first.locator("a").click()
    page.wait_for_url(f"{root}book/03-dual.html#why-c")
    expect(page.locator("#why-c > h3")).to_be_in_viewport()
