"""The move to suggest to a person who is practising."""

import threading
from functools import cache, lru_cache
from random import Random

from sttt_protocol import Position, Rules

from ..errors import ExtraMissing
from . import load_analyser
from .medium import medium_move
from .search import Engine

_NODES = 20_000
_one_at_a_time = threading.Lock()


@lru_cache(256)
def hint(rules: Rules, moves: tuple[int, ...]) -> int:
    """house:master's choice, or house:medium's without the extra. Call it in a thread."""
    with _one_at_a_time:
        if engine := _engine():
            return engine.search(rules, moves, nodes=_NODES)[0].move
        return medium_move(Position.from_moves(moves, rules), Random(0))


@cache
def _engine() -> Engine | None:
    try:
        return load_analyser("a hint")
    except ExtraMissing:
        return None
