"""Execute notebooks, store their outputs, and print each change so that it gets read."""

import difflib
import io
import re
import sys
import zlib
from pathlib import Path

import nbformat
from nbclient import NotebookClient

LONGEST = 300  # characters of a line that are shown; an explorer's data run to many thousands
# An explorer's script and style are shown as one line each, or they would bury the other changes.
PROGRAM = re.compile(r"<(script|style)\b.*?</\1>", re.DOTALL)


def outputs(notebook: nbformat.NotebookNode) -> list[str]:
    """The text that the cells show, line by line."""
    shown = (output for cell in notebook.cells for output in cell.get("outputs", ()))
    texts = (
        text
        for output in shown
        for kind, text in sorted(output.get("data", {"text": output.get("text")}).items())
        if kind.startswith("text")
    )
    return [line[:LONGEST] for text in texts for line in PROGRAM.sub(_digest, text).splitlines()]


def _digest(program: re.Match) -> str:
    return f"\n<{program[1]} {zlib.crc32(program[0].encode()):08x}>"


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    before = outputs(notebook)
    here = {"metadata": {"path": path.parent}}
    NotebookClient(notebook, record_timing=False, coalesce_streams=True, resources=here).execute()
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    nbformat.write(notebook, path)
    changes = difflib.unified_diff(
        before, outputs(notebook), str(path), str(path), lineterm="", n=1
    )
    print("\n".join(changes) or f"{path}: no text changed")


if __name__ == "__main__":
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows has no λ
    for name in sys.argv[1:]:
        refresh(Path(name))
