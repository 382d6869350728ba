"""An opponent who has gone, or has not begun: what to say, and when the game can be claimed."""

import math
import time

from sttt_protocol import messages as m
from sttt_protocol.clock import NO_CLOCK

from ..sdk.game_view import GameView

_FIRST_MOVE_SECONDS = 20


class Absence:
    def __init__(self) -> None:
        self._began: dict[str, float] = {}
        self._claim_at: dict[str, float] = {}  # in each game whose opponent is away

    def hear(self, event: object) -> None:
        match event:
            case m.GameState():  # `presence` follows it if the opponent is still away
                self._began.setdefault(event.game, time.monotonic())
                self._claim_at.pop(event.game, None)
            case m.Presence(connected=False):
                wait = math.inf if event.claim_in_ms is None else event.claim_in_ms / 1000
                self._claim_at[event.game] = time.monotonic() + wait
            case m.Presence() | m.GameOver():
                self._claim_at.pop(event.game, None)

    def is_away(self, game: GameView) -> bool:
        return game.live and game.id in self._claim_at

    def may_claim(self, game: GameView) -> bool:
        return self.is_away(game) and time.monotonic() >= self._claim_at[game.id]

    def describe(self, game: GameView) -> str:
        if self.may_claim(game):
            return f"{game.opponent_label} has left. You may claim the game."
        if self.is_away(game):
            wait = self._claim_at[game.id] - time.monotonic()
            if wait == math.inf:
                return f"{game.opponent_label} has left. The game is left to their clock."
            return f"{game.opponent_label} has left. In {math.ceil(wait)} s you may claim the game."
        waited = time.monotonic() - self._began.get(game.id, math.inf)
        if game.live and not game.my_turn and game.beginning and waited >= _FIRST_MOVE_SECONDS:
            way_out = "" if game.record.tournament else " You may abort."
            return f"{game.opponent_label} has not made a first move.{way_out}"
        return ""


def describe_clock(game: GameView) -> str:
    """What an outage has done to the mover's clock."""
    if game.record.clock == NO_CLOCK:
        return ""
    if game.clock_waits:
        return f"The clock waits for {game.label(game.position.side)}."
    return "The server restarted, and gave back the time spent on this move." * game.turn_given_back
