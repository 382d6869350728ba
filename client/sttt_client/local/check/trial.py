"""A running bot, and the games in which the checker is its opponent."""

import math
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from random import Random

import trio

from sttt_protocol import Clock, ErrorCode, Outcome, Position, Rules, Side, format_move
from sttt_protocol.referee import LAG_ALLOWANCE_MS, Referee
from sttt_protocol.rules import RULE_SETS, move_at, other, row_and_column

from ...bots.base import BotFailure, IllegalAnswer, Player, Resigned, Seat
from ...bots.wire import WirePlayer
from ...bots.wire_host import WireHost, Writer
from ...tasks import background_tasks
from ..game import LocalGame

_JUDGED_CLOCK = Clock(move_ms=1000)
_QUICK_CLOCK = Clock(move_ms=100)
_LOADING_SECONDS = 120
_THINKING_MS_FOR_A_GAME = 6000  # a whole game at the contests' 100 ms a move
_BANK_PLAYED_OUT_MS = 15_000
_MOVES_TO_COME = 20
_FIRST_WAIT_FOR_SEEK_SECONDS = 2.0
_LATER_WAIT_FOR_SEEK_SECONDS = 0.1
# A local game has no `register` and the like, which a bot is right to send to a server.
_HARMLESS_REFUSALS = (ErrorCode.FORBIDDEN, ErrorCode.REPLACED)


class Subject:
    """The bot under test, the terms that it plays on, and what earlier cases learnt about it."""

    def __init__(
        self, player: Player, *, rules: Rules | None, clock: Clock | None, patience_ms: int
    ) -> None:
        rules, clock = rules or player.written_for_rules, clock or player.written_for_clock
        self.player, self.patience_ms = player, patience_ms
        self.rule_sets = (rules,) if rules else RULE_SETS
        self.judged_clock = clock or _JUDGED_CLOCK
        self.quick_clock = clock or _QUICK_CLOCK  # shown to the bot where time is not judged
        self.wants_warnings = True
        self.takes_openings = player.takes_openings
        self.wait_for_seek_seconds = _FIRST_WAIT_FOR_SEEK_SECONDS


@asynccontextmanager
async def open_trial(subject: Subject, write: Writer) -> AsyncIterator["Trial"]:
    """Runs the bot afresh, so that no case suffers from the one before."""
    async with AsyncExitStack() as stack:
        if isinstance(subject.player, WirePlayer):
            seat = await stack.enter_async_context(subject.player.seat(write=write))
            trial = Trial(subject, seat, seat.host)
            stack.push_async_callback(seat.host.end_program)
            tasks = await stack.enter_async_context(background_tasks())
            tasks.start_soon(trial.watch_for_refusals)
        else:
            trial = Trial(subject, await stack.enter_async_context(subject.player.seat(seed=0)))
        try:
            yield trial
            trial.raise_if_refused()
        except BotFailure as failure:
            trial.explain(failure)
            raise


class Trial:
    def __init__(self, subject: Subject, seat: Seat, host: WireHost | None = None) -> None:
        self.subject = subject
        self.seat = seat
        self.host = host
        self.random = Random(0)
        self.latest: Game | None = None
        self.last_ending: Outcome | None = None
        self._games = 0

    async def prepare(self) -> None:
        with trio.move_on_after(_LOADING_SECONDS):
            return await self.seat.prepare()
        raise BotFailure(f"it was still loading after {_LOADING_SECONDS} s")

    async def start(
        self,
        side: Side,
        *,
        rules: Rules | None = None,
        opening: Sequence[int] = (),
        timed: bool = False,
        alongside: bool = False,
    ) -> "Game":
        """With `alongside`, the bot is in a game already and is not asked whether it wants more."""
        subject = self.subject
        if not alongside:
            self.latest = None
            await self.prepare()
        self.raise_if_refused()
        referee = Referee(
            rules or subject.rule_sets[0],
            subject.judged_clock if timed else subject.quick_clock,
            opening=opening,
            lag_ms=LAG_ALLOWANCE_MS if timed else subject.patience_ms,
        )
        self._games += 1
        self.latest = game = Game(self, f"check-{self._games}", referee, side, timed=timed)
        await game.start(side, "checker")
        return game

    async def start_from(self, opening: Sequence[int], rules: Rules | None = None) -> "Game":
        """A game in which the bot is to move after `opening`."""
        return await self.start("o" if len(opening) % 2 else "x", rules=rules, opening=opening)

    async def settle(self) -> bool:
        """Sees what a `tcp:` bot does when its game is over: True if it seeks another."""
        host = self.host
        if host is None or host.process is None:
            return True
        process = host.process
        with trio.move_on_after(self.subject.wait_for_seek_seconds):
            await host.wait_until(lambda: host.seeks)
        self.raise_if_refused()
        if process.returncode:
            raise host.failure(f"when its game was over, {process.how_it_ended()}")
        if host.seeks:
            return True
        if process.returncode is None:  # it lingers, and will again
            self.subject.wait_for_seek_seconds = _LATER_WAIT_FOR_SEEK_SECONDS
        await host.end_program()
        return False

    async def watch_for_refusals(self) -> None:
        """A server would refuse the message and let the clock run; the checker stops at once."""
        while True:
            await trio.sleep(0.02)
            try:
                self.raise_if_refused()
            except BotFailure as failure:
                self.explain(failure)
                raise

    def raise_if_refused(self) -> None:
        host = self.host
        if host is None or all(each.code in _HARMLESS_REFUSALS for each in host.refusals):
            return
        failure = host.failure("it sent a message that a server refuses")
        if self.latest and host.refusals[-1].code == ErrorCode.ILLEGAL_MOVE:
            failure.problem += _numbering_hint(self.latest.position, host.received[-1].get("move"))
        raise failure

    def explain(self, failure: BotFailure) -> None:
        """Adds where the failure happened."""
        if self.last_ending:
            result, reason = self.last_ending
            failure.add_note(f"Its last finished game had the result {result}, by {reason}.")
        if (game := self.latest) and not game.over:
            position = game.position
            moves = " ".join(map(format_move, game.referee.moves)) or "none"
            failure.add_note(
                f"It plays {game.side} under the {position.rules} rules, "
                f"at move {position.ply + 1}.\n"
                f"Moves so far: {moves}\n{position}\nLegal moves: {position.legal}"
            )


