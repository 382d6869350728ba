"""Builds schema.json from the message classes: `python -m sttt_spec.schema`."""

import json
from pathlib import Path
from typing import Any

import msgspec

from sttt_protocol.messages import EVENTS, REQUESTS

SCHEMA_FILE = Path(__file__).with_name("schema.json")

# Clock checks this in code, where the generator cannot see it.
_SET, _UNSET = {"type": "integer"}, {"type": "null"}
_CLOCK_KINDS = [
    {
        "required": ["base_ms", "increment_ms"],
        "properties": {"base_ms": _SET, "increment_ms": _SET, "move_ms": _UNSET},
    },
    {
        "required": ["move_ms"],
        "properties": {"base_ms": _UNSET, "increment_ms": _UNSET, "move_ms": _SET},
    },
]


def build_schema() -> dict[str, Any]:
    references, shapes = msgspec.json.schema_components([*REQUESTS.values(), *EVENTS.values()])
    for shape in shapes.values():
        # The prose explains; a reworded docstring should not change the schema.
        shape.pop("description", None)
        shape.pop("title", None)
    shapes["Clock"]["oneOf"] = _CLOCK_KINDS
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Super Tic Tac Toe messages, version 1",
        "anyOf": [{"$ref": "#/$defs/FromClient"}, {"$ref": "#/$defs/FromServer"}],
        "$defs": {
            "FromClient": {"anyOf": list(references[: len(REQUESTS)])},
            "FromServer": {"anyOf": list(references[len(REQUESTS) :])},
            **dict(sorted(shapes.items())),
        },
    }


if __name__ == "__main__":
    SCHEMA_FILE.write_text(json.dumps(build_schema(), indent=1) + "\n")
