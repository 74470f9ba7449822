"""The system's Chromium, driven by Playwright. No browser is downloaded."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Page, sync_playwright

MISSING = "no Chromium was found on the PATH; install it, or set CHROMIUM to its path"


def find() -> str | None:
    names = (os.environ.get("CHROMIUM", "chromium"), "google-chrome", "chromium-browser")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    if not (path := find()):
        raise SystemExit(MISSING)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path) as browser,
    ):
        yield browser


def visit(page: Page, address: str) -> None:
    """Open a page of the book, and wait until its formulas are set."""
    page.goto(address)
    page.evaluate(
        "async () => { await window.MathJax?.startup?.promise; await document.fonts.ready }"
    )
