"""The built-in opponents: house:1 to house:10 and the named ones."""

import threading
from functools import partial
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
    from .analyser import Analyser
    from .master import Master
    from .network import Network
    from .strong import Strong

# So that house:master's games differ: up to a ply, the most points by which it overrates a move.
_VARIETY = ((4, 0.03), (16, 0.006))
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
        return network_level(settings, random, load_analyser(f"house:{level}", tree_size(settings)))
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
            return _unless_forced(partial(_strong_move, Strong(seed), nodes))
    return master_bot(random, nodes)


def load_analyser(feature: str, max_nodes: int | None = None) -> "Analyser":
    """Takes some seconds the first time on a machine, while the search is compiled."""
    with _loading:
        with needing("engine", feature):
            from .analyser import MAX_NODES, Analyser
        return Analyser(max_nodes=max_nodes or MAX_NODES)


def master_bot(random: Random, nodes: int | None, network: "Network | None" = None) -> BotFunction:
    """With a number of nodes the analyser plays, since hosts' yardsticks count in its nodes."""
    with _loading, needing("engine", "house:master"):
        from .analyser import Analyser
        from .master import Master

        if nodes:
            return _unless_forced(partial(_analysed_move, Analyser(network), nodes, random))
        return _unless_forced(partial(_timed_move, Master(network), random))


def _timed_move(engine: "Master", random: Random, turn: Turn) -> int:
    bonus = _variety(random, turn)
    return engine.best_move(turn.rules, turn.moves, seconds=_seconds(turn), bonus=bonus)


def _analysed_move(engine: Engine, nodes: int, random: Random, turn: Turn) -> int:
    bonus = _variety(random, turn)
    candidates = engine.search(turn.rules, turn.moves, nodes=nodes)
    if not any(bonus.values()):
        return candidates[0].move
    return max(candidates, key=lambda one: one.score + bonus[one.move]).move


def _variety(random: Random, turn: Turn) -> dict[int, float]:
    most = next((most for plies, most in _VARIETY if turn.ply < plies), 0)
    return {move: random.uniform(0, most) for move in turn.legal}


def _strong_move(engine: "Strong", nodes: int | None, turn: Turn) -> int:
    limit = {"nodes": nodes} if nodes else {"seconds": _seconds(turn)}
    return engine.search(turn.rules, turn.moves, **limit)[0].move


def _unless_forced(choose_move: BotFunction) -> BotFunction:
    return lambda turn: turn.legal[0] if len(turn.legal) == 1 else choose_move(turn)


def _seconds(turn: Turn) -> float:
    return think_seconds(turn.clock, turn.time_left_ms, turn.ply)
