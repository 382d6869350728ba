"""`--trace`: each message on the wire and each line of a bot's program, on stderr."""

import json
import sys
from contextvars import ContextVar
from datetime import datetime
from typing import Any

from .text import printable

_SECRETS = ("token", "admin_token")
_LONGEST_LINE = 1000

bots_are_traced = ContextVar("bots_are_traced", default=False)


def trace_message(arrow: str, fields: dict[str, Any]) -> None:
    """`arrow` is `->` for a message that was sent and `<-` for one that was received."""
    shown = _without_secrets(fields)
    words = [_word(shown.pop("type", None))]
    words += [f"{_word(key)}={_json(value)}" for key, value in shown.items()]
    _show(arrow, *words)


def trace_lines(arrow: str, text: str) -> None:
    for line in text.splitlines():
        _show(arrow, printable(line[:_LONGEST_LINE]))


def _show(*words: str) -> None:
    now = datetime.now().time().isoformat("milliseconds")
    print(now, *words, file=sys.stderr, flush=True)


def _without_secrets(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            str(key): "(hidden)" if key in _SECRETS and item else _without_secrets(item)
            for key, item in value.items()
        }
    return [_without_secrets(item) for item in value] if isinstance(value, list) else value


def _word(value: object) -> str:
    return _json(value).strip('"')


def _json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), default=repr)
