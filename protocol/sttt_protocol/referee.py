"""One game with its clocks. Hosted games and local matches are both judged here.

A turn has three steps, so that a caller can store a move before it counts:
`start_turn` when the mover is told, `judge` when its move arrives, and `record`.
Times are milliseconds on any monotonic clock of the caller's.
"""

from collections.abc import Sequence

from .clock import Clock, TimeLeft
from .errors import ErrorCode, Refusal
from .rules import Outcome, Position, Rules, Side, other

LAG_ALLOWANCE_MS = 50


class FlagFell(Exception):
    """The mover's time ran out before its move arrived."""


class Referee:
    __slots__ = ("_left", "clock", "lag_ms", "moves", "position", "spent_ms", "turn_started")

    def __init__(
        self,
        rules: Rules,
        clock: Clock,
        *,
        opening: Sequence[int] = (),
        lag_ms: int = LAG_ALLOWANCE_MS,
    ) -> None:
        self.clock = clock
        self.lag_ms = lag_ms
        self.position = Position.from_moves(opening, rules)
        self.moves = list(opening)
        self.spent_ms: list[int] = []  # for each move after the opening
        self.turn_started: int | None = None  # None while no clock runs
        self._left = [clock.opening_ms, clock.opening_ms]

    def start_turn(self, now: int) -> None:
        """Runs the mover's clock from `now`, which may lie ahead."""
        self.turn_started = now

    @property
    def deadline(self) -> int | None:
        """The last instant at which a move is in time."""
        if self.turn_started is None:
            return None
        return self.turn_started + self._left[self.position.ply & 1] + self.lag_ms

    def time_left(self, now: int | None = None) -> TimeLeft:
        """The clocks at the start of this turn, or at `now`."""
        if now is None or self.turn_started is None or now <= self.turn_started:
            return TimeLeft(*self._left)
        left, mover = self._left.copy(), self.position.ply & 1
        left[mover] = max(0, left[mover] - (now - self.turn_started))
        return TimeLeft(*left)

    def is_repeat(self, side: Side, ply: int, move: int) -> bool:
        """Whether this very move of this side's was already accepted."""
        return ply < len(self.moves) and self.moves[ply] == move and (side == "o") == ply & 1

    def judge(self, side: Side, ply: int, move: int, now: int) -> int:
        """The time to charge for a move. Raises Refusal or FlagFell, and changes nothing."""
        position = self.position
        if position.outcome:
            raise Refusal(ErrorCode.GAME_FINISHED, "the game is over")
        started = self.turn_started
        spent = 0 if started is None or now < started else now - started
        if spent > self._left[position.ply & 1] + self.lag_ms:
            raise FlagFell
        if ply != position.ply:
            raise Refusal(
                ErrorCode.STALE_MOVE,
                f"the move is for ply {ply}, but the game is at ply {position.ply}: "
                "copy `ply` from the latest `your_turn`",
            )
        if (side == "o") != ply & 1:
            raise Refusal(
                ErrorCode.NOT_YOUR_TURN, f"it is {position.side}'s turn: wait for `your_turn`"
            )
        if why := position.why_illegal(move):
            raise Refusal(
                ErrorCode.ILLEGAL_MOVE,
                f"move {move} is illegal: {why}. A move is board * 9 + cell; "
                f"the legal ones are {position.legal}",
            )
        return spent

    def record(self, move: int, spent_ms: int) -> None:
        """Plays a move that `judge` accepted, and stops the clock."""
        mover = self.position.ply & 1
        if len(self.spent_ms) < 2:
            self._left[mover] = self.clock.after_first_move(spent_ms)
        else:
            self._left[mover] = self.clock.after_move(self._left[mover], spent_ms)
        self.position = self.position.play_unchecked(move)
        self.moves.append(move)
        self.spent_ms.append(spent_ms)
        self.turn_started = None

    def timeout(self) -> Outcome:
        """The outcome if the mover's flag falls."""
        return Outcome(other(self.position.side), "timeout")
