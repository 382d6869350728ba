"""house:1 to house:10, each of which scores 70 to 85 % against the one below.

A level searches a fixed amount, and overrates each move by a random amount up to its `error`. So it
varies its games, but never plays a move that it can see to be much worse than another.
"""

from random import Random
from typing import NamedTuple

from ..turn import BotFunction, Turn
from .medium import medium_move
from .search import Engine


class Level(NamedTuple):
    nodes: int
    error: float


# After a change here, or to either search or the weights, run `python -m bench.strength ladder`.
LADDER = {
    # house:medium's search. The error is in its units, in which a small board is worth about 0.4.
    "1": Level(nodes=1, error=1.8),
    "2": Level(nodes=1, error=0.6),
    "3": Level(nodes=30, error=0.7),
    "4": Level(nodes=70, error=0.44),
    "5": Level(nodes=200, error=0.24),
    # The analyser's search. The error is in expected points.
    "6": Level(nodes=3, error=0.06),
    "7": Level(nodes=9, error=0.06),
    "8": Level(nodes=28, error=0.05),
    "9": Level(nodes=130, error=0.04),
    "10": Level(nodes=900, error=0.03),
}


def plain_level(level: Level, random: Random) -> BotFunction:
    return lambda turn: medium_move(turn.position, random, positions=level.nodes, error=level.error)


def network_level(level: Level, random: Random, engine: Engine) -> BotFunction:
    def choose_move(turn: Turn) -> int:
        candidates = engine.search(turn.rules, turn.moves, nodes=level.nodes)
        if candidates[0].proof:
            return candidates[0].move
        hopeful = [one for one in candidates if one.proof != "loss"]
        return max(hopeful, key=lambda one: one.score + random.uniform(0, level.error)).move

    return choose_move


def tree_size(level: Level) -> int:
    """Enough for one search beside a kept tree, which may fill half. A node has up to 81 moves."""
    return 2 * 81 * (level.nodes + 1)
