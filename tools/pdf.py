"""Print the built pages into one PDF, with a table of contents, bookmarks and working links."""

import io
from html import escape
from pathlib import Path
from urllib.parse import urldefrag

import yaml
from playwright.sync_api import Page, PdfMargins
from pypdf import PdfReader, PdfWriter
from pypdf.generic import ArrayObject, NameObject

from .browser import chromium, visit

HTML, PDF = Path("_build/html").resolve(), Path("_build/soft-margin-svm.pdf")
MARGIN: PdfMargins = {"top": "18mm", "bottom": "20mm", "left": "18mm", "right": "18mm"}
STYLE = "<style>body{font:16pt sans-serif} a{display:flex;justify-content:space-between;"
STYLE += "color:inherit;text-decoration:none;margin:.35em 0} h3{margin:1em 0 .4em}</style>"


def pages() -> list[tuple[str, str]]:
    """Each page's part and address, in the book's order."""
    toc = yaml.safe_load(Path("_toc.yml").read_text("utf-8"))
    named = [(part["caption"], page["file"]) for part in toc["parts"] for page in part["chapters"]]
    return [(part, (HTML / f"{name}.html").as_uri()) for part, name in [("", toc["root"]), *named]]


def printed(page: Page) -> PdfReader:
    sheets = page.pdf(format="A4", margin=MARGIN, scale=0.75, print_background=True)
    return PdfReader(io.BytesIO(sheets))


def main() -> None:
    chapters, starts, contents, count = [], {}, "", 1  # the contents take the first sheet
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        for part, address in pages():
            visit(page, address)
            page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
            title = page.locator("article h1").last.evaluate("h => h.firstChild.textContent")
            contents += f"<h3>{escape(part)}</h3>" * (escape(part) not in contents)
            contents += f'<a href="{address}"><span>{escape(title)}</span>{count + 1}</a>'
            chapters.append((title, printed(page)))
            starts[address], count = count, count + len(chapters[-1][1].pages)
        page.set_content(f"{STYLE}<h1>{escape(chapters[0][0])}</h1><h2>Contents</h2>{contents}")
        chapters.insert(0, ("Contents", printed(page)))
        sheet = '<p style="break-before:page;margin:0;padding-top:284mm;text-align:center">{}</p>'
        numbers = "".join(sheet.format(number + 1) for number in range(count))
        page.set_content(f'<body style="margin:0;font:9pt sans-serif">{numbers}')
        footers = PdfReader(io.BytesIO(page.pdf(format="A4")))

    book = PdfWriter()
    for title, chapter in chapters:
        book.append(chapter, outline_item=title)
    for sheet_, footer in zip(book.pages, footers.pages, strict=True):
        sheet_.merge_page(footer)
        sheet_.compress_content_streams()
        _link_within(book, sheet_.annotations or ArrayObject(), starts)
    book.add_metadata({"/Title": chapters[1][0]})
    book.compress_identical_objects()
    book.write(PDF)
    print(f"Wrote {PDF}, {count} pages")


def _link_within(book: PdfWriter, links: ArrayObject, starts: dict[str, int]) -> None:
    """A link to another built page becomes a jump to where that page begins."""
    for link in (reference.get_object() for reference in links):
        address = urldefrag(link.get("/A", {}).get("/URI", "")).url
        if address.startswith("file:"):
            del link["/A"]
        if address in starts:
            target = book.pages[starts[address]].indirect_reference
            link[NameObject("/Dest")] = ArrayObject([target, NameObject("/Fit")])


if __name__ == "__main__":
    main()
