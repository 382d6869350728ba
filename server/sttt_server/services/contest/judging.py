"""Judging what a worker reports of a game or a test game."""

from typing import NamedTuple

from sttt_protocol import ErrorCode, Outcome, Refusal
from sttt_protocol import messages as m
from sttt_protocol.referee import FlagFell, Referee
from sttt_protocol.rules import other


class Verdict(NamedTuple):
    outcome: Outcome
    crashed: bool = False
    fatal_wait_ms: int | None = None


def play(
    referee: Referee, request: m.ReportMoves | m.ReportTestGame, ply: int
) -> list[tuple[int, int]]:
    """Plays the moves that are new, and gives them. The first reported is at `ply`."""
    known = referee.position.ply - ply
    if known < 0:
        raise Refusal(ErrorCode.STALE_MOVE, f"the game is at ply {referee.position.ply}")
    if len(request.moves) != len(request.spent_ms):
        raise Refusal(ErrorCode.BAD_MESSAGE, "`spent_ms` has one time for each of `moves`")
    new = list(zip(request.moves, request.spent_ms, strict=True))[known:]
    for move, spent_ms in new:
        referee.start_turn(0)
        try:
            referee.judge(referee.position.side, referee.position.ply, move, spent_ms)
        except FlagFell:
            late = f"the move at ply {referee.position.ply} was not in time"
            raise Refusal(ErrorCode.BAD_MESSAGE, late) from None
        referee.record(move, spent_ms)
    decided, forfeit = referee.position.outcome, request.ending and request.ending.forfeit
    if bool(decided) != bool(request.ending and not forfeit):
        problem = "the deciding move comes with an `ending`, and any other ending is a `forfeit`"
        raise Refusal(ErrorCode.BAD_MESSAGE, problem)
    return new


def verdict(referee: Referee, end: m.GameEnding) -> Verdict:
    """After `play` has accepted the report."""
    if not (forfeit := end.forfeit):
        assert referee.position.outcome
        return Verdict(referee.position.outcome)
    if forfeit.fault == "timeout":
        return Verdict(Outcome(other(forfeit.side), "timeout"), fatal_wait_ms=forfeit.waited_ms)
    return Verdict(Outcome(other(forfeit.side), "resign"), crashed=forfeit.fault != "resign")
