"""A bot that plays in one of the contests' dialects on its stdin and stdout."""

import trio

from sttt_protocol.errors import quote
from sttt_protocol.rules import other

from ..turn import Turn
from .base import BotFailure, GameEnd, GameStart, IllegalAnswer, StartFailure
from .command import command_name
from .dialects import Dialect
from .launcher import Launcher
from .process import MOST_OUTPUT_BYTES
from .process_seat import ProcessPlayer, ProcessSeat

_START_UP_SECONDS = 2
_GOODBYE_SECONDS = 0.5


class StdioPlayer(ProcessPlayer):
    def __init__(self, dialect: type[Dialect], words: list[str], launcher: Launcher) -> None:
        super().__init__(command_name(words), words, launcher)
        self.dialect, self.seat_type = dialect, _StdioSeat
        self.written_for_rules = dialect.rules
        self.written_for_clock = dialect.clock
        self.takes_openings = dialect.takes_openings
        self.contest_move_ms = dialect.contest_move_ms
        self.line_buffered = dialect.line_buffered

    @property
    def environment(self) -> dict[str, str]:
        return super().environment | self.dialect.environment()


class _StdioSeat(ProcessSeat):
    _player: StdioPlayer
    _dialect: Dialect
    _playing = _has_answered = _faulty = _exits_after_a_game = False
    _may_be_leaving = False  # it has played a game, and not yet answered in this one
    _asked_ply: int | None = None
    _move: int | None = None
    _remark = ""

    def _process_started(self) -> None:
        self._faulty, self._lead = False, 0

    async def game_started(self, start: GameStart) -> None:
        self._dialect = self._player.dialect(start, self._seed)
        self._asked_ply, self._answer, self._playing = None, "", True
        if len(start.moves) > (start.side == "o") and not self._dialect.takes_openings:
            raise BotFailure(
                f"a {self._dialect.kind} bot follows a game from its first move, "
                f"so it cannot take one up at move {len(start.moves) + 1}"
            )
        is_new = not self._process.input
        self._may_be_leaving = not is_new
        if not is_new:
            self._process.skip_output()
        if greeting := self._dialect.greeting():
            self._process.send(greeting)
            if is_new:
                await self._process.wait_until_read(_START_UP_SECONDS)

    async def choose_move(self, turn: Turn) -> int:
        # A turn comes again after a reconnect, and the bot must not hear of it twice.
        if turn.ply != self._asked_ply:
            self._asked_ply, self._move, self._answer = turn.ply, None, ""
            self._process.send(self._dialect.question(turn))
        while self._move is None:
            try:
                line = await self._process.read_line()
                self._move = self._dialect.read_move(line)
            except ValueError:
                self._faulty = True
                problem = (
                    f"it printed {quote(line)}, which is not a move. Print notes to stderr, "
                    f"and only moves to stdout, as {self._dialect.answer_form}"
                )
                raise self._process.failure(problem, line, IllegalAnswer) from None
            except BotFailure as failure:
                if self._may_be_leaving and self._process.returncode == 0:
                    await self._start_afresh(turn)
                    continue
                if not self._has_answered and self._process.never_ran():
                    problem = f"it could not start: {failure.problem}"
                    raise self._process.failure(problem, kind=StartFailure) from None
                raise
            if self._move is None:
                self._process.log(f"{line}\n".encode())
            else:
                self._answer, self._has_answered = line, True
                if remark := self._dialect.remark(line):
                    self._remark = remark[:MOST_OUTPUT_BYTES]
        self._may_be_leaving = False
        return self._move

    async def _start_afresh(self, turn: Turn) -> None:
        """The bot exits after a game, and was on its way out when this one began."""
        self._may_be_leaving, self._exits_after_a_game = False, True
        with trio.CancelScope(shield=True):
            await self.end_process()
            await self.prepare()
        self._process.send(self._dialect.greeting() + self._dialect.question(turn))

    def take_output(self) -> str:
        remark, self._remark = self._remark, ""
        return f"{super().take_output()}\n{remark}".strip("\n")

    async def game_over(self, end: GameEnd) -> None:
        if not (self._running and self._playing):
            return
        self._playing = False
        self._lead += (end.result == end.side) - (end.result == other(end.side))
        # A late answer must never land in the next game.
        still_thinks = self._asked_ply is not None and self._move is None
        if still_thinks or self._faulty or not self._dialect.plays_many_games:
            await self.end_process()
            return
        self._process.send(self._dialect.game_over(end))
        if self._exits_after_a_game:
            await self.end_process(_GOODBYE_SECONDS)

    def failure(self, problem: str) -> BotFailure:
        self._faulty = True
        return super().failure(problem)

    async def say_goodbye(self) -> None:
        if self._running and self._process.input and not self._playing:
            self._process.send(self._dialect.match_over(self._lead))
            await self._process.end(_GOODBYE_SECONDS)
