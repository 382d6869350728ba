"""Other people's text, made safe to show."""

import sys


def printable(text: str, *, keep: str = "") -> str:
    """`text` with control characters spelled out, so that it cannot drive a terminal."""
    if text.isprintable():
        return text
    # Some scripts' names have joiners, and terminals disagree on how wide joined characters are.
    text = text.replace("\u200c", "").replace("\u200d", "")
    return "".join(c if c.isprintable() or c in keep else ascii(c)[1:-1] for c in text)


def note(text: str) -> None:
    """For the person at the terminal, and no part of a command's output."""
    print(printable(text, keep="\n"), file=sys.stderr, flush=True)
