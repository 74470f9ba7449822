"""The system's Chromium, Chrome or Edge, driven by Playwright. No browser is downloaded."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

MISSING = "no Chromium, Chrome or Edge was found; install one, or set CHROMIUM to its path"

COMMANDS = ("chromium", "google-chrome", "chromium-browser", "microsoft-edge")
# On macOS and Windows, an installed browser is not on the PATH.
MAC_APPS = ("Chromium", "Google Chrome", "Microsoft Edge")
MAC_FOLDERS = ("/Applications", "~/Applications")
WINDOWS_PROGRAMS = (
    "Chromium/Application/chrome.exe",
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)
WINDOWS_FOLDERS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")


def usual_places() -> Iterator[str]:
    yield from COMMANDS
    for app in MAC_APPS:
        for folder in MAC_FOLDERS:
            yield os.path.expanduser(f"{folder}/{app}.app/Contents/MacOS/{app}")
    for program in WINDOWS_PROGRAMS:
        for variable in WINDOWS_FOLDERS:
            if variable in os.environ:
                yield str(Path(os.environ[variable], program))


def find() -> str | None:
    """The browser that CHROMIUM names, or else the first that is installed."""
    places = [os.environ.get("CHROMIUM", ""), *usual_places()]
    return next(filter(None, map(shutil.which, places)), None)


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
