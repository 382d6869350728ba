"""Glicko-2, after Mark Glickman's description of the system."""

import math
from collections.abc import Sequence
from typing import NamedTuple

SCALE = 173.7178
TAU = 0.75
PROVISIONAL_DEVIATION = 110.0
MIN_DEVIATION = 30.0  # or a bot that plays all day could never move again
MAX_DEVIATION = 350.0
MAX_VOLATILITY = 0.1
PERIOD_MS = 5 * 86_400_000


class Glicko(NamedTuple):
    rating: float = 1500.0
    deviation: float = MAX_DEVIATION
    volatility: float = 0.06


def update(
    player: Glicko, games: Sequence[tuple[float, float, float]], *, tau: float, periods: float
) -> Glicko:
    """Each game is the opponent's rating, its deviation, and the player's score."""
    phi = player.deviation / SCALE
    information = surprise = 0.0
    for rating, deviation, score in games:
        weight = 1 / math.sqrt(1 + 3 * (deviation / SCALE / math.pi) ** 2)
        lead = weight * (player.rating - rating) / SCALE
        expected = 1 / (1 + math.exp(-max(-30, min(30, lead))))
        information += weight**2 * expected * (1 - expected)
        surprise += weight * (score - expected)
    volatility = _volatility(phi, player.volatility, 1 / information, surprise / information, tau)
    phi = 1 / math.sqrt(1 / (phi**2 + periods * volatility**2) + information)
    return Glicko(player.rating + SCALE * phi**2 * surprise, SCALE * phi, volatility)


def _volatility(phi: float, sigma: float, variance: float, delta: float, tau: float) -> float:
    """Finds the root by the Illinois method."""
    start = math.log(sigma**2)

    def slope(x: float) -> float:
        spread = phi**2 + variance + math.exp(x)
        return math.exp(x) * (delta**2 - spread) / (2 * spread**2) - (x - start) / tau**2

    if delta**2 > phi**2 + variance:
        new = math.log(delta**2 - phi**2 - variance)
    else:
        new = start - tau
        while slope(new) < 0:
            new -= tau
    old, old_slope, new_slope = start, slope(start), slope(new)
    while abs(new - old) > 1e-6:
        guess = old + (old - new) * old_slope / (new_slope - old_slope)
        guess_slope = slope(guess)
        if guess_slope * new_slope <= 0:
            old, old_slope = new, new_slope
        else:
            old_slope /= 2
        new, new_slope = guess, guess_slope
    return math.exp(old / 2)


def after_idling(player: Glicko, idle_ms: int) -> Glicko:
    """A rating grows less certain while its owner does not play."""
    growth = max(0, idle_ms) / PERIOD_MS * (player.volatility * SCALE) ** 2
    return player._replace(deviation=min(MAX_DEVIATION, math.sqrt(player.deviation**2 + growth)))


def after_game(player: Glicko, opponent: Glicko, score: float) -> Glicko:
    new = update(player, [(opponent.rating, opponent.deviation, score)], tau=TAU, periods=0)
    return Glicko(
        new.rating, max(MIN_DEVIATION, new.deviation), min(MAX_VOLATILITY, new.volatility)
    )
