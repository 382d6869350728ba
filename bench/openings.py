"""Chooses the built-in openings: random ones that house:master finds level under every rule set.

python -m bench.openings > protocol/sttt_protocol/openings.txt
"""

from collections.abc import Iterator
from itertools import islice
from random import Random

from sttt_client.engine import load_analyser
from sttt_protocol import Position, format_move
from sttt_protocol.rules import RULE_SETS, move_at, row_and_column

OPENINGS, PLIES = 200, 4
# The nodes of each look, and how far from a half the mover's expected score may be after it.
LOOKS = ((500, 0.06), (5_000, 0.03))


def images(moves: list[int]) -> Iterator[Position]:
    """The position after these moves, turned and reflected in all eight ways."""
    cells = [row_and_column(move) for move in moves]
    for _ in range(4):
        cells = [(column, 8 - row) for row, column in cells]
        yield Position.from_moves(move_at(row, column) for row, column in cells)
        yield Position.from_moves(move_at(column, row) for row, column in cells)


def level_openings() -> Iterator[list[int]]:
    engine, random, seen = load_analyser("choosing openings"), Random(1), set[Position]()
    while True:
        moves: list[int] = []
        for _ in range(PLIES):
            moves.append(random.choice(Position.from_moves(moves).legal))
        if Position.from_moves(moves) not in seen and all(
            abs(engine.search(rules, moves, nodes=nodes)[0].score - 0.5) <= margin
            for nodes, margin in LOOKS
            for rules in RULE_SETS
        ):
            yield moves
        seen.update(images(moves))


if __name__ == "__main__":
    for opening in islice(level_openings(), OPENINGS):
        print(*map(format_move, opening))
