"""Answers to plain HTTP requests for the page and its files."""

import functools
import gzip
import hashlib
import re
from collections.abc import Mapping
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from . import guide

SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",  # a room's link is a secret
    "Cross-Origin-Resource-Policy": "same-origin",
}

_STATIC = Path(__file__).with_name("static")
_MEDIA_TYPES = {
    "html": "text/html; charset=utf-8",
    "css": "text/css; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "svg": "image/svg+xml",
}
# The addresses at which static/js/main.js has a view.
_VIEW = re.compile(
    r"/|/(tournaments|leaderboard|rules|(game|player|room)/[^/]+|tournament/[^/]+(/projector|/team)?"
    r"|host(/players|/event/[^/]+(/cards)?)?)/?"
)


class Answer(NamedTuple):
    status: HTTPStatus
    headers: Mapping[str, str]
    body: bytes


class _File(NamedTuple):
    media_type: str
    etag: str
    plain: bytes
    gzipped: bytes


def text_answer(status: HTTPStatus, text: str) -> Answer:
    headers = {"Content-Type": "text/plain; charset=utf-8", "Cache-Control": "no-store"}
    return Answer(status, headers, f"{text}\n".encode())


def page_answer(path: str, *, if_none_match: str, accept_encoding: str) -> Answer:
    """Paths are only ever looked up in a table, so none can name another file on the disk."""
    status = HTTPStatus.OK
    file = load_files().get(path)
    if file is None:
        if path.startswith("/static/"):
            return text_answer(HTTPStatus.NOT_FOUND, "There is no such file.")
        file = load_files()["/static/index.html"]
        status = HTTPStatus.OK if _VIEW.fullmatch(path) and _is_utf8(path) else HTTPStatus.NOT_FOUND

    # Browsers ask again each time, so that an upgrade never mixes old and new modules.
    headers = {"ETag": f"W/{file.etag}", "Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
    if status is HTTPStatus.OK and (file.etag in if_none_match or if_none_match == "*"):
        return Answer(HTTPStatus.NOT_MODIFIED, headers, b"")
    headers["Content-Type"] = file.media_type
    if _accepts_gzip(accept_encoding):
        return Answer(status, headers | {"Content-Encoding": "gzip"}, file.gzipped)
    return Answer(status, headers, file.plain)


@functools.cache
def load_files() -> dict[str, _File]:
    """The page's files by path. They are read once: serving one never waits for the disk."""
    found = {"/static/guide.json": _file("application/json", guide.as_json())}
    for path in _STATIC.rglob("*.*"):
        if media_type := _MEDIA_TYPES.get(path.suffix[1:]):
            address = f"/{path.relative_to(_STATIC.parent).as_posix()}"
            found[address] = _file(media_type, path.read_bytes())
    return found


def _file(media_type: str, body: bytes) -> _File:
    etag = f'"{hashlib.sha256(body).hexdigest()[:16]}"'
    return _File(media_type, etag, body, gzip.compress(body, mtime=0))


def _accepts_gzip(accept_encoding: str) -> bool:
    refused = {}
    for entry in accept_encoding.lower().replace(" ", "").split(","):
        coding, _, weight = entry.partition(";")
        refused[coding] = bool(re.fullmatch(r"q=0(\.0*)?", weight))
    return not refused.get("gzip", refused.get("*", True))


def _is_utf8(path: str) -> bool:
    return "\ufffd" not in unquote(path) and not re.search("%(?![0-9A-Fa-f]{2})", path)
