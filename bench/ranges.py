"""How often the table's 95 % ranges hold the truth, in simulated round robins.

Each bot has a rating, and each opening favours one side by a chance amount. A bot's true score is
its expected score over all openings, which is worked out exactly.

    python -m bench.ranges
"""

import itertools
import math
from random import Random
from typing import NamedTuple

from sttt_server.domain import ranges

_OPENING_BIASES = (-120, -40, 40, 120, 200)  # in Elo, for the side that moves first
_DRAW_MARGIN = 60


class Field(NamedTuple):
    teams: int
    games_per_pairing: int
    elo_spread: float
    repeats: int = 1  # how often each pair of games is played again, move for move


class Coverage(NamedTuple):
    scores: float
    places: float
    margin: float


FIELDS = [
    Field(2, 200, 100),
    Field(8, 30, 0),
    Field(8, 30, 200),
    Field(8, 30, 600),
    Field(8, 2, 200),
    Field(8, 30, 200, repeats=5),
    Field(30, 8, 0),
    Field(30, 8, 300),
    Field(100, 2, 300),
]


def _chances(lead: float) -> tuple[float, float]:
    """Of a win, and of a win or a draw."""
    return 1 / (1 + 10 ** ((_DRAW_MARGIN - lead) / 400)), 1 / (
        1 + 10 ** ((-_DRAW_MARGIN - lead) / 400)
    )


def _expected(lead: float) -> float:
    chances = [_chances(lead + side * bias) for bias in _OPENING_BIASES for side in (1, -1)]
    return math.fsum(map(sum, chances)) / len(chances) / 2


def _play(lead: float, field: Field, chance: Random) -> list[float]:
    points: list[float] = []
    for _ in range(field.games_per_pairing // 2 // field.repeats):
        bias = chance.choice(_OPENING_BIASES)
        rolls = [(chance.random(), _chances(lead + side * bias)) for side in (1, -1)]
        points += [
            ((roll < win) + (roll < draw)) / 2 for roll, (win, draw) in rolls
        ] * field.repeats
    return points


def coverage(field: Field, events: int, chance: Random) -> Coverage:
    scores = places = margin = 0.0
    for _ in range(events):
        ratings = [chance.gauss(0, field.elo_spread or 1e-3) for _ in range(field.teams)]
        played: list[list[ranges.Series]] = [[] for _ in ratings]
        truth = [0.0] * field.teams
        for one, other in itertools.combinations(range(field.teams), 2):
            lead = ratings[one] - ratings[other]
            points, expected = _play(lead, field, chance), _expected(lead)
            distinct = len(points) // field.repeats
            played[one].append(ranges.Series(points, distinct))
            played[other].append(ranges.Series([1 - each for each in points], distinct))
            truth[one] += expected / (field.teams - 1)
            truth[other] += (1 - expected) / (field.teams - 1)
        found = [ranges.score_range(own) for own in played]
        for true, (low, high), (best, worst) in zip(
            truth, found, ranges.possible_places(found), strict=True
        ):
            scores += low <= true <= high
            places += best <= 1 + sum(other > true for other in truth) <= worst
            margin += (high - low) / 2
    return Coverage(*(total / events / field.teams for total in (scores, places, margin)))


def main() -> None:
    print("teams  games  Elo spread  repeats  score held  place held  mean margin")
    for field in FIELDS:
        found = coverage(field, events=4000 // field.teams, chance=Random(1))
        print("{:5}  {:5}  {:10}  {:7}".format(*field), *(f"{one:11.1%}" for one in found))


if __name__ == "__main__":
    main()
