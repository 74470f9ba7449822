import os
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import matplotlib
import pytest
from hypothesis import settings

from tools.browser import MISSING, chromium, find
from tools.pdf import HTML

matplotlib.use("agg")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    for item in items:
        if {"browser", "built"} & set(getattr(item, "fixturenames", ())):
            item.add_marker("browser")


@pytest.fixture(scope="module")
def browser():
    if not find():
        (pytest.fail if os.environ.get("SOFTSVM_REQUIRE_BROWSER") else pytest.skip)(MISSING)
    with chromium() as running:
        yield running


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="session")
def built():
    """The book's folder: the one that SOFTSVM_HTML names, or else ours, brought up to date."""
    if folder := os.environ.get("SOFTSVM_HTML"):
        return Path(folder).resolve()
    sources = [*Path("book").glob("*.*"), *Path("book").glob("*/*.*"), *Path().glob("_*.yml")]
    index = HTML / "index.html"
    if not index.exists() or index.stat().st_mtime < max(s.stat().st_mtime for s in sources):
        subprocess.run([sys.executable, "make.py", "book"], check=True)
    return HTML


@pytest.fixture(scope="module")
def site(browser, built):
    """The address at which the book is served."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=built)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()
