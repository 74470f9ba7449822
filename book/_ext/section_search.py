"""The text to search, by section. It is a script: a page on a disk cannot fetch."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

WORDS = Path(__file__).parents[1] / "search-words.yml"
SECTIONS = (nodes.section, addnodes.desc)  # an API entry counts as one
PASSAGES = (nodes.paragraph, nodes.row, nodes.math_block, nodes.literal_block)


def pieces(node: nodes.Node) -> list[str]:
    """A node's text, as prose and TeX by turns. It starts and ends with prose."""
    if isinstance(node, nodes.math | nodes.math_block):
        return ["", node.astext(), ""]
    if isinstance(node, nodes.Text):
        return [node.astext()]
    found = [""]
    for child in node.children:
        if isinstance(child, nodes.entry) and child.astext() and any(found):
            found[-1] += " · "
        first, *rest = pieces(child)
        found[-1] += first
        found += rest
    return found


def passages(parent: nodes.Element) -> Iterator[nodes.Element]:
    """A section's passages, without its subsections or its cells' outputs."""
    for node in parent.children:
        if not isinstance(node, nodes.Element) or isinstance(node, SECTIONS):
            continue
        if isinstance(node, PASSAGES):
            yield node
        elif "cell_output" not in node["classes"]:
            yield from passages(node)


def describe(section: nodes.Element) -> dict[str, Any]:
    heading = section.children[0]
    is_api = isinstance(heading, addnodes.desc_signature)
    return {
        "anchor": (heading if is_api else section)["ids"][0],
        "heading": [heading["fullname"]] if is_api else pieces(heading),
        "passages": [
            {
                "anchor": passage["ids"][-1],
                "isCode": isinstance(passage, nodes.literal_block),
                "pieces": pieces(passage),
                "bold": [words.astext() for words in passage.findall(nodes.strong)],
            }
            for passage in passages(section)
        ],
    }


def sections(doctree: nodes.document) -> Iterator[nodes.Element]:
    return doctree.findall(lambda node: isinstance(node, SECTIONS))


def add_anchors(app: Sphinx, doctree: nodes.document) -> None:
    every = (p for section in sections(doctree) for p in passages(section))
    for number, passage in enumerate(every, start=1):
        passage["ids"].append(f"passage-{number}")


def write_text(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    book = []
    for name in sorted(app.env.found_docs):
        title = app.env.titles[name].astext()
        page = {"page": title, "path": app.builder.get_target_uri(name)}
        book += [page | describe(s) for s in sections(app.env.get_doctree(name))]
    words = yaml.safe_load(WORDS.read_bytes())
    script = f"const SECTIONS = {json.dumps(book)}, WORDS = {json.dumps(words)};"
    Path(app.outdir, "_static/search_text.js").write_text(script, "utf-8")


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", add_anchors)
    app.connect("build-finished", write_text)
