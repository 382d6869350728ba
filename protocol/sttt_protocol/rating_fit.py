"""One joint fit of everybody's Elo rating to all the games among them.

The model is Bradley and Terry's, with a draw as half a win. Each player is also given one drawn
game against an average opponent, so that a perfect score, or a group that has met nobody else,
has a finite rating. The order of the games does not matter.

Errors come from the curvature of the likelihood. They are scaled by how much the scores of whole
batches (pairs of games, as a rule) really vary, so draws, and pairs that the first mover always
splits, narrow them.
"""

import math
from collections.abc import Collection, Hashable, Iterable
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

P = TypeVar("P", bound=Hashable)

_ELO = 400 / math.log(10)
_Z_95 = 1.959964
_PRIOR_GAMES = 1.0
_PRIOR_VARIANCE = 1.0  # as much as four games of wins and losses, until real ones outweigh it

_Floats = NDArray[np.float64]


class Batch(NamedTuple, Generic[P]):
    """It happened `times` times that `first` took `points` from `games` games against `second`."""

    first: P
    second: P
    games: int
    points: float
    times: int = 1


class Estimate(NamedTuple):
    """In Elo points from the players' mean. `error` is half the width of the 95 % range."""

    rating: float
    error: float


def fit(batches: Iterable[Batch[P]], wanted: Collection[P] | None = None) -> dict[P, Estimate]:
    """For those who have played. Only those that are `wanted` get an estimate.

    The others' games count in full, but the errors take their ratings as known.
    """
    played = [one for one in batches if one.games and one.times and one.first != one.second]
    if not played:
        return {}
    index: dict[P, int] = {}
    sides = [index.setdefault(player, len(index)) for one in played for player in one[:2]]
    sizes, points, times = np.array([one[2:] for one in played], dtype=float).T
    games = _Games(np.array(sides[::2]), np.array(sides[1::2]), sizes * times, points * times)
    strengths = _most_likely(games, len(index))

    shares = _expected(strengths[games.first] - strengths[games.second])
    seen = _PRIOR_VARIANCE + times @ (points - sizes * shares) ** 2
    expected = _PRIOR_VARIANCE + games.played @ (shares * (1 - shares))
    shown = [player for player in index if wanted is None or player in wanted]
    variances = _variances(games, strengths, [index[player] for player in shown])
    ratings = _ELO * (strengths - strengths.mean())
    errors = _ELO * _Z_95 * np.sqrt(variances * max(seen, 0) / expected)
    return {
        player: Estimate(float(ratings[index[player]]), float(error))
        for player, error in zip(shown, errors, strict=True)
    }


class _Games(NamedTuple):
    """For each batch: its two players' numbers, its games, and the first one's points."""

    first: NDArray[np.int64]
    second: NDArray[np.int64]
    played: _Floats
    points: _Floats

    def by_player(self, to_first: _Floats, to_second: _Floats, players: int) -> _Floats:
        totals = np.bincount(self.first, to_first, players)
        return np.asarray(totals + np.bincount(self.second, to_second, players), dtype=float)


def _expected(lead: _Floats) -> _Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(lead / 2), dtype=float)


def _slopes(games: _Games, strengths: _Floats) -> tuple[_Floats, _Floats, _Floats]:
    """The log-likelihood's gradient, and its curvature for each player and for each batch."""
    prior, players = _expected(strengths), len(strengths)
    shares = _expected(strengths[games.first] - strengths[games.second])
    surplus, weights = games.points - games.played * shares, games.played * shares * (1 - shares)
    gradient = _PRIOR_GAMES * (0.5 - prior) + games.by_player(surplus, -surplus, players)
    own = _PRIOR_GAMES * prior * (1 - prior) + games.by_player(weights, weights, players)
    return gradient, own, weights


def _most_likely(games: _Games, players: int) -> _Floats:
    """Newton's method, in steps short enough not to overshoot."""
    strengths = np.zeros(players)
    for _ in range(200):
        step = _solve(games, *_slopes(games, strengths))
        longest = np.abs(step).max()
        strengths += step / max(1.0, longest)
        if longest < 1e-4:
            break
    return strengths


def _solve(games: _Games, rest: _Floats, own: _Floats, weights: _Floats) -> _Floats:
    """The Newton step for the gradient `rest`, by conjugate gradients: most pairs never met."""
    step, direction = np.zeros(len(rest)), rest / own
    size = float(rest @ direction)
    enough = max(size * 1e-8, 1e-18)
    for _ in range(2 * len(rest)):
        if size <= enough:
            break
        pulls = weights * direction[games.second], weights * direction[games.first]
        image = own * direction - games.by_player(*pulls, len(rest))
        length = size / (direction @ image)
        step, rest = step + length * direction, rest - length * image
        before, size = size, float(rest @ (rest / own))
        direction = rest / own + size / before * direction
    return step


def _variances(games: _Games, strengths: _Floats, shown: list[int]) -> _Floats:
    """Of each of those shown, less their mean: where the whole scale lies is nobody's error."""
    _, own, weights = _slopes(games, strengths)
    place = np.full(len(strengths), -1)
    place[shown] = range(len(shown))
    first, second = place[games.first], place[games.second]
    both = (first >= 0) & (second >= 0)
    links = np.zeros((len(shown), len(shown)))
    np.add.at(links, (first[both], second[both]), weights[both])
    covariance = np.linalg.inv(np.diag(own[shown]) - links - links.T)
    variances = covariance.diagonal()
    if len(shown) > 1:
        variances = variances - 2 * covariance.mean(axis=0) + covariance.mean()
    return np.asarray(variances, dtype=float)
