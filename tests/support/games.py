"""Whole games to play in tests."""

import random

from sttt_protocol import Position


def random_game(seed, rules="standard"):
    """The moves, and the outcome."""
    chance, position, moves = random.Random(seed), Position(rules), []
    while not position.outcome:
        moves.append(chance.choice(position.legal))
        position = position.play(moves[-1])
    return moves, position.outcome


def game_ending_in(reason):
    return next(game for game in map(random_game, range(1000)) if game[1].reason == reason)
