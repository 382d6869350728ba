"""Fingerprints of a hand-in's source files, by which the host's export flags equal ones.

Spacing and line ends make no difference. Renamed variables do: that is a copy detector's job.
"""

import functools
import hashlib
from collections.abc import Iterable
from pathlib import Path

import sttt_protocol
from sttt_protocol.messages.workers import MOST_FINGERPRINTS, Fingerprint, Origin

from ..text import printable
from .source_files import SourceFile

_LEAST_CHARACTERS = 200  # smaller files, such as a list of imports, are often equal by chance
_PROTOCOL = Path(sttt_protocol.__file__).parent
_OURS: dict[Path, Origin] = {
    Path(__file__).parents[1] / "engine": "house",
    _PROTOCOL: "starter",  # the rules are given to every team too
    _PROTOCOL / "guide" / "starters": "starter",
}


def fingerprints(sources: Iterable[SourceFile]) -> list[Fingerprint]:
    """Of the largest files, without tests and tools. The largest has one however small it is."""
    found = sorted((*_measure(one.text), one.path.name) for one in sources if not one.aside)[::-1]
    return [
        Fingerprint(printable(name)[-40:], digest, _origins().get(digest))
        for index, (size, digest, name) in enumerate(found[:MOST_FINGERPRINTS])
        if size >= _LEAST_CHARACTERS or not index
    ]


def _measure(text: str) -> tuple[int, str]:
    tight = text.encode().translate(None, b" \t\r\n")
    return len(tight), hashlib.sha256(tight).hexdigest()[:16]


@functools.cache
def _origins() -> dict[str, Origin]:
    return {
        _measure(path.read_text("utf-8", errors="replace"))[1]: origin
        for folder, origin in _OURS.items()
        for path in folder.iterdir()
        if path.is_file()
    }
