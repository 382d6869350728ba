"""Games to test with: the published vectors, and seeded random ones."""

import json
from importlib.resources import files
from random import Random

from sttt_protocol import Position

VECTORS = json.loads((files("sttt_spec") / "vectors" / "rules.json").read_text())


def random_game(seed, rules="standard"):
    """The moves of a whole game."""
    random, position, moves = Random(seed), Position(rules), []
    while not position.outcome:
        moves.append(random.choice(position.legal))
        position = position.play(moves[-1])
    return moves


def positions_of(moves, rules="standard"):
    """Every position of a game, from the empty board to the last."""
    positions = [Position(rules)]
    for move in moves:
        positions.append(positions[-1].play(move))
    return positions
