"""What `function_process` and `function_main` say to each other."""

from typing import Any

import msgspec

from .base import GameStart


class Request(msgspec.Struct, omit_defaults=True):
    """Either a game's `start`, or a turn."""

    start: GameStart | None = None
    seed: int | None = None
    params: dict[str, Any] = {}
    moves: list[int] = []
    time_left_ms: int = 0


class Reply(msgspec.Struct, omit_defaults=True):
    """`returned` is what the function gave in place of a move."""

    move: int = -1
    problem: str = ""
    returned: str = ""
