"""The Markdown pages read well in JupyterLab and on GitHub."""

import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

PLAIN = [path for path in sorted(Path("book").rglob("*.md")) if path.name != "api.md"]


@pytest.mark.parametrize("path", PLAIN, ids=str)
def test_a_page_has_no_role_or_directive_and_its_links_lead_to_files(path):
    html = MarkdownIt().enable("table").render(path.read_text("utf-8"))
    markup = r"\{[\w:-]+\}<code>|language-\{|^<p>(?::::|\(.*\)=|% )"
    assert re.findall(markup, html, re.M) == []
    files = re.findall(r'(?:href|src)="(?!\w+:)([^"#]+)', html)
    assert [file for file in files if not (path.parent / file).exists()] == []
