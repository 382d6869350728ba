"""`--trace`: the wire, one readable line for each message, on stderr."""

import json
import sys
from datetime import datetime
from typing import Any

_SECRETS = ("token", "admin_token")


def trace_message(arrow: str, fields: dict[str, Any]) -> None:
    """`arrow` is `->` for a message that was sent and `<-` for one that was received."""
    shown = _without_secrets(fields)
    words = [_word(shown.pop("type", None))]
    words += [f"{_word(key)}={_json(value)}" for key, value in shown.items()]
    now = datetime.now().time().isoformat("milliseconds")
    print(now, arrow, *words, file=sys.stderr, flush=True)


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
