"""The three contests' text protocols. No I/O: a game's events in, text out, and back."""

import json
import os
import re
from abc import ABC, abstractmethod
from pathlib import Path
from random import Random
from typing import ClassVar

from sttt_protocol import Clock, Position, Rules
from sttt_protocol.rules import move_at, row_and_column

from ..turn import Turn
from .base import GameEnd, GameStart


class Dialect(ABC):
    """One game's conversation with one bot."""

    kind: ClassVar[str]
    rules: ClassVar[Rules | None]
    # The contest's budget with room to spare: for the way to the referee and back on every move,
    # and for the program to start on its first.
    clock: ClassVar[Clock] = Clock(move_ms=200, first_move_ms=2_000)
    answer_form: ClassVar[str]
    contest_move_ms: ClassVar[int | None] = 100
    line_buffered: ClassVar[bool] = False  # whether its bots may never flush
    takes_openings: ClassVar[bool] = False
    plays_many_games: ClassVar[bool] = False

    def __init__(self, start: GameStart, seed: int | None) -> None:
        self.start = start

    @staticmethod
    def environment() -> dict[str, str]:
        return {}

    def greeting(self) -> str:
        return ""

    @abstractmethod
    def question(self, turn: Turn) -> str: ...

    @abstractmethod
    def read_move(self, line: str) -> int | None:
        """None for a line that is not meant as an answer. Raises ValueError for a bad answer."""

    def remark(self, answer: str) -> str:
        """What the bot said on the line of its move."""
        return ""

    def game_over(self, end: GameEnd) -> str:
        return ""

    @staticmethod
    def match_over(lead: int) -> str:
        """For a process that has played all its games, and won `lead` more than it lost."""
        return ""


class CodinGame(Dialect):
    kind = "codingame"
    rules = "majority"
    answer_form = "ROW COLUMN, each 0 to 8"
    line_buffered = True
    _ANSWER = re.compile(r"([0-8])\s+([0-8])(?!\d)")
    _LINES = tuple("{} {}\n".format(*row_and_column(move)) for move in range(81))

    def __init__(self, start: GameStart, seed: int | None) -> None:
        super().__init__(start, seed)
        self._random = Random(None if seed is None else f"{seed}/{start.game}")

    @staticmethod
    def environment() -> dict[str, str]:
        script = json.dumps(str(Path(__file__).with_name("codingame.cjs")), ensure_ascii=False)
        options = f"{os.environ.get('NODE_OPTIONS', '')} --require {script}"
        return {"NODE_OPTIONS": options.strip(), "NO_COLOR": "1"}

    def remark(self, answer: str) -> str:
        return self._ANSWER.sub("", answer, count=1).strip()

    def question(self, turn: Turn) -> str:
        legal = [self._LINES[move] for move in turn.legal]
        self._random.shuffle(legal)  # some bots rely on it, and play the first one
        last = self._LINES[turn.moves[-1]] if turn.moves else "-1 -1\n"
        return f"{last}{len(legal)}\n{''.join(legal)}"

    def read_move(self, line: str) -> int | None:
        if found := self._ANSWER.match(line):
            return move_at(int(found[1]), int(found[2]))
        if line:
            raise ValueError
        return None


class Riddles(Dialect):
    kind = "riddles"
    rules = None  # the starters speak it, and each turn says where to play under any rules
    clock = Clock(base_ms=10_000, increment_ms=200, first_move_ms=2_000)
    answer_form = "place_move COLUMN ROW, each 0 to 8"
    contest_move_ms = None
    takes_openings = True
    _ANSWER = re.compile(r"place_move\s+([0-8])\s+([0-8])(?!\d)")
    _GRID = tuple(move_at(row, column) for row in range(9) for column in range(9))
    _CONTEST_INCREMENT_MS = 100
    _RESERVE_MS = 100  # kept back, since a bot may use all the time that it is told of

    @property
    def _bank_ms(self) -> int:
        return self.start.clock.base_ms or self.start.clock.move_ms or 0

    def greeting(self) -> str:
        clock, number = self.start.clock, int(self.start.side == "o")
        is_preset = clock == self.clock
        per_move = self._CONTEST_INCREMENT_MS if is_preset else clock.move_ms or clock.increment_ms
        return (
            "settings player_names player0,player1\n"
            f"settings your_bot player{number}\n"
            f"settings timebank {self._bank_ms}\n"
            f"settings time_per_move {per_move}\n"
            f"settings your_botid {number}\n"
        )

    def question(self, turn: Turn) -> str:
        position, left = turn.position, turn.time_left_ms
        field = ",".join(_player_id(position.mark(move)) for move in self._GRID)
        budget = min(self._bank_ms, left - min(self._RESERVE_MS, left // 4))
        return (
            f"update game round {turn.ply // 2 + 1}\n"
            f"update game field {field}\n"
            f"update game macroboard {self._macroboard(position)}\n"
            f"action move {budget}\n"
        )

    def read_move(self, line: str) -> int | None:
        if found := self._ANSWER.match(line):
            return move_at(int(found[2]), int(found[1]))
        if line:
            raise ValueError
        return None

    @staticmethod
    def _macroboard(position: Position) -> str:
        playable = position.playable_boards
        return ",".join(
            "-1" if board in playable else _player_id(position.board_result(board))
            for board in range(9)
        )


def _player_id(owner: str | None) -> str:
    return "0" if owner == "x" else "1" if owner == "o" else "."


class Uabc(Dialect):
    kind = "uabc"
    rules = "classic"
    answer_form = "send:BOARD_ROW,BOARD_COLUMN;CELL_ROW,CELL_COLUMN, each 0 to 2"
    plays_many_games = True
    _TEXTS = tuple(f"{m // 27},{m // 9 % 3};{m % 9 // 3},{m % 3}" for m in range(81))
    _MOVES: ClassVar = {text: move for move, text in enumerate(_TEXTS)}
    _LOOKS_LIKE_A_MOVE = re.compile(r"-?\d+,-?\d+;-?\d+,-?\d+")

    def greeting(self) -> str:
        return "init\n"

    def question(self, turn: Turn) -> str:
        return f"opponent {self._TEXTS[turn.moves[-1]]}\n" if turn.moves else "move\n"

    def read_move(self, line: str) -> int | None:
        text = line.removeprefix("send:").replace(" ", "")
        move = self._MOVES.get(text)
        if move is None and (line.startswith("send:") or self._LOOKS_LIKE_A_MOVE.fullmatch(text)):
            raise ValueError
        return move

    def game_over(self, end: GameEnd) -> str:
        if end.result == end.side:
            return "game win\n"
        word = "lose" if end.result in ("x", "o") else "tie"
        if end.reason == "timeout" and word == "lose":
            return "timeout\n"
        opponent_moved_last = end.moves and (len(end.moves) % 2 == 1) == (end.side == "o")
        if opponent_moved_last and end.reason in ("line", "five_boards", "majority", "no_moves"):
            return f"game {word} {self._TEXTS[end.moves[-1]]}\n"
        return f"game {word}\n"

    @staticmethod
    def match_over(lead: int) -> str:
        return f"match {'win' if lead > 0 else 'lose' if lead < 0 else 'tie'}\n"


DIALECTS: dict[str, type[Dialect]] = {each.kind: each for each in (CodinGame, Riddles, Uabc)}
CLOCK_PRESETS = {kind: dialect.clock for kind, dialect in DIALECTS.items()}
