"""The program in which a Python file or a house bot thinks: see `function_process`.

A worker starts it twice for every game, so it imports neither trio nor the wire's messages.
"""

import os
import random
import sys
from pathlib import Path

import msgspec

from sttt_protocol import Position

from ..turn import BotFunction, make_turn
from .base import BotFailure, GameStart
from .calling import call_bot
from .function_messages import Reply, Request
from .python_file import load_bot


class _Bot:
    _start: GameStart
    _position: Position
    _function: BotFunction | None = None

    def __init__(self, bot: str) -> None:
        self._bot = bot
        self._is_file = bot.lower().endswith(".py")

    def answer(self, request: Request) -> Reply:
        try:
            if request.start:
                self._params = request.params
                return self._start_game(request.start, request.seed)
            return self._choose(request.moves, request.time_left_ms)
        except BotFailure as failure:
            self._function = None
            return Reply(problem=failure.problem, returned=failure.sent)

    def _start_game(self, start: GameStart, seed: int | None) -> Reply:
        """A house bot takes its seed when it is made, and a file's bot through `random`."""
        self._start, self._position = start, Position(start.rules)
        if self._function is None or (not self._is_file and seed is not None):
            self._function = self._make(seed)
        if seed is not None:
            random.seed(seed)
        return Reply()

    def _make(self, seed: int | None) -> BotFunction:
        if self._is_file:
            return load_bot(Path(self._bot).resolve())
        from .resolve import function_player

        return function_player(self._bot).make(seed)

    def _choose(self, moves: list[int], time_left_ms: int) -> Reply:
        assert self._function
        for move in moves[self._position.ply :]:
            self._position = self._position.play_unchecked(move)
        turn = make_turn(self._start.game, self._position, moves, self._start.clock, time_left_ms)
        turn.params = dict(self._params)
        return Reply(call_bot(self._function, turn))


def main() -> None:
    # The pipes move out of the bot's reach: what it prints is its log, and it reads nothing.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr = os.fdopen(
        2,
        "w",
        buffering=1,
        encoding="utf-8",
        errors="backslashreplace",
        newline="\n",
        closefd=False,
    )
    bot = _Bot(sys.argv[1])
    for line in requests:
        reply = bot.answer(msgspec.json.decode(line, type=Request))
        reply.problem = reply.problem.encode(errors="replace").decode()
        replies.write(msgspec.json.encode(reply) + b"\n")
        replies.flush()
