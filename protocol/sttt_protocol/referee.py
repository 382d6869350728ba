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
    __slots__ = (
        "allowed_ms",
        "clock",
        "lag_ms",
        "left",
        "moves",
        "position",
        "spent_ms",
        "turn_started",
    )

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
        self.left = TimeLeft(clock.opening_ms, clock.opening_ms)  # at the start of this turn
        self.allowed_ms = clock.opening_ms + lag_ms  # the longest that this turn may take

    def clock_of(self, side: Side) -> Clock:
        return self.clock

    def start_turn(self, now: int) -> None:
        """Runs the mover's clock from `now`, which may lie ahead."""
        self.turn_started = now

    @property
    def deadline(self) -> int | None:
        """The last instant at which a move is in time."""
        if self.turn_started is None:
            return None
        return self.turn_started + self.allowed_ms

    def time_left(self, now: int | None = None) -> TimeLeft:
        """The clocks at the start of this turn, or at `now`."""
        if now is None or self.turn_started is None or now <= self.turn_started:
            return self.left
        left, mover = [self.left.x, self.left.o], self.position.ply & 1
        left[mover] = max(0, left[mover] - (now - self.turn_started))
        return TimeLeft(*left)

    def final_time_left(self, reason: str | None, waited_ms: int | None) -> TimeLeft:
        """The clocks of a game that ended for `reason`, `waited_ms` into this turn."""
        self.start_turn(0)
        return self.time_left(self.allowed_ms if reason == "timeout" else waited_ms)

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
        if spent > self.allowed_ms:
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
        position, left = self.position, self.left
        if len(self.spent_ms) < 2:
            kept = self.clock.after_first_move(spent_ms)
        else:
            kept = self.clock.after_move(self.allowed_ms - self.lag_ms, spent_ms)
        if position.ply & 1:
            self.left, self.allowed_ms = TimeLeft(left.x, kept), left.x + self.lag_ms
        else:
            self.left, self.allowed_ms = TimeLeft(kept, left.o), left.o + self.lag_ms
        self.position = position.play_unchecked(move)
        self.moves.append(move)
        self.spent_ms.append(spent_ms)
        self.turn_started = None

    def timeout(self) -> Outcome:
        """The outcome if the mover's flag falls."""
        return Outcome(other(self.position.side), "timeout")
