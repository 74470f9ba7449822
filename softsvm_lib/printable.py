"""Text that `print` can write, wherever its output goes."""

import sys

SPELT = str.maketrans({"λ": "lambda", "ξ": "xi", "−": "-"})


def printable(text: str) -> str:
    """Spell out our symbols if standard output lacks them, as a pipe on Windows does."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        return text.translate(SPELT)
    return text