class Game(LocalGame):
    """The bot has the one seat, and the checker plays the other side."""

    def __init__(
        self, trial: Trial, game_id: str, referee: Referee, side: Side, *, timed: bool
    ) -> None:
        super().__init__(game_id, referee, {side: trial.seat})
        self.side = side
        self.over = self.resigned = False
        self.free_moves = 0
        self.spent_ms: list[int] = []
        self._trial, self._timed = trial, timed

    async def play(self, turns: float = math.inf) -> None:
        """Until the bot has had so many turns, the game ends, or the bot has thought for long."""
        while turns and not self.position.outcome and not self._has_thought_enough():
            if self.position.side != self.side:
                self.record(self._opponents_move())
                continue
            try:
                await self._bot_moves()
            except Resigned:
                self.resigned = True
                return
            turns -= 1

    def _has_thought_enough(self) -> bool:
        """Not while, at its pace, it is about to lose on time: that is what a timed game is for."""
        if sum(self.spent_ms) < _THINKING_MS_FOR_A_GAME:
            return False
        increment_ms = self._trial.subject.judged_clock.increment_ms
        if not self._timed or increment_ms is None:
            return True
        needed_ms = (self.spent_ms[-1] - increment_ms) * _MOVES_TO_COME
        return self.referee.left[self.side] >= min(needed_ms, _BANK_PLAYED_OUT_MS)

    async def finish(self, outcome: Outcome | None = None) -> None:
        """If neither the board nor `outcome` decides the game, the checker resigns."""
        if self.resigned:
            outcome = Outcome(other(self.side), "resign")
        outcome = self.position.outcome or outcome or Outcome(self.side, "resign")
        self.over, self._trial.last_ending = True, outcome
        await self.end(outcome)

    def _opponents_move(self) -> int:
        """At random, but it gives the bot a free move when it can."""
        position = self.position
        freeing = [move for move in position.legal if position.closed >> move % 9 & 1]
        return self._trial.random.choice(freeing or position.legal)

    async def _bot_moves(self) -> None:
        position = self.position
        try:
            await self.play_turn()
        except IllegalAnswer as failure:
            hint = _order_hint if self._trial.subject.player.written_for_clock else _numbering_hint
            failure.problem += "" if failure.move is None else hint(position, failure.move)
            raise
        self.free_moves += position.ply > 0 and position.target is None
        self.spent_ms.append(self.referee.spent_ms[-1])

    def timeout_problem(self) -> str:
        allowed_ms = self.referee.left[self.side]
        return f"it had {allowed_ms} ms, and had not moved after {self.waited_ms} ms"


def _order_hint(position: Position, move: int) -> str:
    """A contest's bot names a row and a column, and each contest has its own order."""
    row, column = row_and_column(move)
    if position.target is not None and move_at(column, row) in position.legal:
        return "\nIt would be legal with the row and the column swapped."
    return ""


def _numbering_hint(position: Position, move: object) -> str:
    if isinstance(move, int) and 0 <= move <= 80 and position.target is not None:
        row, column = divmod(move, 9)
        if move_at(row, column) in position.legal:
            return "\nIt would be legal as row * 9 + column, but a move is board * 9 + cell."
    return ""
