"""All four figures that move, on each shape of screen and on paper."""

import io

import numpy as np
import pytest
from matplotlib.image import imread

from softsvm_lib.datasets import clouds, fifteen_points, rings
from softsvm_lib.plots import explore, explore_hulls, explore_outlier, explore_rbf

from .figures import opened

pytestmark = pytest.mark.slow

X, y = fifteen_points()
FIGURES = {
    "path": lambda: explore(*clouds()),
    "far margins": lambda: explore(np.r_[X, [[900, 900]]], np.r_[y, 1], C_range=(0.01, 10)),
    "outlier": lambda: explore_outlier(X[:13], y[:13], row=12),
    "hulls": lambda: explore_hulls(X, y),
    "rbf": lambda: explore_rbf(*rings(), fresh=rings(seed=1)),
}
PHONES = [(360, 640), (740, 360), (390, 664), (844, 390)]
BOOK_BAR = 56  # the height of the bar that stays at the top of the book's pages
BOOK_MARGIN = 16

# Each piece of text, with its size on the screen and a box for each of its lines.
LABELS = """(card) => {
  const walker = document.createTreeWalker(card, NodeFilter.SHOW_TEXT), labels = [];
  while (walker.nextNode()) {
    const node = walker.currentNode, parent = node.parentNode, range = new Range();
    range.selectNode(node);
    const size = parseFloat(getComputedStyle(parent).fontSize) * (parent.getScreenCTM?.().a ?? 1);
    for (const box of range.getClientRects()) labels.push({ text: node.data, size, box });
  }
  return labels;
}"""

# Runs each slider from end to end. A plane clips what it draws, so its frame stands for all that.
COLLISIONS = f"""(card) => {{
  const GRAZE = 1, faults = new Set(), inputs = [...card.querySelectorAll("input")];
  const meet = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > GRAZE &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > GRAZE;
  const drawn = ".frame, .stairs, .widths, input, :is(.staircase, .key) .shape, .staircase .halo";
  const top = () => inputs[0].getBoundingClientRect().top, first = top();
  for (const input of inputs)
    for (let stop = 0; stop <= input.max; stop++) {{
      input.value = stop;
      input.dispatchEvent(new Event("input"));
      const labels = ({LABELS})(card), edge = card.getBoundingClientRect();
      const marks = [...card.querySelectorAll(drawn)].map((mark) => mark.getBoundingClientRect());
      labels.forEach(({{ text, box }}, k) => {{
        if (marks.some((mark) => meet(box, mark))) faults.add(`${{text}} is on a line`);
        if (box.left < edge.left || box.right > edge.right) faults.add(`${{text}} sticks out`);
        for (const other of labels.slice(0, k))
          if (meet(box, other.box)) faults.add(`${{text}} is on ${{other.text}}`);
      }});
      if (top() !== first) faults.add("the slider jumps");
    }}
  return [...faults];
}}"""


@pytest.fixture(scope="module", params=FIGURES)
def figure(request):
    return FIGURES[request.param]()


@pytest.fixture
def page(browser, figure):
    """The figure between the book's margins, with a point pinned if it can have one."""
    with opened(browser, figure, viewport={"width": 360, "height": 640}) as page:
        page.add_style_tag(content=f"body {{ margin: 0 {BOOK_MARGIN}px }}")
        page.locator(".picture").first.press("ArrowRight")
        yield page
        assert not page.errors


def test_picture_slider_and_readout_share_one_screen_as_the_phone_turns(page):
    for width, height in PHONES:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("scrollTo(0, 0)")
        for part in page.locator(".picture, input, output, .note, .point, button").all():
            box = part.bounding_box()
            assert box["y"] + box["height"] <= height - BOOK_BAR, (width, part)
        for part in page.locator(".picture, input").all():
            assert part.bounding_box()["width"] >= 130, (width, part)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert min(label["size"] for label in page.locator(".card").evaluate(LABELS)) >= 12


def test_no_label_lies_on_a_line_or_a_label_wherever_the_slider_is(page):
    for width, height in [*PHONES[:2], (560, 900), (1280, 720)]:
        page.set_viewport_size({"width": width, "height": height})
        assert page.locator(".card").evaluate(COLLISIONS) == [], width


def test_a_dark_page_prints_as_a_light_one_does(page):
    page.set_viewport_size({"width": 700, "height": 900})
    page.emulate_media(media="print")
    card = page.locator(".card")

    def printed():
        inside_border = np.s_[5:-5, 5:-5]
        return imread(io.BytesIO(card.screenshot()))[inside_border]

    light = printed()
    page.add_style_tag(content="html { color: #ced6dd; background: #121212; color-scheme: dark }")
    assert np.abs(printed() - light).max() < 0.05
    assert not page.locator("button").is_visible()
