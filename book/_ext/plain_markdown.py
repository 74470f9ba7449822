"""Notebooks hold only Markdown that JupyterLab can show. This adds the extras."""

import re
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx


def link_equations(app: Sphinx, name: str, source: list[str]) -> None:
    """An HTML anchor becomes a label, and a link to it a checked reference."""
    text = re.sub(r'<a id=\\"(equation-\d)\\"></a>', r"(\1)=", source[0])
    source[0] = re.sub(r"\]\([\w.-]*#cell-id=(equation-\d)\)", r"](#\1)", text)


def dress(app: Sphinx, doctree: nodes.document) -> None:
    for section in list(doctree.findall(nodes.section)):
        if section[0].astext() == "Solution":
            opening = _html('<details class="solution"><summary>Solution</summary>')
            body = nodes.container(
                "", opening, *section.children[1:], _html("</details>")
            )
            section.replace_self(body)
    for paragraph in doctree.findall(nodes.paragraph):
        if re.match(r"Figure \w+\.\d+\.", paragraph.astext()):
            paragraph["classes"].append("figure-caption")
    for formula in doctree.findall(nodes.math_block):
        if (
            r"\tag" in formula.astext()
        ):  # Sphinx would wrap it in `split`, which allows no tag
            formula[:] = [nodes.Text(rf"\[{formula.astext()}\]")]
            formula["nowrap"] = True
    for formula in list(
        doctree.findall(nodes.math)
    ):  # or a line could begin with a full stop
        parent, at = formula.parent, formula.parent.index(formula)
        after = parent[at + 1] if at + 1 < len(parent) else None
        if isinstance(after, nodes.Text) and after.startswith(tuple(".,:;?")):
            joined = nodes.inline(
                "", "", formula.deepcopy(), nodes.Text(after[0]), classes=["joined"]
            )
            parent[at : at + 2] = [joined, nodes.Text(after[1:])]


def _html(text: str) -> nodes.raw:
    return nodes.raw("", text, format="html")


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("source-read", link_equations)
    app.connect(
        "doctree-read", dress, priority=100
    )  # before the table of contents is made
    return {"parallel_read_safe": True}
