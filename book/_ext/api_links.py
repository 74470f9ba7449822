"""Links from an API entry to its result's type, and from a name to its entry."""

import inspect
import re
from typing import Any, get_type_hints

from docutils import nodes
from sphinx.addnodes import desc, desc_signature, literal_strong
from sphinx.application import Sphinx
from sphinx.util.nodes import make_refnode, traverse_parent
from sphinx.util.typing import stringify_annotation

from softsvm_lib import exact
from softsvm_lib._core.arrays import Array

API = "book/api"
# Intersphinx would need a network. A type from any other package fails the build.
ELSEWHERE = {
    "numpy": "https://numpy.org/doc/stable/reference/generated/{}.html",
    "matplotlib": "https://matplotlib.org/stable/api/_as_gen/{}.html",
    "pandas": "https://pandas.pydata.org/docs/reference/api/{}.html",
    "sklearn": "https://scikit-learn.org/stable/modules/generated/{}.html",
    "sympy": "https://docs.sympy.org/latest/modules/core.html#{}",
}


def mend_the_fields(
    app: Sphinx, what: str, name: str, entry: Any, options: object, lines: list[str]
) -> None:
    # Unescaped, `classes_` is reStructuredText for a link, and loses its underscore.
    lines[:] = [re.sub(r"^(:\w+ \w+)_:", r"\1\\_:", line) for line in lines]
    returns = re.search(r"^:returns:.*(\n .*)*", "\n".join(lines), re.M)
    if returns and inspect.isfunction(entry):
        hints = get_type_hints(entry, localns=vars(exact))  # imported late there
        result = stringify_annotation(hints["return"], "smart")
        array = stringify_annotation(Array, "smart")
        result = result.replace(array, "~numpy.ndarray")
        result = result.replace("~typing.Self", "~" + name.rpartition(".")[0])
        last = returns.string.count("\n", 0, returns.end())
        lines.insert(last + 1, f":rtype: {result}")


def link_elsewhere(app: Sphinx, env: object, link: Any, text: Any) -> Any:
    public = re.sub(r"\._\w+", "", link["reftarget"])
    if address := ELSEWHERE.get(public.partition(".")[0]):
        return nodes.reference("", "", text, refuri=address.format(public))


def link_names(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Only on the reference pages: in a chapter, `dual` may be a variable."""
    if page not in (API, "book/library"):
        return
    api = app.env.get_doctree(API)
    anchors = {s["fullname"]: s["ids"][0] for s in api.findall(desc_signature)}
    # A member's bare name goes to its first owner. On the API page, `w` is a symbol.
    for node in api.findall() if page != API else ():
        if isinstance(node, desc_signature):
            anchors.setdefault(node["fullname"].rpartition(".")[2], node["ids"][0])
        elif isinstance(node, nodes.field) and node[0].astext() == "Variables":
            for name in node.findall(literal_strong):
                anchors.setdefault(name.astext(), name.parent["ids"][-1])
    for code in list(doctree.findall(nodes.literal)):
        anchor = anchors.get(code.astext().removesuffix("()"))
        if anchor and not any(traverse_parent(code, (nodes.reference, desc))):
            link = make_refnode(app.builder, page, API, anchor, code.deepcopy())
            code.replace_self(link)


def setup(app: Sphinx) -> None:
    app.connect("autodoc-process-docstring", mend_the_fields)
    app.connect("missing-reference", link_elsewhere)
    app.connect("doctree-resolved", link_names)
