"""The built-in opponents: house:1 to house:10 and the named ones."""

import threading
from random import Random
from typing import TYPE_CHECKING

from sttt_protocol.levels import ENGINE_LEVELS, parse_level

from ..errors import needing
from ..turn import BotFunction, Turn
from .easy import easy_move
from .ladder import LADDER, network_level, plain_level, tree_size
from .medium import medium_move
from .search import Engine
from .timing import think_seconds

if TYPE_CHECKING:
    from .master import Master

_VARIED_PLIES = 4
_NEARLY_AS_GOOD = 0.015
_loading = threading.Lock()  # so that seats which start together share one copy of the weights


def house_bot(level: str, seed: int | None = None) -> BotFunction:
    """A bot function, ready to play: make it before a clock runs, and one for each live game.

    With a number of nodes it ignores the clock. Raises ValueError and ExtraMissing.
    """
    level, nodes = parse_level(level)
    random = Random(seed)
    if settings := LADDER.get(level):
        if level not in ENGINE_LEVELS:
            return plain_level(settings, random)
        return network_level(settings, random, load_master(f"house:{level}", tree_size(settings)))
    match level:
        case "random":
            return lambda turn: random.choice(turn.legal)
        case "easy":
            return lambda turn: easy_move(turn.position, random)
        case "medium" if nodes:
            return lambda turn: medium_move(turn.position, random, positions=nodes)
        case "medium":
            return lambda turn: medium_move(turn.position, random, _seconds(turn) / 2)
        case "strong":
            with _loading, needing("engine", "house:strong"):
                from .strong import Strong
            return searching_bot(Strong(seed), nodes)
    return searching_bot(load_master("house:master"), nodes, random)


def load_master(feature: str, max_nodes: int | None = None) -> "Master":
    """Takes some seconds the first time on a machine, while the search is compiled."""
    with _loading:
        with needing("engine", feature):
            from .master import MAX_NODES, Master
        return Master(max_nodes=max_nodes or MAX_NODES)


def searching_bot(engine: Engine, nodes: int | None, variety: Random | None = None) -> BotFunction:
    """`variety` is for an engine with no chance in it, which would open every game alike."""

    def choose_move(turn: Turn) -> int:
        if len(turn.legal) == 1:
            return turn.legal[0]
        limit = {"nodes": nodes} if nodes else {"seconds": _seconds(turn)}
        candidates = engine.search(turn.rules, turn.moves, **limit)
        if variety and turn.ply < _VARIED_PLIES:
            least = candidates[0].score - _NEARLY_AS_GOOD
            return variety.choice([c.move for c in candidates if c.score >= least])
        return candidates[0].move

    return choose_move


def _seconds(turn: Turn) -> float:
    return think_seconds(turn.clock, turn.time_left_ms, turn.ply)
