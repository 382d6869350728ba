"""The one mirror of a game on a server, as a bot, a person or a spectator knows it."""

import time
from collections.abc import Callable
from typing import Self

import msgspec

from sttt_protocol import GameRecord, Position, Side, TimeLeft
from sttt_protocol import messages as m
from sttt_protocol.clock import NO_CLOCK
from sttt_protocol.messages.base import is_name
from sttt_protocol.referee import Referee
from sttt_protocol.rules import SIDES

DETAILS = "details"


class GameView:
    """`side` is the viewer's own, if they play. The clocks run on between the server's words."""

    def __init__(
        self,
        record: GameRecord,
        side: Side | None = None,
        time_left: TimeLeft | None = None,
        now: Callable[[], float] = time.monotonic,
    ) -> None:
        self.record = record
        self.side = side
        self.position = Position.from_moves(record.moves, record.rules)
        self.draw_offer: Side | None = None
        self.continues: str | None = None  # the game in which a move was taken back
        self.continued_in: str | None = None
        self.outages: list[m.Incident] = []
        self.ratings: dict[Side, m.RatingChange | None] = {}
        self.listed_ratings: dict[Side, m.Rating | None] = {}  # as they were before this game
        self.labels: dict[str, str] = {}  # as in a message
        self._time_left = time_left
        self._now = now
        self._ticking_since: float | None = None  # it lies ahead while the clock is held

    @classmethod
    def from_state(cls, state: m.GameState, now: Callable[[], float] = time.monotonic) -> Self:
        record = GameRecord(
            game=state.game,
            x=state.x,
            o=state.o,
            rules=state.rules,
            clock=state.clock,
            moves=list(state.moves),
            rated=state.rated,
            tournament=state.tournament,
            opening_plies=state.opening_plies or None,
            spent_ms=[0] * state.opening_plies,
        )
        game = cls(record, state.side, state.time_left, now)
        game.labels, game.continues = state.labels, state.continues
        game._set_clocks(state.time_left, state.clock_waits_ms)
        return game

    @classmethod
    def at_ply(cls, record: GameRecord, ply: int) -> Self:
        """A stored game as it stood after so many moves."""
        so_far = msgspec.structs.replace(
            record, moves=record.moves[:ply], spent_ms=record.spent_ms[:ply]
        )
        if ply < len(record.moves):
            so_far.result = so_far.reason = so_far.fatal_wait_ms = so_far.last_wait_ms = None
        if record.clock is None or len(record.spent_ms) != len(record.moves):
            return cls(so_far)
        set_moves = record.opening_plies or 0
        referee = Referee(record.rules, record.clock, opening=so_far.moves[:set_moves])
        for move, spent in zip(so_far.moves[set_moves:], so_far.spent_ms[set_moves:], strict=True):
            referee.record(move, spent)
        waited_ms = so_far.fatal_wait_ms or so_far.last_wait_ms
        return cls(so_far, time_left=referee.final_time_left(so_far.reason, waited_ms))

    @property
    def id(self) -> str:
        return self.record.game

    @property
    def live(self) -> bool:
        return self.record.result is None and self.position.outcome is None

    @property
    def taken_back(self) -> bool:
        """It has ended only to make way for a game from an earlier position."""
        return self.record.reason == "taken_back"

    @property
    def my_turn(self) -> bool:
        return self.live and self.position.side == self.side

    @property
    def played(self) -> int:
        """The moves that the players have made, after any opening."""
        return self.position.ply - (self.record.opening_plies or 0)

    @property
    def beginning(self) -> bool:
        """Whether a side has yet to make its first move."""
        return self.played < 2 and not self.continues

    @property
    def clock_waits(self) -> bool:
        """Whether the server holds the mover's clock."""
        return self._ticking_since is not None and self._ticking_since > self._now()

    @property
    def turn_given_back(self) -> bool:
        """Whether the server has stopped in this turn, and so started its clock again."""
        turn = self.position.ply, self.position.side
        return self.live and any((one.ply, one.side) == turn for one in self.outages)

    @property
    def i_have_moved(self) -> bool:
        return self.played > (self.position.side == self.side)

    @property
    def last_move(self) -> int | None:
        return self.record.moves[-1] if self.record.moves else None

    @property
    def opponent(self) -> str:
        return self.name("o" if self.side == "x" else "x")

    @property
    def opponent_label(self) -> str:
        return self.label("o" if self.side == "x" else "x")

    def name(self, side: Side) -> str:
        return self.record.x if side == "x" else self.record.o

    def label(self, side: Side) -> str:
        """The name to print."""
        return self.labels.get(self.name(side), self.name(side))

    @property
    def labelled_record(self) -> GameRecord:
        """The record to print."""
        return msgspec.structs.replace(self.record, x=self.label("x"), o=self.label("o"))

    def time_left_ms(self, side: Side) -> int | None:
        if self.record.reason == "timeout" and self.record.result != side:
            return 0
        if self._time_left is None or self.record.clock == NO_CLOCK:
            return None
        if side != self.position.side or self._ticking_since is None:
            return self._time_left[side]
        spent_ms = int(max(0, self._now() - self._ticking_since) * 1000)
        return max(0, self._time_left[side] - spent_ms)

    def ask_for_details(self, send: Callable[[m.Request], None]) -> None:
        """The ratings, and what the record says of moves and outages that passed unseen.

        The replies are for `apply`. A refusal has DETAILS as its `re`, and does no harm.
        """
        for name in filter(is_name, map(self.name, SIDES)):
            send(m.GetPlayer(name, id=DETAILS))
        send(m.GetGame(game=self.id, id=DETAILS))

    def rating_text(self, side: Side) -> str:
        """`?` marks a provisional one. After a rated game, the new rating and the change."""
        if change := self.ratings.get(side):
            return f"{change.after:.0f} ({change.after - change.before:+.0f})"
        if listed := self.listed_ratings.get(side):
            return f"{listed.rating:.0f}{'?' * listed.provisional}"
        return "not yet rated" if self.record.rated and side in self.listed_ratings else ""

    def stop_clocks(self) -> None:
        if self._time_left is not None:
            self._time_left = TimeLeft(self.time_left_ms("x") or 0, self.time_left_ms("o") or 0)
        self._ticking_since = None

    def apply(self, event: m.Event) -> bool:
        """Whether the event was news of this game."""
        if event.re == DETAILS:
            self._take_details(event)
            return False
        if getattr(event, "game", None) != self.id or self.record.result:
            return False
        match event:
            case m.Moved() if event.ply == self.position.ply + 1:
                if self.draw_offer != self.position.side:
                    self.draw_offer = None
                self.position = self.position.play(event.move)
                if event.spent_ms is not None and len(self.record.spent_ms) == event.ply - 1:
                    self.record.spent_ms.append(event.spent_ms)
                self.record.moves.append(event.move)
                self._set_clocks(event.time_left)
            case m.YourTurn() if event.ply > self.position.ply:  # a turn says all by itself
                self.record.moves = list(event.moves)
                self.position = Position.from_moves(event.moves, event.rules)
                self._set_clocks(event.time_left)
            case m.GameOver():
                self._ticking_since, self.continued_in = None, event.continued_in
                self._time_left = event.time_left or self._time_left
                self.record.result, self.record.reason = event.result, event.reason
                self.record.crashed, self.record.unrated = event.crashed, event.unrated
                self.ratings = {"x": event.x_rating, "o": event.o_rating}
                self.draw_offer = None
            case m.Clocks() if event.ply == self.position.ply:
                self._set_clocks(event.time_left, event.clock_waits_ms)
            case m.DrawOffered():
                self.draw_offer = event.side
            case m.DrawDeclined():
                self.draw_offer = None
            case _:
                return False
        return True

    def _take_details(self, reply: m.Event) -> None:
        if isinstance(reply, m.Player):
            listed = next((r for r in reply.ratings if r.rules == self.record.rules), None)
            self.listed_ratings |= {s: listed for s in SIDES if self.name(s) == reply.name}
        elif isinstance(reply, m.Game) and reply.record.game == self.id:
            self.record.spent_ms = reply.record.spent_ms[: self.position.ply]
            self.outages = [one for one in reply.incidents if one.kind == "outage"]
            self.record.x, self.record.o, self.labels = reply.record.x, reply.record.o, reply.labels

    def _set_clocks(self, time_left: TimeLeft, waits_ms: int | None = None) -> None:
        self._time_left = time_left
        self._ticking_since = self._now() + (waits_ms or 0) / 1000 if self.live else None
