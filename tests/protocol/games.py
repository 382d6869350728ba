"""Games to test with: the published vectors, and seeded random ones."""

import json
from importlib.resources import files

from sttt_protocol import Position
from tests.support import games

VECTORS = json.loads((files("sttt_spec") / "vectors" / "rules.json").read_text())


def random_game(seed, rules="standard"):
    """The moves of a whole game."""
    return games.random_game(seed, rules)[0]


def positions_of(moves, rules="standard"):
    """Every position of a game, from the empty board to the last."""
    positions = [Position(rules)]
    for move in moves:
        positions.append(positions[-1].play(move))
    return positions
