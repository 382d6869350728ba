"""How far a score can be trusted: its 95 % range, and the places that such ranges leave open.

The true score is what a bot would make against the same opponents in a great many games. Three
things decide the range:

- Two games in a row share an opening, with the sides swapped, so the pair is one sample.
- The opponents are not drawn by chance, so only the spread against each one of them is noise.
- A game that repeats another move for move tells nothing new, and counts once.

The range is Wilson's, for the number of coin tosses that would be as noisy. So it stays within
0 and 1, and a bot that has won every game has one too.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Sequence
from typing import NamedTuple, Self

_Z_95 = 1.96
# A few games can agree by luck, so the noise is estimated as if there were this many more pairs,
# between equals who never draw.
_ASSUMED_PAIRS = 2

Game = tuple[float, Hashable]  # a bot's points, and what tells the game from others


class Series(NamedTuple):
    """The games that were played against one opponent."""

    points: Sequence[float]  # in the order of play
    distinct: int  # how many different games these were

    @classmethod
    def of(cls, games: Sequence[Game]) -> Self:
        return cls([points for points, _ in games], len(set(games)))

    @property
    def won_beyond_doubt(self) -> bool:
        return score_range([self]).low > 0.5


class Range(NamedTuple):
    low: float
    high: float


def score_range(all_series: Sequence[Series]) -> Range:
    """As a share of the games played."""
    played = [series for series in all_series if series.points]
    games = sum(len(series.points) for series in played)
    if not games:
        return Range(0.0, 1.0)
    score = sum(sum(series.points) for series in played) / games
    variance = inverse_pairs = 0.0
    for series in played:
        pairs, spread = _noise(series, score)
        weight = (len(series.points) / games) ** 2 / pairs
        variance += weight * spread
        inverse_pairs += weight
    pairs = 1 / inverse_pairs
    seen = pairs * pairs * variance + _ASSUMED_PAIRS / 8
    of_a_coin = pairs * score * (1 - score) + _ASSUMED_PAIRS / 4
    return _wilson(score, tosses=pairs * of_a_coin / seen)


def _noise(series: Series, overall: float) -> tuple[float, float]:
    """How many distinct pairs there were, and the variance of one pair's score."""
    points = series.points
    chunks = [points[start : start + 2] for start in range(0, len(points), 2)]
    pairs = len(chunks) * series.distinct / len(points)
    if pairs >= 2:
        scores = [sum(chunk) / len(chunk) for chunk in chunks]
        mean = sum(scores) / len(scores)
        return pairs, sum((one - mean) ** 2 for one in scores) / len(scores) * pairs / (pairs - 1)
    # One pair has no spread, so its two games stand in for that, or else the other opponents.
    if len(points) == 1:
        return pairs, (points[0] - overall) ** 2
    return pairs, sum((chunk[0] - chunk[-1]) ** 2 / 4 for chunk in chunks) / len(chunks)


def _wilson(score: float, tosses: float) -> Range:
    pull = _Z_95**2 / tosses
    middle = (score + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * score * (1 - score) + pull**2 / 4) / (1 + pull)
    return Range(min(score, max(0.0, middle - margin)), max(score, min(1.0, middle + margin)))


def widest_margin(games: int) -> float:
    """Half the range of a bot that wins half of so many distinct games, and draws none."""
    return _wilson(0.5, games).high - 0.5


def possible_places(ranges: Sequence[Range]) -> list[tuple[int, int]]:
    """The best and the worst place of each. One is surely ahead of another if their ranges do not
    overlap, and a place is settled if its best and its worst are the same."""
    lows, highs = sorted(one.low for one in ranges), sorted(one.high for one in ranges)
    count = len(ranges)
    return [
        (1 + count - bisect_right(lows, one.high), count - bisect_left(highs, one.low))
        for one in ranges
    ]
