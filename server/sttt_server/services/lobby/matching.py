"""The game that follows a seek or a challenge, with the terms that were left out filled in."""

import random
from typing import cast

from sttt_protocol import Rules
from sttt_protocol.clock import DEFAULT_CLOCK

from ...domain.seeking import first_plays_x
from ...store.base import Transaction
from ..records import games
from ..records.players import Player


def start_game(
    tx: Transaction,
    opponents: tuple[Player, Player],
    sides: tuple[str, str],
    *,
    rules: str,
    clock: str,
    rated: bool,
    opening: bytes = b"",
    room: str | None = None,
) -> int:
    first, second = opponents
    as_listed = first_plays_x(sides, (first.balance, second.balance), random.random() < 0.5)
    x, o = (first, second) if as_listed else (second, first)
    timing = games.read_clock(clock) if clock else DEFAULT_CLOCK
    chosen = cast(Rules, rules or "standard")
    return games.start(tx, x, o, chosen, timing, rated=rated, opening=opening, room=room)
