"""Pages hold only Markdown that JupyterLab and GitHub show. This adds the extras."""

import re
from typing import Any

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx

# Each is a whole line (the anchor, of a notebook's JSON), and so in no code span.
ANCHOR = re.compile(r'(?<=")<a id=\\"(equation-\d)\\"></a>(?=(\\n)?",?$)', re.M)
CLOSING_LINK = re.compile(r"^\[[^]]+\]\((\w+/[\w-]+\.md)\)\n\Z", re.M)


def add_directives(app: Sphinx, name: str, source: list[str]) -> None:
    """An anchor becomes a label. A closing link into a subfolder becomes its file."""
    source[0] = ANCHOR.sub(r"(\1)=", source[0])
    source[0] = CLOSING_LINK.sub(r"```{include} \1\n```\n", source[0])


def resolve_links(app: Sphinx, doctree: nodes.document) -> None:
    """A link to an equation or an API entry becomes a checked reference."""
    for link in doctree.findall(pending_xref):
        fragment = link.get("reftargetid") or ""
        if fragment.startswith("cell-id="):
            label = fragment.removeprefix("cell-id=")
            link.attributes.update(refdomain=None, reftarget=label)
        elif fragment.startswith("softsvm_lib."):
            link.attributes.update(refdomain="py", reftype="obj", reftarget=fragment)


def fold_solutions(app: Sphinx, doctree: nodes.document) -> None:
    for section in list(doctree.findall(nodes.section)):
        if section[0].astext() == "Solution":
            opening = _html('<details class="solution"><summary>Solution</summary>')
            body = nodes.container(
                "", opening, *section.children[1:], _html("</details>")
            )
            section.replace_self(body)


def mark_captions(app: Sphinx, doctree: nodes.document) -> None:
    for paragraph in doctree.findall(nodes.paragraph):
        if re.match(r"Figure \w+\.\d+\.", paragraph.astext()):
            paragraph["classes"].append("figure-caption")


def number_equations(app: Sphinx, doctree: nodes.document) -> None:
    """Set a tag beside its formula: MathJax would place it for unbroken lines."""
    for formula in list(doctree.findall(nodes.math_block)):
        if tag := re.search(r"\\tag\{(.+?)\}", formula.astext()):
            bare = formula.deepcopy()
            bare[:] = [nodes.Text(formula.astext().replace(tag[0], ""))]
            number = nodes.inline("", f"({tag[1]})", classes=["equation-number"])
            formula.replace_self(
                nodes.container("", bare, number, classes=["numbered"])
            )


def join_punctuation(app: Sphinx, doctree: nodes.document) -> None:
    """Tie a formula to the mark after it, or a line could begin with a full stop."""
    for formula in list(doctree.findall(nodes.math)):
        parent = formula.parent
        at = parent.index(formula)
        after = parent[at + 1] if at + 1 < len(parent) else None
        if isinstance(after, nodes.Text) and after.startswith(tuple(".,:;?")):
            mark = nodes.Text(after[0])
            joined = nodes.inline(
                "", "", formula.deepcopy(), mark, classes=["joined"]
            )
            parent[at : at + 2] = [joined, nodes.Text(after[1:])]


def _html(text: str) -> nodes.raw:
    return nodes.raw("", text, format="html")


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("source-read", add_directives)
    for step in (
        resolve_links,
        fold_solutions,
        mark_captions,
        number_equations,
        join_punctuation,
    ):
        app.connect("doctree-read", step, priority=100)  # before contents are listed
    return {"parallel_read_safe": True}
